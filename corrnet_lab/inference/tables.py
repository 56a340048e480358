"""Small dense tables that stand for whole views."""

import numpy as np
from scipy import sparse

from corrnet_lab.numerics.blocks import Matrix, limited
from corrnet_lab.numerics.columns import filled, known_means, standardized

MAX_SPARSE_COLUMNS, MAX_ENTRIES = 2000, 2**25
# In standard deviations. Without a limit, one wild value would decide a test.
OUTLIER = 4.0
RANK_TOLERANCE = 1e-9
# A row that lacks more of its values says little about its neighbours or its copies.
MAX_GAP_SHARE = 0.5


def table_of(matrix: Matrix, rows: np.ndarray, most_columns: int | None = None) -> np.ndarray:
    """Those rows in float64, with their gaps. Of too many columns it has the fullest, or some from all over."""
    most = most_columns or MAX_ENTRIES // len(rows)
    if isinstance(matrix, np.ndarray):
        return matrix[np.ix_(rows, limited(np.arange(matrix.shape[1]), most))].astype(np.float64)
    part = matrix[rows]
    counts = np.bincount(part.indices, minlength=part.shape[1])
    fullest = np.argsort(-counts, kind="stable")[: min(most, MAX_SPARSE_COLUMNS)]
    return part[:, np.sort(fullest)].toarray().astype(np.float64)


def gap_mask(matrix: Matrix) -> Matrix:
    if isinstance(matrix, np.ndarray):
        return np.isnan(matrix)
    return sparse.csr_array((np.isnan(matrix.data), matrix.indices, matrix.indptr), matrix.shape)


def gap_shares(matrix: Matrix) -> np.ndarray:
    return gap_mask(matrix).sum(axis=1) / matrix.shape[1]


def mostly_filled(matrices: list[Matrix]) -> np.ndarray:
    """The rows that have most of their values in every view or, if those are few, all rows."""
    full = np.max(list(map(gap_shares, matrices)), axis=0) <= MAX_GAP_SHARE
    return np.flatnonzero(full | (full.mean() < 0.5))


def without_gaps(table: np.ndarray) -> np.ndarray:
    return filled(table, known_means(table)) if np.isnan(table).any() else table


def tamed(table: np.ndarray) -> np.ndarray:
    """Standard scores, with outliers drawn in."""
    scores = standardized(without_gaps(table))
    return standardized(scores.clip(-OUTLIER, OUTLIER)) if np.abs(scores).max(initial=0) > OUTLIER else scores


def row_axes(table: np.ndarray, most: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """The leading left singular vectors, and the squares of their singular values."""
    wide = table.shape[1] > len(table)
    values, vectors = np.linalg.eigh(table @ table.T if wide else table.T @ table)
    kept = np.flatnonzero(values > RANK_TOLERANCE * values.max(initial=0))[::-1][:most]
    return vectors[:, kept] if wide else table @ vectors[:, kept] / np.sqrt(values[kept]), values[kept]


def independent_columns(eigenvalues: np.ndarray) -> float:
    """How many uncorrelated columns would give a sum of squares that varies as much."""
    return float(eigenvalues.sum() ** 2 / np.square(eigenvalues).sum())


def principal_scores(table: np.ndarray, most: int) -> np.ndarray:
    axes, values = row_axes(table, most)
    return axes * np.sqrt(values)


def group_means(table: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """`groups` are numbered from 0."""
    return sparse.csr_array((1 / np.bincount(groups)[groups], (groups, np.arange(len(groups))))) @ table


def places_within(groups: np.ndarray) -> np.ndarray:
    """How many earlier rows have each row's group."""
    order, places = np.argsort(groups, kind="stable"), np.empty(len(groups), int)
    places[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return places


def strided(rows: np.ndarray, most: int) -> np.ndarray:
    """At most so many, at equal steps, so that a series stays one."""
    return rows[:: -(-len(rows) // most)]
