"""The covariances of two views, in one pass over blocks of their rows."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from corrnet_lab.numerics.blocks import Matrix, dense, row_blocks

# Blocks are tall enough that the product, not adding it to the total, takes the time.
MIN_BLOCK_ROWS = 4096


class Covariances(NamedTuple):
    means: list[np.ndarray]
    within: list[np.ndarray]
    between: np.ndarray


def covariances(
    views: Sequence[Matrix], features: Callable[[np.ndarray, int], np.ndarray] = lambda rows, view: rows
) -> Covariances:
    """Of the views' columns, or of `features(rows, view)`, which then never exist for all rows at once."""
    # Deviations from a real row are exactly 0 in a constant column, and small beside any offset.
    origins = [features(dense(view[:1]), index)[0].astype(np.float64) for index, view in enumerate(views)]
    n_rows, split, width = views[0].shape[0], len(origins[0]), sum(map(len, origins))
    parts = [slice(split), slice(split, None)]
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
    return Covariances(means, [scatter[part, part] for part in parts], scatter[parts[0], parts[1]])
