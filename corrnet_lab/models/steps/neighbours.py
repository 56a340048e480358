"""Which training items are alike."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from corrnet_lab.models import scaling
from corrnet_lab.models.sizes import size_of
from corrnet_lab.numerics.blocks import Matrix, map_rows, row_blocks

N_NEIGHBOURS, DIMENSIONS = 10, 50


def nearest_rows(views: Sequence[Matrix], moments: Sequence[scaling.Moments | None]) -> np.ndarray:
    """For each item, the others with the largest cosine in the leading directions of all views together.

    A direction's length is the root of its singular value, so that the first few do not decide alone.
    """
    import torch  # a model that takes no walk must not wait for it

    views = list(map(_scaled, views, moments))
    joint = sparse.hstack(list(map(sparse.csr_array, views))) if any(map(sparse.issparse, views)) else np.hstack(views)
    left, values, _ = randomized_svd(joint.astype(np.float32), DIMENSIONS, random_state=0)
    points = torch.nn.functional.normalize(torch.from_numpy((left - left.mean(axis=0)) * np.sqrt(values)))
    count = min(N_NEIGHBOURS, len(points) - 1)
    blocks = (
        (points[rows] @ points.T).topk(count + 1).indices[:, 1:] for rows in row_blocks(len(points), len(points), 100)
    )
    return torch.cat(list(blocks)).numpy()


def walked(rows: np.ndarray, neighbours: np.ndarray, n_steps: int, random: np.random.Generator) -> np.ndarray:
    for _ in range(n_steps):
        rows = neighbours[rows, random.integers(neighbours.shape[1], size=len(rows))]
    return rows


def _scaled(matrix: Matrix, moments: scaling.Moments | None) -> Matrix:
    if moments and size_of(matrix).stays_sparse:  # its mean then takes up one of the directions
        return scaling.standardize_sparse(matrix, scaling.keeping_zeros(matrix, moments))
    return map_rows(partial(scaling.standardize, moments=moments), matrix) if moments else matrix
