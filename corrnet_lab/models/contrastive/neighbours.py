"""Which training items are alike."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy import sparse
from sklearn.utils.extmath import randomized_svd
from torch.nn import functional

from corrnet_lab.numerics.blocks import Matrix, row_blocks

N_NEIGHBOURS, DIMENSIONS = 10, 50


def nearest_rows(views: Sequence[Matrix]) -> np.ndarray:
    """For each item, the others with the largest cosine in the leading directions of all views together.

    A direction's length is the root of its singular value, so that the first few do not decide alone.
    """
    joint = sparse.hstack(list(map(sparse.csr_array, views))) if any(map(sparse.issparse, views)) else np.hstack(views)
    left, values, _ = randomized_svd(joint.astype(np.float32), DIMENSIONS, random_state=0)
    points = functional.normalize(torch.from_numpy((left - left.mean(axis=0)) * np.sqrt(values)))
    count = min(N_NEIGHBOURS, len(points) - 1)
    blocks = (
        (points[rows] @ points.T).topk(count + 1).indices[:, 1:] for rows in row_blocks(len(points), len(points), 100)
    )
    return torch.cat(list(blocks)).numpy()
