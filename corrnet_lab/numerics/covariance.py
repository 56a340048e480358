"""The covariances of views, in one pass over blocks of their rows."""

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from corrnet_lab.numerics.blocks import Matrix, dense, row_blocks

# Blocks are tall enough that the product, not adding it to the total, takes the time.
MIN_BLOCK_ROWS = 4096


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


def covariances(
    views: Sequence[Matrix], features: Callable[[np.ndarray, int], np.ndarray] = lambda rows, view: rows
) -> Covariances:
    """Of the views' columns, or of `features(rows, view)`, which then never exist for all rows at once."""
    # Deviations from a real row are exactly 0 in a constant column, and small beside any offset.
    origins = [features(dense(view[:1]), index)[0].astype(np.float64) for index, view in enumerate(views)]
    edges = list(accumulate(map(len, origins), initial=0))
    n_rows, width, parts = views[0].shape[0], edges[-1], [slice(*span) for span in pairwise(edges)]
    total, scatter = np.zeros(width), np.zeros((width, width))
    buffer = np.empty((0, width))
    with np.errstate(over="ignore", invalid="ignore"):
        for rows in row_blocks(n_rows, width, MIN_BLOCK_ROWS):
            size = len(range(n_rows)[rows])
            buffer = buffer[:size] if len(buffer) else np.empty((size, width))
            for index, view in enumerate(views):
                np.subtract(features(dense(view[rows]), index), origins[index], out=buffer[:, parts[index]])
            total += buffer.sum(axis=0)
            scatter += buffer.T @ buffer
        scatter -= np.outer(total, total / n_rows)
    scatter /= n_rows - 1
    means = [origin + total[part] / n_rows for origin, part in zip(origins, parts, strict=True)]
    return Covariances(means, [[scatter[rows, columns] for columns in parts] for rows in parts])
