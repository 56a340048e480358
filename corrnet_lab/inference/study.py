"""Paired views, with all that the user says about their rows."""

import copy
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from corrnet_lab import checks
from corrnet_lab.checks import AUTO
from corrnet_lab.data.categories import with_indicators
from corrnet_lab.data.user_files.paired import PairedViews
from corrnet_lab.data.user_files.per_file import of_file
from corrnet_lab.data.user_files.settings import MAX_COLUMNS
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.inference.tables import gap_shares
from corrnet_lab.models.preparing.confounds import confounds_of, measured_in
from corrnet_lab.models.preparing.counts import are_plainly_counts, logged, look_like_counts, scaling_of
from corrnet_lab.models.preparing.prepared import for_each_view
from corrnet_lab.models.views import as_list, as_numbers, check_list, check_paired, check_row_labels
from corrnet_lab.numerics.blocks import Matrix, first_entry
from corrnet_lab.text.corpus import Corpus

MIN_ROWS = 4


@dataclass(frozen=True)
class Study:
    """`matrices` keep their gaps. `groups` and `time` number their distinct values, and "" is no label.

    `orders` lists the orders in which the rows might be a series. The first does not depend on how any file is sorted.
    """

    matrices: list[Matrix]
    condition: Matrix | None
    groups: np.ndarray | None
    labels: np.ndarray | None
    time: np.ndarray | None
    serial: bool | str
    orders: list[np.ndarray]

    @property
    def n_rows(self) -> int:
        return len(self.orders[0])

    @property
    def states_a_series(self) -> bool:
        return self.serial is True or (self.serial == AUTO and self.time is not None)

    @property
    def stated_order(self) -> np.ndarray:
        return self.orders[0] if self.time is not None else np.arange(self.n_rows)


def study_of(
    views: Any,
    groups: Any = None,
    labels: Any = None,
    time: Any = None,
    serial: bool | str = AUTO,
    n_compared: int | None = None,
    condition: Any = None,
    counts: Any = None,
    guess_counts: bool = False,
) -> Study:
    """What is not given comes from `read_views`, if the views do. Only the first `n_compared` views count.

    Counts are scaled if that is stated or, with `guess_counts`, if they look like it.
    """
    serial = bool(serial) if isinstance(serial, np.bool_) else serial
    checks.one_of(AUTO, True, False).require("serial", serial)
    check_list(views := as_list(views), 2, None)
    named = {f"views[{index}]": with_indicators(view) for index, view in enumerate(views[:n_compared])}
    named |= {} if condition is None else {"condition": confounds_in(views, condition)}
    matrices = [_matrix(view, name) for name, view in named.items()]
    for index, (matrix, stated) in enumerate(
        zip(matrices, counts_in(views, counts, len(views[:n_compared])), strict=False)
    ):
        # No step here looks at another view, so the tests stay exact.
        if stated is True or (
            guess_counts and stated == AUTO and look_like_counts(matrix) and are_plainly_counts(matrix)
        ):
            most = views.settings.max_columns if isinstance(views, PairedViews) else MAX_COLUMNS
            matrices[index] = logged(matrix, scaling_of(matrix, most, f"views[{index}]"), f"views[{index}]")
    check_paired(list(named.values()), matrices, MIN_ROWS)
    n_rows, sides = matrices[0].shape[0], {"groups": groups, "labels": labels, "time": time}
    check_row_labels([*named.values(), *sides.values()])
    orders = [np.arange(n_rows)]
    if isinstance(views, PairedViews) and len(views.ids) == n_rows:
        sides = {name: getattr(views, name) if given is None else given for name, given in sides.items()}
        serial, orders = views.settings.serial if serial == AUTO else serial, _orders(views)
    groups, labels, time = (_column(name, values, n_rows) for name, values in sides.items())
    if time is not None:
        time = np.unique(_comparable(time), return_inverse=True)[1]
        orders = [orders[0][np.argsort(time[orders[0]], kind="stable")]]
        if groups is None and serial is not False and np.mean(np.bincount(time)[time] > 1) > 0.5:
            raise CorrNetLabError(
                "Most rows share their time with others, so the same subjects may recur. Give each row's subject as "
                "the groups. If no subject recurs, give the rows' ids."
            )
    if groups is not None:
        groups = pd.factorize(groups, sort=groups.dtype != object)[0]
    if labels is not None:
        labels = np.where(pd.isna(labels), "", labels.astype(str)).astype(object)
    condition = None if condition is None else matrices.pop()
    if condition is not None and (n_known := np.count_nonzero(gap_shares(condition) == 0)) < MIN_ROWS:
        raise CorrNetLabError(f"Only {n_known} rows have all of the condition. Drop its columns that have most gaps.")
    return Study(matrices, condition, groups, labels, time, serial, orders)


def counts_in(views: Any, counts: Any, n_views: int) -> list[Any]:
    """For each of the first views, whether it is raw counts, or "auto"."""
    if counts is None and isinstance(views, PairedViews):
        n_read = len(views.settings.views)
        return [of_file(views.settings, view).counts if view < n_read else False for view in range(n_views)]
    return for_each_view(AUTO if counts is None else counts, n_views, AUTO)


def confounds_in(views: Any, condition: Any) -> Any:
    """The condition as numbers. A sparse one, or text, stays as it is."""
    if isinstance(condition, Corpus) or sparse.issparse(condition):
        return condition
    return confounds_of(condition, measured_in(views, condition))


def with_expanded_condition(views: PairedViews) -> PairedViews:
    """For a model that takes its condition as a view, so that it too sees numbered batches as categories."""
    if (condition := confounds_in(views, views[-1])).shape != views[-1].shape:
        views = copy.copy(views)
        views[-1] = condition
    return views


def _matrix(view: Any, name: str) -> Matrix:
    if view is None:
        raise CorrNetLabError(f"{name} is None, but this needs every view.")
    matrix = view.bags() if isinstance(view, Corpus) else as_numbers(view, name)
    if place := first_entry(matrix, np.isinf):
        raise CorrNetLabError(f"{name} is infinite in row {place[0]}, column {place[1]}. Correct it or drop the row.")
    return matrix


def _column(name: str, values: Any, n_rows: int) -> np.ndarray | None:
    if values is None:
        return None
    if (column := np.asarray(values)).shape != (n_rows,):
        raise CorrNetLabError(f"{name} needs one entry for each of the {n_rows:,} rows; got {column.shape}.")
    if name != "labels" and (lacking := pd.isna(column)).any():
        raise CorrNetLabError(f"{name} has no value for row {lacking.argmax()}. Every row needs one.")
    return column


def _comparable(time: np.ndarray) -> np.ndarray:
    if time.dtype.kind not in "OUS":
        return time
    for read in (pd.to_numeric, partial(pd.to_datetime, format="ISO8601", utc=True)):
        if (values := read(pd.Series(time), errors="coerce")).notna().all():
            return values.rank().to_numpy()
    raise CorrNetLabError(f"time needs numbers, or dates such as 2024-12-31; got {time[values.isna().argmax()]!r}.")


def _orders(paired: PairedViews) -> list[np.ndarray]:
    """By id, with s9 before s10, and as each file has them."""
    orders = [np.argsort(paired.ids)]
    if not isinstance(paired.ids, pd.RangeIndex) and paired.ids.dtype.kind not in "iu":
        orders = [orders[0][np.argsort(paired.ids.str.len().to_numpy()[orders[0]], kind="stable")]]
    for order in map(np.argsort, paired.file_rows):
        if not any(np.array_equal(order, known) or np.array_equal(order, known[::-1]) for known in orders):
            orders.append(order)
    return orders
