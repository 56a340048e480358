"""Shuffled minibatches of paired and unpaired rows."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from corrnet_lab.numerics.blocks import Matrix, block_rows, dense, is_mapped, map_rows
from corrnet_lab.training.hardware import sent
from corrnet_lab.training.network import Batch


def sparse_tensor(matrix: sparse.csr_array, device: torch.device) -> Tensor:
    entries = matrix.tocoo()
    places, values = torch.tensor(np.array(entries.coords, np.int64)), entries.data.astype(np.float32)
    return torch.sparse_coo_tensor(places, values, matrix.shape, device=device, check_invariants=False)


class RowSource(Protocol):
    count: int
    device: torch.device

    def take(self, index: Tensor) -> Tensor:
        """The rows on the device. `index` is on the host, so that no source waits for a GPU to read it."""


class Rows:
    """One view's rows, scaled to float32. Sparse and memory-mapped ones are read a batch at a time."""

    def __init__(self, matrix: Matrix, scale: Callable[[np.ndarray], np.ndarray] | None, device: torch.device) -> None:
        self.count, self.device = matrix.shape[0], device
        self.scale = scale and (lambda rows: np.require(scale(rows), np.float32, ["C", "W"]))
        self.source: Tensor | Matrix = matrix
        if isinstance(matrix, np.ndarray) and not is_mapped(matrix):
            self.source = torch.from_numpy(self._prepared(matrix)).to(device)

    def take(self, index: Tensor) -> Tensor:
        if isinstance(self.source, Tensor):
            return self.source.index_select(0, sent(index, self.device))
        return sent(torch.from_numpy(self._prepared(self.source[index.numpy()])), self.device)

    def _prepared(self, rows: Matrix) -> np.ndarray:
        """With no float64 copy of all of them."""
        if self.scale:
            return map_rows(self.scale, rows) if rows.shape[0] > block_rows(rows.shape[1]) else self.scale(dense(rows))
        return (
            np.require(rows, np.float32, ["C", "W"]) if isinstance(rows, np.ndarray) else dense(rows.astype(np.float32))
        )


class Pool:
    """Rows that have the same views: the paired ones, or the unpaired ones of one view.

    All its batches have one size. Each epoch leaves out the rows that do not fill a last batch, other
    rows each time: a tiny batch has meaningless correlations, and would need a graph of its own.
    """

    def __init__(self, views: Sequence[RowSource | None], batch_size: int) -> None:
        self.views = views
        present = next(rows for rows in views if rows is not None)
        self.n_rows, self.device = present.count, present.device
        self.batch_size = min(batch_size, self.n_rows)
        self.n_batches = self.n_rows // self.batch_size

    def take(self, index: Tensor) -> Batch:
        return [None if rows is None else rows.take(index) for rows in self.views]

    def first_batch(self) -> Batch:
        return self.take(torch.arange(self.batch_size))

    def shuffled(self, random: np.random.Generator) -> Iterator[Batch]:
        order = random.permutation(self.n_rows)[: self.n_batches * self.batch_size]
        return map(self.take, torch.from_numpy(order).view(self.n_batches, -1))


def interleave(pools: Sequence[Pool], random: np.random.Generator) -> Iterator[tuple[int, Batch]]:
    """One epoch: the batches of all pools in random order, each with the index of its pool."""
    streams = [pool.shuffled(random) for pool in pools]
    turns = random.permutation(np.repeat(np.arange(len(pools)), [pool.n_batches for pool in pools]))
    return ((turn, next(streams[turn])) for turn in turns.tolist())
