"""Statistics of columns, for dense and sparse matrices alike."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy import sparse

from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.numerics.blocks import Matrix, dense, first_entry, map_rows, row_blocks

# A spread this small beside the mean is rounding error, as between 0.3 and 0.1 + 0.2.
ROUNDING = 1e-14


def column_ranges(matrices: Sequence[Matrix]) -> tuple[np.ndarray, np.ndarray]:
    """The lowest and the highest value of each column, over the rows of all `matrices`."""
    low = np.min([dense(matrix.min(axis=0)).ravel() for matrix in matrices], axis=0)
    high = np.max([dense(matrix.max(axis=0)).ravel() for matrix in matrices], axis=0)
    return low.astype(np.float64), high.astype(np.float64)


def varies(matrix: Matrix) -> bool:
    """Whether any two rows differ. The first two nearly always settle it."""
    return any(np.less(*column_ranges([rows])).any() for rows in (matrix[:2], matrix))


def is_binary(matrix: Matrix) -> bool:
    values = matrix if isinstance(matrix, np.ndarray) else matrix.data[:, None]
    blocks = (values[rows] for rows in row_blocks(*values.shape))
    return all(((block == 0) | (block == 1)).all() for block in blocks)


def column_moments(matrices: Sequence[Matrix]) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and standard deviation; the latter is exactly 0 for a constant column."""
    n_rows = sum(matrix.shape[0] for matrix in matrices)
    # Deviations from a real row are exactly 0 in a constant column; those from a computed mean are not.
    origin = dense(matrices[0][:1])[0].astype(np.float64)
    with np.errstate(over="ignore", invalid="ignore"):
        total, squares = np.sum([_deviation_sums(matrix, origin) for matrix in matrices], axis=0)
        variance = (squares - total**2 / n_rows) / (n_rows - 1)
    mean = origin + total / n_rows
    return mean, spread(mean, variance)


def spread(mean: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """The standard deviation, or 0 where it is only rounding error. Overflow is refused."""
    if not np.isfinite(variance).all():
        raise CorrNetLabError("The data's variance overflows a 64-bit float. Express it in larger units.")
    std = np.sqrt(variance.clip(min=0))
    return np.where(std > ROUNDING * np.abs(mean), std, 0.0)


def _deviation_sums(matrix: Matrix, origin: np.ndarray) -> np.ndarray:
    """Per column, the sum of the deviations from `origin` and the sum of their squares."""
    n_rows, n_columns = matrix.shape
    if isinstance(matrix, np.ndarray):
        blocks = (matrix[rows] - origin for rows in row_blocks(n_rows, n_columns))
        return sum(np.array([block.sum(axis=0), np.einsum("ij,ij->j", block, block)]) for block in blocks)  # type: ignore[return-value]
    columns = matrix.indices
    stored, n_zeros = matrix.data - origin[columns], n_rows - np.bincount(columns, minlength=n_columns)
    return np.array([np.bincount(columns, stored**p, n_columns) + n_zeros * (-origin) ** p for p in (1, 2)])


def reciprocal(scale: np.ndarray) -> np.ndarray:
    """1 / scale, and 0 for a constant column, which then has no effect whatever it later holds."""
    return np.divide(1.0, scale, out=np.zeros(scale.shape, scale.dtype), where=scale > 0)


def known_means(matrix: Matrix) -> np.ndarray:
    """Each column's mean over the entries that are not NaN, or 0 if it has none."""
    n_rows, n_columns = matrix.shape
    totals, gaps = np.zeros((2, n_columns))
    if isinstance(matrix, np.ndarray):
        for block in (matrix[rows] for rows in row_blocks(n_rows, n_columns)):
            totals += np.nansum(block, 0, np.float64)
            gaps += np.sum(block != block, 0)
    else:
        missing = np.isnan(matrix.data)
        totals += np.bincount(matrix.indices[~missing], matrix.data[~missing], n_columns)
        gaps += np.bincount(matrix.indices[missing], minlength=n_columns)
    return totals / (n_rows - gaps).clip(min=1)


def filled(matrix: Matrix, values: np.ndarray) -> Matrix:
    """With its column's entry of `values` for each NaN."""
    if isinstance(matrix, np.ndarray):
        if not first_entry(matrix, np.isnan):
            return matrix
        return map_rows(lambda rows: np.where(np.isnan(rows), values, rows), matrix)
    matrix = matrix.astype(np.float64)
    matrix.data = np.where(np.isnan(matrix.data), values[matrix.indices], matrix.data)
    return matrix


def large_offsets(matrix: sparse.csr_array, mean: np.ndarray) -> np.ndarray:
    """The means of the columns that are mostly filled, and 0 for the others, whose mean is less than their spread."""
    return np.where(2 * np.bincount(matrix.indices, minlength=len(mean)) > matrix.shape[0], mean, 0.0)


def shifted(matrix: sparse.csr_array, offsets: np.ndarray) -> sparse.csr_array:
    """`matrix - offsets` in float64, which stays sparse if most offsets are 0."""
    return matrix - sparse.csr_array(np.ones((matrix.shape[0], 1))) @ sparse.csr_array(offsets[None])


def column_correlations(matrix: Matrix, codes: np.ndarray) -> np.ndarray:
    """Pearson's correlation of each column of `matrix` with each of `codes`; 0 where either is constant."""
    (mean, std), standard = column_moments([matrix]), standardized(codes)
    if isinstance(matrix, np.ndarray):
        total = sum((matrix[rows] - mean).T @ standard[rows] for rows in row_blocks(*matrix.shape))
    else:  # the codes sum to 0, so centring the columns only saves precision
        total = shifted(matrix, large_offsets(matrix, mean)).T @ standard
    return total * reciprocal(std)[:, None] / (len(codes) - 1)


def regression(codes: np.ndarray, target: Matrix) -> np.ndarray:
    """The least-squares map from `codes` to `target`, with the intercepts as its first row."""
    mean = codes.mean(axis=0, dtype=np.float64)
    centred, target_mean = codes - mean, np.asarray(target.mean(axis=0, dtype=np.float64))
    # A dense target is widened to float64 a block at a time.
    blocks = row_blocks(*target.shape) if isinstance(target, np.ndarray) else [slice(None)]
    across = np.transpose(sum(target[rows].T @ centred[rows] for rows in blocks)) - np.outer(
        centred.sum(axis=0), target_mean
    )
    slopes = ridge_inverse(centred.T @ centred, len(codes)) @ across
    return np.vstack([target_mean - mean @ slopes, slopes])


def ridge_inverse(covariance: np.ndarray, n_rows: int) -> np.ndarray:
    """One row's worth of ridge keeps a few rows from being fitted exactly."""
    ridge = np.trace(covariance) / (n_rows * len(covariance)) * np.eye(len(covariance))
    return np.linalg.inv(covariance + ridge) if ridge.any() else ridge


def effective_dimension(codes: np.ndarray) -> float:
    """The participation ratio of the covariance's eigenvalues: k for k equal, uncorrelated units."""
    covariance = np.atleast_2d(np.cov(codes, rowvar=False))
    return np.trace(covariance) ** 2 / np.sum(covariance**2) if covariance.any() else 0.0


def standardized(codes: np.ndarray) -> np.ndarray:
    mean, std = column_moments([codes])
    return (codes - mean) * reciprocal(std)


def unit_correlations(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Pearson's correlation of each column with its namesake; 0 where either is constant."""
    (mean_a, std_a), (mean_b, std_b) = column_moments([first]), column_moments([second])
    covariance = np.einsum("ij,ij->j", first - mean_a, second - mean_b) / (len(first) - 1)
    return covariance * reciprocal(std_a) * reciprocal(std_b)


def mean_correlations(codes: Sequence[np.ndarray]) -> np.ndarray:
    """Per column, over all pairs of views."""
    return np.mean([unit_correlations(*pair) for pair in combinations(codes, 2)], axis=0)
