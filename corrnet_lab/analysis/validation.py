"""Scoring a search's trials on rows that are held out of the training rows."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from corrnet_lab.analysis.components import Components, codes_of, uncentred_components
from corrnet_lab.analysis.ranking import retrieve
from corrnet_lab.analysis.sample import Sample
from corrnet_lab.numerics.blocks import dense, limited
from corrnet_lab.numerics.columns import mean_correlations

# Further folds are tried until so many rows have been held out.
VALIDATION_ROWS, VALIDATION_FOLDS = 100, 3
MAX_VALIDATION_ROWS = 2000
SCORED_COMPONENTS = 10

# Training rows, and the views that are held out of them.
type Fold = tuple[Sample, list[Any]]
# From a fit on each fold to a score, of which more is better.
type Measure = Callable[[Sequence[Any], Sequence[Fold]], float]


def validation_rows(
    sample: Sample, most_folds: int = VALIDATION_FOLDS, most_rows: int = MAX_VALIDATION_ROWS
) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each fold, the rows that are held out, and those of them that are scored."""
    folds = sample.folds()
    enough = min(most_folds, 1 + int(np.searchsorted(np.cumsum(list(map(len, folds))), VALIDATION_ROWS)))
    return [(rows, limited(rows, most_rows)) for rows in folds[:enough]]


def validation_folds(sample: Sample) -> list[Fold]:
    return [(sample.without(held), sample.rows(scored)) for held, scored in validation_rows(sample)]


def fits_along(model: Any, name: str, values: Sequence[Any], folds: Sequence[Fold]) -> Iterator[tuple[Any, ...]]:
    """For each value of a setting a fit on each fold, made when it is asked for."""
    return zip(*(train.fits(model, name, values) for train, _ in folds), strict=True)


def correlation(fits: Sequence[Any], folds: Sequence[Fold]) -> float:
    """The sum of the squares of the leading components' correlations, in which chance counts for little."""
    totals = np.zeros(SCORED_COMPONENTS)
    for fit, (train, held_out) in zip(fits, folds, strict=True):
        found = mean_correlations(uncentred_components(fit, train, held_out))[:SCORED_COMPONENTS]
        totals[: len(found)] += found
    return float(np.square(totals.clip(min=0) / len(folds)).sum())


def matching(fits: Sequence[Any], folds: Sequence[Fold]) -> float:
    """The share of false partners that rank below the true one.

    Correlation cannot choose a network: after a linear CCA, an untrained one already has most of it.
    """
    shares = []
    for fit, (train, held_out) in zip(fits, folds, strict=True):
        first, second = Components(fit, train).residuals(codes_of(fit, held_out), held_out)[:2]
        shares.append(1 - retrieve(first, second).rivals.mean() / (len(first) - 1))
    return float(np.mean(shares))


def prediction(fits: Sequence[Any], folds: Sequence[Fold]) -> float:
    """Minus the mean squared error of the second view, rebuilt from the first."""
    errors = (
        np.nanmean(np.square(fit.reconstruct([held_out[0], None])[1] - dense(fit.checked(held_out)[1])))
        for fit, (_, held_out) in zip(fits, folds, strict=True)
    )
    return -float(np.mean(list(errors)))
