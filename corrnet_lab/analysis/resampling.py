"""A score again on resamples of the test items. All models get the same resamples, so their differences are paired."""

from typing import Any

import numpy as np

from corrnet_lab.numerics.columns import reciprocal

N_RESAMPLES = 100


def resamples(n_rows: int, groups: Any = None) -> np.ndarray:
    """How often each resample holds each row (a Poisson bootstrap), as resamples x rows. A group is drawn as one.

    A numbered group gets the same counts in any set of rows, so that test sets that overlap are resampled alike.
    """
    ids = np.arange(n_rows) if groups is None else np.asarray(groups)
    if ids.dtype.kind not in "iu" or not 0 <= ids.min() <= ids.max() < max(10 * n_rows, 10_000):
        ids = np.unique(ids, return_inverse=True)[1]
    # NumPy promises that this generator's stream never changes.
    return np.random.RandomState(0).poisson(size=(ids.max() + 1, N_RESAMPLES))[ids].T.astype(np.float64)


def means(values: Any, counts: np.ndarray | None = None) -> np.ndarray:
    """Of the rows of `values`, in each resample."""
    counts = resamples(len(values)) if counts is None else counts
    return (counts * reciprocal(counts.sum(axis=1, keepdims=True))) @ np.asarray(values, np.float64)


def correlations(first: np.ndarray, second: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Of each column of `first` with the same of `second`, in each resample."""
    first, second = (each - each.mean(axis=0, dtype=np.float64) for each in (first, second))

    def covariance(one: np.ndarray, other: np.ndarray) -> np.ndarray:
        return means(one * other, counts) - means(one, counts) * means(other, counts)

    spreads = np.sqrt((covariance(first, first) * covariance(second, second)).clip(min=0))
    return covariance(first, second) * reciprocal(spreads)
