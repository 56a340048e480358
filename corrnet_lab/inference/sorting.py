"""Orders that make neighbours alike without making them a series: by a label, by a column, or in turns."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from corrnet_lab.inference.neighbours import CLEAR, LIKELY, likeness, remains
from corrnet_lab.inference.tables import row_axes

TRIED_KEYS, KNOTS, MAX_LEVELS, MAX_CYCLE = 3, 6, 100, 12


def classes_in_order(labels: np.ndarray) -> np.ndarray | None:
    """The labels as numbers, if each depends on the one before it."""
    if not 1 < (classes := pd.factorize(labels)[0]).max() + 1 <= min(MAX_LEVELS, len(labels) / 2):
        return None
    return classes if abs(likeness(np.eye(classes.max() + 1)[classes])) > LIKELY else None


def sorting_column(tables: list[np.ndarray]) -> int | None:
    """The view that has a column which only rises or only falls, and given which the other views' rows are unlike."""
    for view, table in enumerate(tables):
        others = tables[:view] + tables[view + 1 :]
        for key in _monotone_columns(table):
            known = _functions_of(key)
            if all(likeness(other, known) < CLEAR for other in others):
                return view
    return None


def takes_turns(tables: list[np.ndarray]) -> bool:
    """Whether a few kinds of row follow each other in a fixed cycle, as cases and their controls may."""
    rows = np.arange(len(tables[0]))
    return any(not remains(tables, rows % length, -1) for length in range(2, min(MAX_CYCLE, len(rows) // 4) + 1))


def _monotone_columns(table: np.ndarray) -> Iterator[np.ndarray]:
    steps = np.diff(table, axis=0)
    n_steps = np.count_nonzero(steps, axis=0) * ((steps >= 0).all(axis=0) | (steps <= 0).all(axis=0))
    return (table[:, column] for column in np.argsort(-n_steps, kind="stable")[:TRIED_KEYS] if n_steps[column])


def _functions_of(key: np.ndarray) -> np.ndarray:
    """An orthonormal basis: any function of a few levels, and broken lines of many."""
    levels, numbers = np.unique(key, return_inverse=True)
    if len(levels) <= 2 * KNOTS:
        return row_axes(np.eye(len(levels))[numbers])[0]
    knots = np.quantile(key, np.linspace(0, 1, KNOTS, endpoint=False))
    return row_axes(np.column_stack([np.ones(len(key)), (key[:, None] - knots).clip(min=0)]))[0]
