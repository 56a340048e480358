"""Regularised canonical correlation analysis, its partial and generalised forms, and PLS, solved in float64."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import linalg

from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.numerics.blocks import Matrix, dense
from corrnet_lab.numerics.columns import column_moments, reciprocal, ridge_inverse, spread
from corrnet_lab.numerics.covariance import Covariances, covariance_bytes, covariances
from corrnet_lab.numerics.eigen import NUMPY_SIZE, largest_eigenpairs

# Directions with less than this share of the largest variance are rounding error.
RANK_TOLERANCE = 1e-10
# The largest dense matrix that a view may need: 1.6 GB, or the covariance of about 14,000 columns.
MAX_ENTRIES = 200_000_000
# A larger ridge on the regression would leave part of a third view's effect in the residuals.
MAX_REGRESSION_RIDGE = 1e-4


class Canonical(NamedTuple):
    """Canonical directions, strongest first. A view's variates are (view - mean) @ weights.

    `loadings` are the correlations of a view's columns with its variates, where it is solved in its columns.
    """

    means: list[np.ndarray]
    weights: list[np.ndarray]
    correlations: np.ndarray
    loadings: list[np.ndarray] | None = None


class Problem:
    """The costly part of a fit, which does not depend on the ridge: the views' covariances and their axes.

    The ridge is `reg` times each column's variance or, unless `standardize`, the view's mean variance.
    """

    def __init__(self, views: Sequence[Matrix], standardize: bool = True) -> None:
        self.spaces = [_Space(view, standardize) for view in views]
        self.moments = covariances([space.rows for space in self.spaces])
        self._by_ridge: dict[float | None, tuple[Covariances, list[_Axes]]] = {}
        self._between_axes: dict[float | None, np.ndarray] = {}

    def cca(self, reg: float, limit: int | None = None) -> Canonical:
        """Any third view is regressed out of the first two."""
        moments, axes = self.measured(key := min(reg, MAX_REGRESSION_RIDGE) if len(self.spaces) == 3 else None)
        if key not in self._between_axes:
            self._between_axes[key] = axes[0].axes.T @ moments.between @ axes[1].axes
        first, second = gains = [(of_view.variances + reg)[:, None] ** -0.5 for of_view in axes]
        rotations, correlations = strongest_pairs(first * self._between_axes[key] * second.T, limit)
        return _in_columns(axes, [each.axes for each in axes], list(map(np.multiply, gains, rotations)), correlations)

    def gcca(self, reg: float, limit: int) -> Canonical:
        moments, axes = self.measured()
        whiteners = [of_view.whitener(reg) for of_view in axes]
        # Each view's own block is the identity. Leaving those out lowers every eigenvalue by 1.
        values, parts = _shared_directions(moments, whiteners, limit)
        rotations = [part * np.sqrt(1 + values) for part in parts]
        return _in_columns(axes, whiteners, rotations, (values / (len(axes) - 1)).clip(max=1))

    def shared(self, reg: float, limit: int) -> Canonical:
        """What all views share, with none of them a condition: CCA of two, and GCCA of more."""
        return (self.cca if len(self.spaces) == 2 else self.gcca)(reg, limit)

    def pls(self, limit: int) -> Canonical:
        moments, axes = self.measured()
        bases = [of_view.axes for of_view in axes]
        parts = _shared_directions(moments, bases, limit)[1]
        rotations = [part * reciprocal(np.linalg.norm(part, axis=0)) for part in parts]
        directions = list(map(np.matmul, bases, rotations))

        def covariance(i: int, j: int) -> np.ndarray:
            return np.einsum("ij,ij->j", directions[i], moments.blocks[i][j] @ directions[j])

        gains = [reciprocal(np.sqrt(covariance(view, view))) for view in range(len(axes))]
        correlations = [covariance(i, j) * gains[i] * gains[j] for i, j in combinations(range(len(axes)), 2)]
        return _in_columns(axes, bases, rotations, np.mean(correlations, axis=0).clip(0, 1))

    def decoders(self, weights: Sequence[np.ndarray]) -> list[list[np.ndarray]]:
        """For each view's variates, their `regression` onto every view. It reads no row again."""
        moments, found = self.moments, []
        for source, matrix in enumerate(weights):
            directions = self.spaces[source].from_columns(matrix)
            across = [directions.T @ block for block in moments.blocks[source]]
            inverse = ridge_inverse(across[source] @ directions, self.spaces[source].rows.shape[0])
            targets = zip(self.spaces, moments.means, across, strict=True)
            found.append([space.with_intercepts(inverse @ part, mean) for space, mean, part in targets])
        return found

    def measured(self, regression_ridge: float | None = None) -> tuple[Covariances, list["_Axes"]]:
        if regression_ridge not in self._by_ridge:
            moments = self.moments
            if regression_ridge is not None:
                moments = _given_the_third(moments, self.spaces[2], regression_ridge)
            self._by_ridge[regression_ridge] = moments, list(map(_Axes, self.spaces, moments.means, moments.within))
        return self._by_ridge[regression_ridge]


def solve_cca(views: Sequence[Matrix], reg: float, standardize: bool = True, limit: int | None = None) -> Canonical:
    return Problem(views, standardize).cca(reg, limit)


def solve_shared(views: Sequence[Matrix], reg: float, standardize: bool, limit: int) -> Canonical:
    return Problem(views, standardize).shared(reg, limit)


def explained_shares(views: Sequence[Matrix], reg: float) -> list[float]:
    """How much of the first and of the second view's total variance a regression on the third explains."""
    third = _Space(views[2], standardize=True)
    moments = covariances([*views[:2], third.rows])
    left = _given_the_third(moments, third, reg)
    return [float(1 - np.trace(left.within[view]) / np.trace(moments.within[view])) for view in (0, 1)]


def _shared_directions(
    moments: Covariances, bases: list[np.ndarray], limit: int
) -> tuple[np.ndarray, list[np.ndarray]]:
    """The largest eigenvalues of all cross-covariances together, in these bases, and each view's eigenvectors."""
    edges = np.cumsum([0, *(basis.shape[1] for basis in bases)])
    shared = np.zeros((edges[-1], edges[-1]))
    for j, i in combinations(range(len(bases)), 2):  # eigh reads only the lower triangle
        shared[edges[i] : edges[i + 1], edges[j] : edges[j + 1]] = bases[i].T @ moments.blocks[i][j] @ bases[j]
    values, vectors = largest_eigenpairs(shared, limit)
    kept = np.flatnonzero(values > RANK_TOLERANCE)[::-1]
    return values[kept], np.split(vectors[:, kept], edges[1:-1])


def _given_the_third(moments: Covariances, third: "_Space", reg: float) -> Covariances:
    """The covariances of the first two views' residuals."""
    whitener = _Axes(third, moments.means[2], moments.within[2]).whitener(reg)
    explained = [row[2] @ whitener for row in moments.blocks[:2]]
    left = [[moments.blocks[i][j] - explained[i] @ explained[j].T for j in (0, 1)] for i in (0, 1)]
    # What is left of a column that the third view determines is rounding error, which scaling would magnify.
    kept = [left[i][i].diagonal() > RANK_TOLERANCE * moments.within[i].diagonal() for i in (0, 1)]
    return Covariances(moments.means[:2], [[left[i][j] * np.outer(kept[i], kept[j]) for j in (0, 1)] for i in (0, 1)])


def _in_columns(
    axes: list["_Axes"], bases: list[np.ndarray], rotations: list[np.ndarray], correlations: np.ndarray
) -> Canonical:
    directions = list(map(np.matmul, bases, rotations))
    weights = list(map(_Axes.to_columns, axes, directions))
    signs = _signs(weights[0] * axes[0].std[:, None])
    weights = [matrix * signs for matrix in weights]
    loadings = [of_view.loadings(matrix * signs) for of_view, matrix in zip(axes, directions, strict=True)]
    return Canonical([of_view.mean for of_view in axes], weights, correlations, loadings)


def principal_axes(matrix: np.ndarray, tolerance: float = RANK_TOLERANCE) -> tuple[np.ndarray, np.ndarray]:
    """The eigenvalues and eigenvectors of a covariance or kernel matrix, without its null directions."""
    values, axes = np.linalg.eigh(matrix)
    first = np.searchsorted(values, tolerance * values[-1], side="right")
    return values[first:], axes[:, first:]


def whitener(covariance: np.ndarray, ridge: float = 0, tolerance: float = RANK_TOLERANCE) -> np.ndarray:
    """Some W with W' (covariance + ridge I) W = I, without the null directions.

    Where there are none, a Cholesky factor gives one sooner than the eigenvectors do.
    """
    if len(covariance) > NUMPY_SIZE and _has_full_rank(covariance, tolerance):
        return linalg.lapack.dtrtri(_cholesky(covariance, ridge)[0], overwrite_c=True)[0]
    variances, axes = principal_axes(covariance, tolerance)
    return axes / np.sqrt(variances + ridge)


def _has_full_rank(covariance: np.ndarray, tolerance: float) -> bool:
    """True only if every eigenvalue exceeds this share of the largest, which neither norm falls short of."""
    largest = float(min(np.linalg.norm(covariance, 1), np.linalg.norm(covariance)))
    return _cholesky(covariance, -tolerance * largest)[1]


def _cholesky(matrix: np.ndarray, shift: float) -> tuple[np.ndarray, bool]:
    """The upper factor of matrix + shift I, and whether it has one."""
    shifted = matrix.copy()
    shifted.flat[:: len(matrix) + 1] += shift
    factor, failure = linalg.lapack.dpotrf(shifted.T, overwrite_a=True)
    return factor, not failure


def strongest_pairs(whitened: np.ndarray, limit: int | None) -> tuple[list[np.ndarray], np.ndarray]:
    """The leading singular vectors, for each side, and singular values of a whitened cross-covariance."""
    subspace = None
    if limit and 4 * limit < min(whitened.shape):  # finding a few is several times faster than finding all
        subspace = largest_eigenpairs(whitened @ whitened.T, limit)[1]
    left, values, right = np.linalg.svd(whitened if subspace is None else subspace.T @ whitened, full_matrices=False)
    left = left if subspace is None else subspace @ left
    return [left[:, :limit], right[:limit].T], values[:limit].clip(max=1)


def with_fixed_signs(weights: list[np.ndarray]) -> list[np.ndarray]:
    """The first view's largest weight is positive, whatever the column order or the LAPACK build."""
    signs = _signs(weights[0])
    return [matrix * signs for matrix in weights]


def _signs(weights: np.ndarray) -> np.ndarray:
    """Those of each column's largest entry."""
    return np.where(weights.max(axis=0) >= -weights.min(axis=0), 1.0, -1.0)


class _RowBasis:
    """Orthonormal directions that span the rows of a wide matrix, and those `rows` in them.

    Forming the directions would take several times as long as the rows' products with each other, which imply them.
    """

    def __init__(self, matrix: np.ndarray) -> None:
        squares, axes = np.linalg.eigh(matrix @ matrix.T)
        lengths = np.sqrt(squares * (squares > RANK_TOLERANCE * squares[-1]))
        self.matrix, self.rows, self.mixes = matrix, axes * lengths, axes * reciprocal(lengths)

    def expanded(self, coordinates: np.ndarray) -> np.ndarray:
        return ((self.mixes @ coordinates).T @ self.matrix).T  # this way round, BLAS takes half the time

    def coordinates(self, directions: np.ndarray) -> np.ndarray:
        return self.mixes.T @ (self.matrix @ directions)


class _Space:
    """The coordinates that a view is solved in: its columns or, if it is wide, a basis of its rows."""

    def __init__(self, view: Matrix, standardize: bool) -> None:
        check_solvable(*view.shape)
        self.standardize, self.rows = standardize, view
        self.basis: _RowBasis | None = None
        if view.shape[1] > view.shape[0]:
            self.mean, self.std = column_moments([view])
            scaled = dense(view) - self.mean
            scaled *= self.gain(self.std)
            self.basis = _RowBasis(scaled)
            self.rows = self.basis.rows

    def from_columns(self, weights: np.ndarray) -> np.ndarray:
        if self.basis is None:
            return weights
        return self.basis.coordinates(reciprocal(self.gain(self.std))[:, None] * weights)

    def with_intercepts(self, slopes: np.ndarray, mean: np.ndarray) -> np.ndarray:
        """The map onto the columns, of centred inputs whose `slopes` lead into this space."""
        if self.basis is None:
            return np.vstack([mean, slopes])
        return np.vstack([self.mean, self.basis.expanded(slopes.T).T * reciprocal(self.gain(self.std))])

    def gain(self, std: np.ndarray) -> np.ndarray:
        return reciprocal(std if self.standardize else np.sqrt(np.mean(std**2)) * (std > 0))


class _Axes:
    """A view's principal axes, given its mean and covariance in the coordinates of its space."""

    def __init__(self, space: _Space, mean: np.ndarray, covariance: np.ndarray) -> None:
        self.basis, self.covariance = space.basis, covariance
        wide = space.basis is not None
        self.mean, self.std = (space.mean, space.std) if wide else (mean, spread(mean, covariance.diagonal()))
        self.gain = space.gain(self.std)[:, None]
        scale = np.ones((1, 1)) if wide else self.gain  # a basis is already of the scaled columns
        self.variances, axes = principal_axes(scale * covariance * scale.T)
        self.axes = scale * axes

    def whitener(self, reg: float) -> np.ndarray:
        return self.axes / np.sqrt(self.variances + reg)

    def to_columns(self, directions: np.ndarray) -> np.ndarray:
        return directions if self.basis is None else self.gain * self.basis.expanded(directions)

    def loadings(self, directions: np.ndarray) -> np.ndarray:
        covariances = self.covariance @ directions
        covariances *= reciprocal(np.sqrt(np.einsum("ij,ij->j", directions, covariances).clip(min=0)))
        if self.basis is None:
            return covariances * reciprocal(self.std)[:, None]
        return self.basis.expanded(covariances) * reciprocal(self.gain * self.std[:, None])


def solving_bytes(n_rows: int, widths: Sequence[int]) -> int:
    """The most that the covariances of views of these widths and then their axes take. The factors are measured."""
    axes = sum(widths) ** 2 + sum(2 * width**2 for width in widths) + 3 * max(widths) ** 2
    return max(covariance_bytes(n_rows, sum(widths)), 8 * axes)


def check_solvable(n_rows: int, n_columns: int) -> None:
    if min(n_rows, n_columns) * n_columns > MAX_ENTRIES:
        raise CorrNetLabError(
            f"A view of {n_rows:,} x {n_columns:,} is too large to solve directly: columns times "
            f"min(rows, columns) may be at most {MAX_ENTRIES:,}. Reduce the columns, or use CorrNet."
        )
