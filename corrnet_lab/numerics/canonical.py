"""Regularised canonical correlation analysis, solved directly in float64."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.numerics.blocks import Matrix, dense, row_blocks
from corrnet_lab.numerics.columns import column_moments, reciprocal

# Directions with less than this share of the largest variance are rounding error.
RANK_TOLERANCE = 1e-10
# The largest dense matrix that a view may need: 1.6 GB, or the covariance of about 14,000 columns.
MAX_ENTRIES = 200_000_000


class Canonical(NamedTuple):
    """All canonical directions, strongest first. A view's variates are (view - mean) @ weights."""

    means: list[np.ndarray]
    weights: list[np.ndarray]
    correlations: np.ndarray


def solve_cca(views: Sequence[Matrix], reg: float, standardize: bool = True) -> Canonical:
    """The ridge is `reg` times each column's variance or, unless `standardize`, the view's mean variance."""
    for view in views:
        _check_size(*view.shape)
    spaces = [_Coordinates(view, standardize) for view in views]
    cxx, cyy, cxy = _covariances(*spaces)
    white_x, white_y = _whitener(cxx, reg), _whitener(cyy, reg)
    left, correlations, right = np.linalg.svd(white_x.T @ cxy @ white_y, full_matrices=False)
    directions = [spaces[0].to_columns(white_x @ left), spaces[1].to_columns(white_y @ right.T)]
    # The first view's largest weight is positive, whatever the column order or the LAPACK build.
    signs = np.sign(directions[0][np.abs(directions[0]).argmax(axis=0), np.arange(len(correlations))])
    weights = [space.gain[:, None] * part * signs for space, part in zip(spaces, directions, strict=True)]
    return Canonical([space.mean for space in spaces], weights, correlations.clip(max=1))


class _Coordinates:
    """A view, centred and scaled. A wide one moves to a basis of its rows, to avoid a huge covariance."""

    def __init__(self, view: Matrix, standardize: bool) -> None:
        self.mean, std = column_moments([view])
        self.gain = reciprocal(std if standardize else np.sqrt(np.mean(std**2)) * (std > 0))
        self.basis: np.ndarray | None = None
        self.rows, self.origin, self.row_gain = view, self.mean, self.gain
        if view.shape[1] > view.shape[0]:
            self.basis, triangle = np.linalg.qr(((dense(view) - self.mean) * self.gain).T)
            self.rows, self.origin, self.row_gain = (
                triangle.T,
                np.zeros(len(triangle)),
                np.ones(len(triangle)),
            )

    def to_columns(self, directions: np.ndarray) -> np.ndarray:
        return directions if self.basis is None else self.basis @ directions


def _check_size(n_rows: int, n_columns: int) -> None:
    if min(n_rows, n_columns) * n_columns > MAX_ENTRIES:
        raise CorrNetLabError(
            f"A view of {n_rows:,} x {n_columns:,} is too large to solve directly: columns times "
            f"min(rows, columns) may be at most {MAX_ENTRIES:,}. Reduce the columns, or use CorrNet."
        )


def _covariances(first: _Coordinates, second: _Coordinates) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    (n_rows, split), width = first.rows.shape, first.rows.shape[1] + second.rows.shape[1]
    scatter = np.zeros((width, width))
    # Blocks are tall enough that the product, not adding it to the total, takes the time.
    for rows in row_blocks(n_rows, width, at_least=4096):
        x, y = dense(first.rows[rows]), dense(second.rows[rows])
        block = np.empty((len(x), width))
        np.subtract(x, first.origin, out=block[:, :split])
        np.subtract(y, second.origin, out=block[:, split:])
        scatter += block.T @ block
    gain = np.concatenate([first.row_gain, second.row_gain])
    scatter *= gain
    scatter *= gain[:, None] / (n_rows - 1)
    return scatter[:split, :split], scatter[split:, split:], scatter[:split, split:]


def _whitener(covariance: np.ndarray, reg: float) -> np.ndarray:
    variances, axes = np.linalg.eigh(covariance)
    kept = variances > RANK_TOLERANCE * variances[-1]
    return axes[:, kept] / np.sqrt(variances[kept] + reg)
