"""Finding out whether the rows are a series, and in which order."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from corrnet_lab.inference.cycles import shared_cycle
from corrnet_lab.inference.neighbours import drift, in_two_views, likeness, likeness_within, remains
from corrnet_lab.inference.runs import shared_runs
from corrnet_lab.inference.sorting import classes_in_order, sorting_view
from corrnet_lab.inference.tables import group_means, mostly_filled, places_within, strided, table_of, tamed
from corrnet_lab.numerics.blocks import Matrix

MIN_ROWS, PROBED_ROWS, PROBED_COLUMNS, ROWS_OF_A_GROUP = 10, 2000, 500, 10
# Runs of like rows are classes if they are this few and this long. Others are repeated measures.
MAX_CLASSES, MIN_CLASS_ROWS = 10, 10
# About the product of two views' autocorrelations, times the root of that of their numbers of columns.
FAINT = 0.2


@dataclass(frozen=True)
class Arrangement:
    """What one order of the rows shows. `runs` has a number for each row, if neighbours belong together.

    In a `faint` series, a neighbour among the training rows gives little away. A `cycle` is so many rows long.
    """

    series: bool = False
    faint: bool = False
    cycle: int = 1
    runs: np.ndarray | None = None
    note: str | None = None

    @property
    def weight(self) -> tuple[bool, ...]:
        """Of several, the one that would do most harm if it were ignored comes last."""
        return self.series and not self.faint, self.runs is not None, self.series, self.note is not None


def arrangement_of(
    matrices: list[Matrix], order: np.ndarray, groups: np.ndarray, labels: np.ndarray | None
) -> Arrangement:
    """A group counts as one row, at the place of its first."""
    numbers = pd.factorize(groups[order])[0]
    if len(units := np.arange(numbers.max() + 1)) < MIN_ROWS:
        return Arrangement()
    few = places_within(numbers) < ROWS_OF_A_GROUP if len(units) < len(order) else True
    found = []
    # Rows from all over show slow drifts, and adjacent ones a short memory.
    for probed in [units] if len(units) <= PROBED_ROWS else [strided(units, PROBED_ROWS), units[:PROBED_ROWS]]:
        rows = np.flatnonzero(np.isin(numbers, probed) & few)
        tables = [table_of(matrix, order[rows], PROBED_COLUMNS) for matrix in matrices]
        full = mostly_filled(tables)
        seen, firsts, members = np.unique(numbers[rows[full]], return_index=True, return_inverse=True)
        means = [group_means(tamed(table[full]), members) for table in tables]
        leading = order.take(rows[full].take(firsts))
        here = _explained(means, partial(_whole, matrices, leading), None if labels is None else labels[leading])
        if here.runs is not None and len(probed) == len(units):
            runs = here.runs[np.searchsorted(seen, numbers).clip(max=len(seen) - 1)]
            return Arrangement(runs=runs[np.argsort(order)], note=here.note)
        found.append(here if here.runs is None else Arrangement(series=True))
    return replace(max(found, key=lambda each: each.weight), cycle=found[-1].cycle)


def order_within_groups(matrices: list[Matrix], orders: list[np.ndarray], groups: np.ndarray) -> np.ndarray | None:
    """That of the `orders` in which each group's rows are a series of their own, if there is one."""
    found, sizes = [], np.bincount(groups)[groups]
    for order in orders:
        rows = order[sizes[order] > 2]
        if len(rows := rows[np.argsort(groups[rows], kind="stable")][:PROBED_ROWS]) < MIN_ROWS:
            return None
        members = pd.factorize(groups[rows])[0]
        scores = [likeness_within(tamed(table_of(matrix, rows, PROBED_COLUMNS)), members) for matrix in matrices]
        found.append(sum(scores) * in_two_views(scores))
    return orders[np.argmax(found)] if max(found) else None


def _whole(matrices: list[Matrix], rows: np.ndarray) -> list[np.ndarray]:
    return [table_of(matrix, rows) for matrix in matrices]


def _explained(
    tables: list[np.ndarray], whole: Callable[[], list[np.ndarray]], labels: np.ndarray | None
) -> Arrangement:
    scores, cycle = [likeness(table) for table in tables], shared_cycle(tables)
    if cycle == 1 and not in_two_views(np.maximum(np.abs(scores), list(map(drift, tables))).tolist()):
        return Arrangement()
    classes = None if labels is None else classes_in_order(labels)
    by_label = "The order of the rows follows their labels, so they are not taken for a series."
    if classes is not None and (found := _within_classes(tables, classes, by_label)):
        return found
    if cycle > 1:
        return Arrangement(series=True, cycle=cycle)
    if (view := sorting_view(tables, whole())) is not None:
        return Arrangement(note=f"The rows are sorted by a column of view {view + 1}, and are not taken for a series.")
    series = Arrangement(series=True, faint=_is_faint(scores, len(tables[0])))
    if (runs := shared_runs(tables)) is None:
        return series
    lengths = np.bincount(runs)
    by_runs = (
        "The rows come in a few long runs of like ones, which are taken for classes and not for a series. If they are "
        "batches or subjects, give those as the groups."
    )
    few_and_long = lengths[runs].mean() >= max(MIN_CLASS_ROWS, len(runs) / MAX_CLASSES)
    if few_and_long and (found := _within_classes(tables, runs, by_runs)):
        return found
    if np.ptp(lengths) and (series.faint or remains(tables, runs)):
        return series
    return Arrangement(
        runs=runs,
        note=f"The rows come in {len(lengths):,} runs of like ones, as repeated measures do. No fold divides a run, "
        "and the tests exchange whole runs. If they are classes, give those as the labels.",
    )


def _within_classes(tables: list[np.ndarray], classes: np.ndarray, note: str) -> Arrangement | None:
    """None if the classes leave much of the neighbours' likeness unexplained."""
    if shared_cycle([table - group_means(table, classes)[classes] for table in tables]) > 1:
        return None
    if not in_two_views(scores := [likeness_within(table, classes) for table in tables]):
        return Arrangement(note=note)
    return Arrangement(series=True, faint=True) if _is_faint(scores, len(classes)) else None


def _is_faint(scores: list[float], n_rows: int) -> bool:
    return bool(np.prod(np.sort(np.abs(scores))[-2:]) < FAINT * n_rows)
