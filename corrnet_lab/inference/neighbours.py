"""Whether each row resembles the one before it."""

from collections.abc import Sequence

import numpy as np
from scipy import fft, special, stats

from corrnet_lab.inference.tables import group_means, independent_columns, row_axes, tamed
from corrnet_lab.numerics.columns import standardized

LEADING_AXES, SLOWEST = 10, 2
# Standard scores. Only what two views both have can look like a link between them.
CLEAR, LIKELY, POSSIBLE = 3.4, 2.6, 1.0


def in_two_views(scores: Sequence[float]) -> bool:
    *_, second, first = sorted(scores)
    return second > LIKELY or (first > CLEAR and second > POSSIBLE)


def likeness(table: np.ndarray, known: np.ndarray | None = None) -> float:
    """A standard score for the autocorrelation at lag 1: in all columns together, or in the one that has most.

    `table` has standard scores. What the orthonormal columns of `known` explain does not count.
    """
    if known is None:
        return _likeness(table, table.mean(axis=0), 1 / len(table))
    products = known[1:] * known[:-1]
    bias = float(products.sum()) / max(1, len(table) - known.shape[1])
    return _likeness(table, known @ (known.T @ table), bias)


def likeness_within(table: np.ndarray, classes: np.ndarray) -> float:
    """That of neighbours, apart from their classes' means."""
    sizes, same = np.bincount(classes), classes[1:] == classes[:-1]
    shares = same / sizes.take(classes[1:])
    bias = float(shares.sum()) / max(1, len(classes) - len(sizes))
    return _likeness(table, group_means(table, classes)[classes], bias)


def remains(tables: list[np.ndarray], classes: np.ndarray) -> bool:
    """Whether neighbours are still alike in two views, given their classes."""
    return in_two_views([likeness_within(table, classes) for table in tables])


def drift(table: np.ndarray) -> float:
    """A standard score for the slowest changes. A trend that hardly shows between neighbours still adds up."""
    if not (table := table[:, table.any(axis=0)]).size:
        return 0.0
    axes, values = row_axes(table)
    slow = np.square(fft.dct(_ranks(_singled_out(table, table, axes)), axis=0, norm="ortho")[1 : 1 + SLOWEST]).sum(
        axis=0
    )
    total = np.square(fft.dct(table, axis=0, norm="ortho")[1 : 1 + SLOWEST]).sum()
    n_independent = independent_columns(values)
    together = stats.chi2.sf(total / values.sum() * (len(table) - 1) * n_independent, SLOWEST * n_independent)
    # Three times the smaller p-value, since the likeness is a third chance.
    return float(
        stats.norm.isf(np.clip(3 * min(together, stats.chi2.sf(slow.max(), SLOWEST) * len(slow)), 1e-300, 0.5))
    )


def _singled_out(table: np.ndarray, left: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """The leading axes and what is left of the columns, but for those that are mostly one value."""
    return np.hstack([left[:, np.mean(table == np.median(table, axis=0), axis=0) < 0.7], axes[:, :LEADING_AXES]])


def _ranks(table: np.ndarray) -> np.ndarray:
    return standardized(stats.rankdata(table, axis=0))


def _likeness(table: np.ndarray, fitted: np.ndarray, bias: float) -> float:
    """Taking out fitted values lowers the autocorrelation of independent rows by `bias`."""
    varies = (table - fitted).std(axis=0) > 1e-6
    n_rows, left = len(table), (table - fitted)[:, varies]
    if not left.size:
        return 0.0
    axes, values = row_axes(left)
    lengths = np.einsum("ij,ij->i", left, left)
    spread = np.sqrt(max(np.square(values).sum() - lengths @ lengths - lengths.sum() ** 2 / n_rows**2, 1e-9) / n_rows)
    together = (np.sum(left[1:] * left[:-1]) + bias * lengths.sum()) / spread
    # Among a column's equal values, the ranks of what is left would follow the fitted values.
    each = (_ranks if fitted.ndim == 1 else tamed)(_singled_out(table[:, varies], left, axes))
    alone = (np.einsum("ij,ij->j", each[1:], each[:-1]) / (n_rows - 1) + bias) * np.sqrt(n_rows)
    most = alone[np.abs(alone).argmax()]
    allowing_for_all = -special.ndtri_exp(min(np.log(0.5), special.log_ndtr(-abs(most)) + np.log(len(alone))))
    return float(max(together, np.sign(most) * allowing_for_all, key=abs))
