"""Orders that make neighbours alike without making them a series: by a label, or by columns."""

import numpy as np
import pandas as pd
from scipy import stats

from corrnet_lab.inference.neighbours import CLEAR, LIKELY, likeness
from corrnet_lab.inference.tables import row_axes, without_gaps
from corrnet_lab.numerics.columns import standardized

MAX_KEYS, MAX_LEVELS, FEW_LEVELS = 3, 100, 12
# A freer curve would follow a short random walk.
ROWS_FOR_A_KNOT, MAX_KNOTS = 40, 8
# Added rows, or a first key, put a few steps against a sorted column's direction. Those are long ones.
MAX_BACK_SHARE, LONG_STEP = 0.15, 3
# The mean of |a - b| / (a + b) over successive steps. In a sorted sample it is 1/2 or more.
STEADY = 0.3


def classes_in_order(labels: np.ndarray) -> np.ndarray | None:
    """The labels as numbers, if each depends on the one before it."""
    if not 1 < (classes := pd.factorize(labels)[0]).max() + 1 <= min(MAX_LEVELS, len(labels) / 2):
        return None
    return classes if abs(likeness(np.eye(classes.max() + 1)[classes])) > LIKELY else None


def sorting_view(tables: list[np.ndarray], whole: list[np.ndarray]) -> int | None:
    """The view with the columns that the rows are sorted by, if given those no neighbours are alike.

    `whole` has the same rows as they were measured, with all their columns.
    """
    keys = [table[:, _sorted_columns(table)] for table in whole]
    graded = [[key for key in of_view.T if _n_levels(key) > FEW_LEVELS] for of_view in keys]
    # Dates, running totals and growth rise too: steadily, or several at once.
    if any(_is_steady(key) for of_view in keys for key in of_view.T) or sum(map(bool, graded)) > 1:
        return None
    view = int(
        np.argmax([(len(of_view) * MAX_KEYS + found.shape[1]) for of_view, found in zip(graded, keys, strict=True)])
    )
    if not keys[view].size or len(graded[view]) > MAX_KEYS:
        return None
    functions = [_functions_of(key) for of_view in keys for key in of_view.T[:MAX_KEYS]]
    known = row_axes(np.column_stack([np.ones(len(keys[0])), standardized(np.hstack(functions))]))[0]
    others = [table[:, ~_sorted_columns(table)] for table in tables]
    limits = [CLEAR if number == view else LIKELY for number in range(len(tables))]
    return view if all(likeness(other, known) < limit for other, limit in zip(others, limits, strict=True)) else None


def _steps(table: np.ndarray) -> np.ndarray:
    return np.nan_to_num(np.diff(pd.DataFrame(table).ffill().to_numpy(), axis=0))


def _sorted_columns(table: np.ndarray) -> np.ndarray:
    steps = _steps(table)
    steps *= np.sign(np.sign(steps).sum(axis=0) + 0.5)
    n_forward, n_back = (steps > 0).sum(axis=0), (steps < 0).sum(axis=0)
    long = -steps.clip(max=0).sum(axis=0) * n_forward >= LONG_STEP * steps.clip(min=0).sum(axis=0) * n_back
    return (n_forward > 0) & (n_back <= MAX_BACK_SHARE * n_forward) & long


def _n_levels(key: np.ndarray) -> int:
    return len(np.unique(key))


def _is_steady(key: np.ndarray) -> bool:
    steps = np.abs(_steps(key)[:, 0])
    sums = steps[1:] + steps[:-1]
    return bool(np.divide(np.abs(np.diff(steps)), sums, np.ones(len(sums)), where=sums > 0).mean() < STEADY)


def _functions_of(key: np.ndarray) -> np.ndarray:
    """Any function of a few levels, and broken lines of many."""
    if _n_levels(key) <= min(FEW_LEVELS, len(key) / 4):
        return np.eye(_n_levels(key))[np.unique(key, return_inverse=True)[1]]
    values = standardized(without_gaps(key[:, None]))
    scores = stats.norm.ppf(stats.rankdata(values, axis=0) / (len(key) + 1))
    knots = np.linspace(scores.min(), scores.max(), np.clip(len(key) // ROWS_FOR_A_KNOT, 1, MAX_KNOTS), endpoint=False)
    return np.column_stack([values, np.isnan(key), (scores - knots).clip(min=0)])
