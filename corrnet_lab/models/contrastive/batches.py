"""CorrNetPlus's batches: masked, and with partners that may be a walk away."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from scipy import sparse
from sklearn.utils.extmath import randomized_svd
from torch import Tensor
from torch.nn import functional

from corrnet_lab.numerics.blocks import Matrix, row_blocks
from corrnet_lab.training.batches import Pool, RowSource
from corrnet_lab.training.network import Batch

N_NEIGHBOURS, NEIGHBOUR_DIMENSIONS = 10, 50


class Bags:
    """Binary rows that stay sparse even as a batch."""

    def __init__(self, matrix: Matrix, device: torch.device) -> None:
        self.matrix, self.count, self.device = sparse.csr_array(matrix), matrix.shape[0], device

    def take(self, index: Tensor) -> Tensor:
        rows = self.matrix[index.cpu().numpy()]
        return _bags(torch.from_numpy(np.array(rows.nonzero(), np.int64)).to(self.device), rows.shape)


class NoisyPool(Pool):
    """Each view after the first gives the row that `walk` random steps among `neighbours` lead to."""

    def __init__(
        self, views: Sequence[RowSource | None], batch_size: int, masking: float, walk: int, neighbours: np.ndarray
    ) -> None:
        super().__init__(views, batch_size)
        self.masking, self.walk, self.neighbours = masking, walk, neighbours
        self.copies = 2 if None in views else 1

    def first_batch(self) -> Batch:
        return self.take(torch.arange(self.batch_size, device=self.device).repeat(self.copies))

    def shuffled(self, random: np.random.Generator) -> Iterator[Batch]:
        order = random.permutation(self.n_rows)[: self.n_batches * self.batch_size].reshape(self.n_batches, -1)
        for rows in np.tile(order, self.copies):
            yield [
                None if source is None else self._masked(source.take(self._walked(rows, view, random)), random)
                for view, source in enumerate(self.views)
            ]

    def _walked(self, rows: np.ndarray, view: int, random: np.random.Generator) -> Tensor:
        for _ in range(self.walk if view else 0):
            rows = self.neighbours[rows, random.integers(self.neighbours.shape[1], size=len(rows))]
        return torch.from_numpy(rows).to(self.device)

    def _masked(self, rows: Tensor, random: np.random.Generator) -> Tensor:
        if not self.masking:
            return rows
        shape = rows.indices().shape[1:] if rows.is_sparse else rows.shape
        kept = torch.from_numpy(random.random(shape, np.float32) >= self.masking).to(self.device)
        return _bags(rows.indices()[:, kept], rows.shape) if rows.is_sparse else rows * kept


def nearest_rows(views: Sequence[Matrix]) -> np.ndarray:
    """For each item, the others with the largest cosine in the leading directions of all views together."""
    joint = sparse.hstack(list(map(sparse.csr_array, views))) if any(map(sparse.issparse, views)) else np.hstack(views)
    left, values, _ = randomized_svd(joint.astype(np.float32), NEIGHBOUR_DIMENSIONS, random_state=0)
    points = functional.normalize(torch.from_numpy((left - left.mean(axis=0)) * values))
    count = min(N_NEIGHBOURS, len(points) - 1)
    blocks = (
        (points[rows] @ points.T).topk(count + 1).indices[:, 1:] for rows in row_blocks(len(points), len(points), 500)
    )
    return torch.cat(list(blocks)).numpy()


def _bags(places: Tensor, shape: Sequence[int]) -> Tensor:
    ones = torch.ones(places.shape[1], device=places.device)
    return torch.sparse_coo_tensor(places, ones, tuple(shape), check_invariants=False, is_coalesced=True)
