"""Regularised canonical correlation analysis, with its partial and generalised forms, solved directly in float64."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg

from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.numerics.blocks import Matrix, dense
from corrnet_lab.numerics.columns import column_moments, reciprocal, spread
from corrnet_lab.numerics.covariance import Covariances, covariances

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


def solve_cca(views: Sequence[Matrix], reg: float, standardize: bool = True, limit: int | None = None) -> Canonical:
    """The ridge is `reg` times each column's variance or, unless `standardize`, the view's mean variance.

    Any third view is regressed out of the first two.
    """
    spaces = [_Space(view, standardize) for view in views]
    moments = covariances([space.rows for space in spaces])
    if len(views) == 3:
        ridge = min(reg, MAX_REGRESSION_RIDGE)
        moments = _given_the_third(moments, spaces.pop().whitener(moments.means[2], moments.within[2], ridge))
    whiteners = _whiteners(spaces, moments, reg)
    rotations, correlations = strongest_pairs(whiteners[0].T @ moments.between @ whiteners[1], limit)
    return _in_columns(spaces, whiteners, rotations, correlations)


def solve_gcca(views: Sequence[Matrix], reg: float, standardize: bool, limit: int) -> Canonical:
    spaces = [_Space(view, standardize) for view in views]
    moments = covariances([space.rows for space in spaces])
    whiteners = _whiteners(spaces, moments, reg)
    # Each view's own block is the identity. Leaving those out lowers every eigenvalue by 1.
    shared = np.block(
        [
            [(i != j) * (first.T @ moments.blocks[i][j] @ second) for j, second in enumerate(whiteners)]
            for i, first in enumerate(whiteners)
        ]
    )
    values, axes = linalg.eigh(shared, subset_by_index=[max(len(shared) - limit, 0), len(shared) - 1])
    kept = np.flatnonzero(values > RANK_TOLERANCE)[::-1]
    edges = np.cumsum([white.shape[1] for white in whiteners[:-1]])
    rotations = np.split(axes[:, kept] * np.sqrt(1 + values[kept]), edges)
    return _in_columns(spaces, whiteners, rotations, (values[kept] / (len(views) - 1)).clip(max=1))


def solve_shared(views: Sequence[Matrix], reg: float, standardize: bool, limit: int) -> Canonical:
    """What all views share, with none of them a condition: CCA of two, and GCCA of more."""
    return (solve_cca if len(views) == 2 else solve_gcca)(views, reg, standardize, limit)


def explained_shares(views: Sequence[Matrix], reg: float) -> list[float]:
    """How much of the first and of the second view's total variance a regression on the third explains."""
    third = _Space(views[2], standardize=True)
    moments = covariances([*views[:2], third.rows])
    left = _given_the_third(moments, third.whitener(moments.means[2], moments.within[2], reg))
    return [float(1 - np.trace(left.within[view]) / np.trace(moments.within[view])) for view in (0, 1)]


def _given_the_third(moments: Covariances, whitener: np.ndarray) -> Covariances:
    """The covariances of the first two views' residuals."""
    explained = [row[2] @ whitener for row in moments.blocks[:2]]
    left = [[moments.blocks[i][j] - explained[i] @ explained[j].T for j in (0, 1)] for i in (0, 1)]
    # What is left of a column that the third view determines is rounding error, which scaling would magnify.
    kept = [left[i][i].diagonal() > RANK_TOLERANCE * moments.within[i].diagonal() for i in (0, 1)]
    return Covariances(moments.means[:2], [[left[i][j] * np.outer(kept[i], kept[j]) for j in (0, 1)] for i in (0, 1)])


def _whiteners(spaces: list["_Space"], moments: Covariances, reg: float) -> list[np.ndarray]:
    return [space.whitener(moments.means[view], moments.within[view], reg) for view, space in enumerate(spaces)]


def _in_columns(
    spaces: list["_Space"], whiteners: list[np.ndarray], rotations: list[np.ndarray], correlations: np.ndarray
) -> Canonical:
    weights = [space.to_columns(white @ turn) for space, white, turn in zip(spaces, whiteners, rotations, strict=True)]
    weights = with_fixed_signs(weights, spaces[0].std)
    loadings = [space.loadings(own) for space, own in zip(spaces, weights, strict=True)]
    return Canonical([space.mean for space in spaces], weights, correlations, loadings)


def principal_axes(matrix: np.ndarray, tolerance: float = RANK_TOLERANCE) -> tuple[np.ndarray, np.ndarray]:
    """The eigenvalues and eigenvectors of a covariance or kernel matrix, without its null directions."""
    values, axes = np.linalg.eigh(matrix)
    first = np.searchsorted(values, tolerance * values[-1], side="right")
    return values[first:], axes[:, first:]


def whitener(covariance: np.ndarray, ridge: float) -> np.ndarray:
    variances, axes = principal_axes(covariance)
    return axes / np.sqrt(variances + ridge)


def strongest_pairs(whitened: np.ndarray, limit: int | None) -> tuple[list[np.ndarray], np.ndarray]:
    """The leading singular vectors, for each side, and singular values of a whitened cross-covariance."""
    size, subspace = len(whitened), None
    if limit and 4 * limit < min(whitened.shape):  # finding a few is several times faster than finding all
        subspace = linalg.eigh(whitened @ whitened.T, subset_by_index=[size - limit, size - 1])[1]
    left, values, right = np.linalg.svd(whitened if subspace is None else subspace.T @ whitened, full_matrices=False)
    left = left if subspace is None else subspace @ left
    return [left[:, :limit], right[:limit].T], values[:limit].clip(max=1)


def with_fixed_signs(weights: list[np.ndarray], std: np.ndarray | None = None) -> list[np.ndarray]:
    """The first view's largest weight, per `std`, is positive, whatever the column order or the LAPACK build."""
    first = weights[0] if std is None else weights[0] * std[:, None]
    signs = np.sign(first[np.abs(first).argmax(axis=0), np.arange(first.shape[1])])
    return [matrix * signs for matrix in weights]


class _Space:
    """The coordinates that a view is solved in: its columns or, if it is wide, a basis of its rows."""

    def __init__(self, view: Matrix, standardize: bool) -> None:
        _check_size(*view.shape)
        self.standardize, self.rows = standardize, view
        self.basis: np.ndarray | None = None
        if view.shape[1] > view.shape[0]:
            self.mean, self.std = column_moments([view])
            basis, triangle = np.linalg.qr(((dense(view) - self.mean) * self._gain()).T)
            self.basis, self.rows = self._gain()[:, None] * basis, triangle.T

    def loadings(self, weights: np.ndarray) -> np.ndarray:
        if self.basis is None:
            covariances = self.covariance @ weights
        else:
            back = self.basis * reciprocal(self._gain())[:, None] ** 2  # from the coordinates to the centred columns
            covariances = back @ (self.covariance @ (back.T @ weights))
        spreads = np.sqrt(np.einsum("ij,ij->j", weights, covariances).clip(min=0))
        return covariances * np.outer(reciprocal(self.std), reciprocal(spreads))

    def whitener(self, mean: np.ndarray, covariance: np.ndarray, reg: float) -> np.ndarray:
        self.covariance = covariance
        if self.basis is not None:
            return whitener(covariance, reg)
        self.mean, self.std = mean, spread(mean, covariance.diagonal())
        gain = self._gain()
        return gain[:, None] * whitener(gain[:, None] * covariance * gain, reg)

    def to_columns(self, directions: np.ndarray) -> np.ndarray:
        return directions if self.basis is None else self.basis @ directions

    def _gain(self) -> np.ndarray:
        return reciprocal(self.std if self.standardize else np.sqrt(np.mean(self.std**2)) * (self.std > 0))


def _check_size(n_rows: int, n_columns: int) -> None:
    if min(n_rows, n_columns) * n_columns > MAX_ENTRIES:
        raise CorrNetLabError(
            f"A view of {n_rows:,} x {n_columns:,} is too large to solve directly: columns times "
            f"min(rows, columns) may be at most {MAX_ENTRIES:,}. Reduce the columns, or use CorrNet."
        )
