"""Batches of images that may be shifted, with partners that may be a walk away."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from corrnet_lab.models.steps.neighbours import walked
from corrnet_lab.models.steps.shifts import MOVES
from corrnet_lab.training.batches import Pool, RowSource
from corrnet_lab.training.hardware import sent
from corrnet_lab.training.network import Batch


class SteppedPool(Pool):
    """Each view after the first gives the row that `walk` random steps among `neighbours` lead to.

    `shifts` are the `shifted_columns` of the views that are present, if those form an image.
    """

    # How often each row is in its batch.
    copies = 1

    def __init__(
        self,
        views: Sequence[RowSource | None],
        batch_size: int,
        walk: int,
        neighbours: np.ndarray,
        shifts: Sequence[np.ndarray] = (),
    ) -> None:
        super().__init__(views, batch_size)
        self.walk, self.neighbours = walk, neighbours
        self.present = {view: source for view, source in enumerate(views) if source is not None}
        self.shifts = {view: self._on_device(columns) for view, columns in zip(self.present, shifts, strict=False)}

    def first_batch(self) -> Batch:
        return next(self.shuffled(np.random.default_rng(0)))

    def shuffled(self, random: np.random.Generator) -> Iterator[Batch]:
        order = random.permutation(self.n_rows)[: self.n_batches * self.batch_size].reshape(self.n_batches, -1)
        for rows in np.tile(order, self.copies):
            moves = self._on_device(random.integers(len(MOVES), size=len(rows)))
            yield [
                self._rows(view, self._partners(rows, view, random), moves, random) if view in self.present else None
                for view in range(len(self.views))
            ]

    def _partners(self, rows: np.ndarray, view: int, random: np.random.Generator) -> Tensor:
        return torch.from_numpy(walked(rows, self.neighbours, self.walk if view else 0, random))

    def _rows(self, view: int, index: Tensor, moves: Tensor, random: np.random.Generator) -> Any:
        if not self.shifts:
            return self.present[view].take(index)
        images = torch.cat([each.take(index) for each in self.present.values()], dim=1)
        return images.gather(1, self.shifts[view].index_select(0, moves))

    def _on_device(self, array: np.ndarray) -> Tensor:
        return sent(torch.from_numpy(array), self.device)
