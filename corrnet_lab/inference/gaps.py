"""Sorting rows by their missing values."""

import numpy as np
import pandas as pd

from corrnet_lab.inference.repeats import joint, row_hashes
from corrnet_lab.inference.tables import gap_mask
from corrnet_lab.numerics.blocks import Matrix, first_entry

MIN_ROWS = 4
QUARTILES = (0.25, 0.5, 0.75)


def gap_strata(matrices: list[Matrix]) -> np.ndarray | None:
    """A number that rows with like gaps share, if two views have gaps: filling those makes such rows alike in both."""
    masks = [gap_mask(matrix) for matrix in matrices if first_entry(matrix, np.isnan)]
    masks = [mask for mask in masks if np.count_nonzero(mask.sum(axis=1)) >= MIN_ROWS]
    # It is enough that the rows can be exchanged in all views but one.
    strata = sorted(map(_strata, masks), key=np.max)[:-1]
    return joint(strata) if strata else None


def _strata(mask: Matrix) -> np.ndarray:
    """A pattern of gaps that many rows have is a stratum. The other rows go by how many gaps they have."""
    patterns, counts = pd.factorize(row_hashes(mask))[0], mask.sum(axis=1)
    if not (rare := np.bincount(patterns)[patterns] < max(MIN_ROWS, len(patterns) / 50)).any():
        return patterns
    quartiles = np.searchsorted(np.quantile(counts[rare], QUARTILES), counts)
    return pd.factorize(np.where(rare, -1 - quartiles, patterns))[0]
