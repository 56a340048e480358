"""The covariances of views, in one pass over blocks of their rows."""

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from corrnet_lab.numerics.blocks import Matrix, dense, row_blocks, suits_sparse_products

# Blocks are tall enough that the product, not adding it to the total, takes the time.
MIN_BLOCK_ROWS = 4096

type Features = Callable[[Matrix, int], np.ndarray]


class Covariances(NamedTuple):
    """`blocks[i][j]` is the covariance of view i with view j."""

    means: list[np.ndarray]
    blocks: list[list[np.ndarray]]

    @property
    def within(self) -> list[np.ndarray]:
        return [row[view] for view, row in enumerate(self.blocks)]

    @property
    def between(self) -> np.ndarray:
        return self.blocks[0][1]


def covariances(views: Sequence[Matrix], features: Features | None = None) -> Covariances:
    """Of the views' columns, or of `features(rows, view)`, which then never exist for all rows at once."""
    if features is None and all(map(suits_sparse_products, views)):
        joint = sparse.hstack(views, "csr", np.float64)
        origins = [np.zeros(view.shape[1]) for view in views]
        total, scatter = joint.sum(axis=0), (joint.T @ joint).toarray()
    else:
        origins, total, scatter = _scatter(views, features or (lambda rows, view: dense(rows)))
    n_rows, parts = views[0].shape[0], _parts(origins)
    with np.errstate(over="ignore", invalid="ignore"):
        scatter -= np.outer(total, total / n_rows)
    scatter /= n_rows - 1
    means = [origin + total[part] / n_rows for origin, part in zip(origins, parts, strict=True)]
    return Covariances(means, [[scatter[rows, columns] for columns in parts] for rows in parts])


def covariance_bytes(n_rows: int, width: int) -> int:
    """The most that `covariances` holds for this many columns or features in all."""
    return 8 * width * (2 * width + min(n_rows, MIN_BLOCK_ROWS))


def _parts(origins: list[np.ndarray]) -> list[slice]:
    return [slice(*span) for span in pairwise(accumulate(map(len, origins), initial=0))]


def _scatter(views: Sequence[Matrix], features: Features) -> tuple[list[np.ndarray], np.ndarray, np.ndarray]:
    """The first row, the sum of the deviations from it, and the sum of their outer products."""
    # Deviations from a real row are exactly 0 in a constant column, and small beside any offset.
    origins = [features(view[:1], index)[0].astype(np.float64) for index, view in enumerate(views)]
    n_rows, width, parts = views[0].shape[0], sum(map(len, origins)), _parts(origins)
    total, scatter = np.zeros(width), np.zeros((width, width))
    buffer = np.empty((0, width))
    with np.errstate(over="ignore", invalid="ignore"):
        for rows in row_blocks(n_rows, width, MIN_BLOCK_ROWS):
            size = len(range(n_rows)[rows])
            buffer = buffer[:size] if len(buffer) else np.empty((size, width))
            for index, view in enumerate(views):
                np.subtract(features(view[rows], index), origins[index], out=buffer[:, parts[index]])
            total += buffer.sum(axis=0)
            scatter += buffer.T @ buffer
    return origins, total, scatter
