"""How much a fit's components change when it is fitted again on resampled rows."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment
from tqdm import tqdm

from corrnet_lab.analysis.adaptation import low_rank_allowed
from corrnet_lab.analysis.components import TRAINING_ROWS, Components, codes_of, with_leading
from corrnet_lab.analysis.sample import Sample
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.fit_input import only_codes
from corrnet_lab.numerics.blocks import Matrix, limited
from corrnet_lab.numerics.columns import column_correlations, mean_correlations

FEWEST, MOST = 20, 100
# In products, for all resamples of a directly solved model. It still gets the fewest, up to so much for each.
BUDGET, MAX_WORK = 4e10, 5e9
KERNEL_FEATURES, MAX_NETWORK_ROWS = 500, 2000
TOP_COLUMNS = 10
LEAST_LEFT_OUT = 3


class Stability(NamedTuple):
    """Of the leading components, over `n_resamples` fits. Each list has a table of columns by components for each view.

    `agreement` is the median correlation of a component with its match in a refit, on the rows that the refit lacks.
    A `frequency` is how often a column has a weight in a sparse model, and else how often its loading is at the top.
    """

    n_resamples: int
    agreement: np.ndarray
    low: list[np.ndarray]
    high: list[np.ndarray]
    frequency: list[np.ndarray]


def affordable(fitted: Any, sample: Sample) -> int:
    """How many resamples to take. It follows from sizes and not from a clock, so that a run repeats exactly."""
    n_rows, widths = sample.n_rows, fitted.n_features_per_view_
    if any(each.trains_in_epochs for each in (fitted, *fitted.members)):
        return FEWEST if n_rows <= MAX_NETWORK_ROWS and not fitted.needs_text else 0
    work = n_rows * sum(widths) * min(n_rows, max(widths))
    work += 0 if fitted.column_weights(0) is not None else 4 * n_rows * min(n_rows, KERNEL_FEATURES) ** 2
    return 0 if work > MAX_WORK else int(np.clip(BUDGET / work, FEWEST, MOST))


def n_top(n_columns: int) -> int:
    return max(1, min(TOP_COLUMNS, n_columns // 3))


def stability_of(
    unfitted: Any, sample: Sample, matrices: list[Matrix], components: list[np.ndarray], n_resamples: int
) -> Stability | None:
    """`matrices` and `components` are those of the fit itself, on the `scored_rows`."""
    scored, size = scored_rows(sample), components[0].shape[1]
    agreements, loadings, picks = [], [], []
    for rows in tqdm(_resamples(sample, n_resamples), total=n_resamples, unit="fit", leave=False, disable=None):
        try:
            with low_rank_allowed(), only_codes():
                fit = Components((resample := sample.part(rows)).fitted(with_leading(unfitted, size)), resample)
        except CorrNetLabError:  # a resample may lack all variation, or diverge
            continue
        theirs = [_sized(table, size) for table in fit.embedded(codes_of(fit.model, sample.rows(scored)))]
        order, signs = _matched(components, theirs)
        theirs, times = (
            [table[:, order] * signs for table in theirs],
            np.bincount(rows, minlength=sample.n_rows)[scored],
        )
        if np.count_nonzero(left_out := times == 0) >= LEAST_LEFT_OUT:
            pairs = zip(components, theirs, strict=True)
            agreements.append(np.mean([mean_correlations([a[left_out], b[left_out]]) for a, b in pairs], axis=0))
        drawn = np.repeat(np.arange(len(scored)), times)
        own = [
            column_correlations(matrix[drawn], table[drawn]) for matrix, table in zip(matrices, theirs, strict=False)
        ]
        loadings.append([table.astype(np.float32) for table in own])
        picks.append([_picked(fit.model, view, table, order) for view, table in enumerate(own)])
    if 2 * len(agreements) <= n_resamples:
        return None
    # This quantile is unbiased in its coverage, which matters for so few resamples.
    low, high = (
        [np.quantile(of_view, share, axis=0, method="weibull") for of_view in zip(*loadings, strict=True)]
        for share in (0.025, 0.975)
    )
    frequencies = [np.mean(of_view, axis=0) for of_view in zip(*picks, strict=True)]
    return Stability(len(loadings), np.median(agreements, axis=0), low, high, frequencies)


def scored_rows(sample: Sample) -> np.ndarray:
    return limited(np.arange(sample.n_rows), TRAINING_ROWS)


def _resamples(sample: Sample, count: int) -> Iterator[np.ndarray]:
    """Whole groups are drawn and, in a series, stretches of them."""
    units = np.unique(sample.groups, return_inverse=True)[1]
    units //= round(np.sqrt(units.max() + 1)) if sample.series else 1
    random, n_units = np.random.default_rng(0), units.max() + 1
    for _ in range(count):
        times = np.bincount(random.integers(n_units, size=n_units), minlength=n_units)
        yield np.repeat(np.arange(sample.n_rows), times[units])


def _sized(table: np.ndarray, size: int) -> np.ndarray:
    return np.pad(table[:, :size], [(0, 0), (0, max(0, size - table.shape[1]))])


def _matched(ours: list[np.ndarray], theirs: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """A refit may find the same components in another order, and with other signs."""
    alike = np.sum(list(map(column_correlations, ours, theirs)), axis=0)
    places, order = linear_sum_assignment(-np.square(alike))
    return order, np.where(alike[places, order] < 0, -1, 1)


def _picked(model: Any, view: int, loadings: np.ndarray, order: np.ndarray) -> np.ndarray:
    if model.selects_columns and len(weights := model.column_weights(view)) == len(loadings):
        return _sized(weights, len(order))[:, order] != 0
    sizes = np.abs(loadings)
    return (sizes >= np.partition(sizes, -n_top(len(sizes)), axis=0)[-n_top(len(sizes))]) & (sizes > 0)
