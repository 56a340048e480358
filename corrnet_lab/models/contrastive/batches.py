"""CorrNetPlus's batches: masked, shifted, and with partners that may be a walk away."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
import torch
from torch import Tensor

from corrnet_lab.models.contrastive.bags import Bags
from corrnet_lab.training.batches import Pool, RowSource
from corrnet_lab.training.hardware import sent
from corrnet_lab.training.network import Batch

# Down and right. Half of the images stay as they are.
MOVES = [(0, 0)] * 7 + list(product((-1, 0, 1), repeat=2))


def shifted_columns(widths: Sequence[int], height: int) -> list[Tensor]:
    """For each view and each of `MOVES`, where its pixels come from among the columns of all views.

    The views are strips of one image, each stored row by row. Its edge pixels are repeated.
    """
    strips = [strip.view(height, -1) for strip in torch.arange(sum(widths)).split(list(widths))]
    image = torch.cat(strips, dim=1)
    rows, columns = map(torch.arange, image.shape)
    moved = torch.stack(
        [
            image[(rows - down).clamp(0, height - 1)][:, (columns - right).clamp(0, len(columns) - 1)]
            for down, right in MOVES
        ]
    )
    return [strip.flatten(1) for strip in moved.split([strip.shape[1] for strip in strips], dim=2)]


class NoisyPool(Pool):
    """Each view after the first gives the row that `walk` random steps among `neighbours` lead to.

    `shifts` are the `shifted_columns` of the views that are present, if those form an image.
    """

    def __init__(
        self,
        views: Sequence[RowSource | None],
        batch_size: int,
        masking: float,
        walk: int,
        neighbours: np.ndarray,
        shifts: Sequence[Tensor] = (),
    ) -> None:
        super().__init__(views, batch_size)
        self.masking, self.walk, self.neighbours = masking, walk, neighbours
        self.present = {view: source for view, source in enumerate(views) if source is not None}
        self.shifts = {view: columns.to(self.device) for view, columns in zip(self.present, shifts, strict=False)}
        self.copies = 2 if None in views else 1
        for source in views[1:]:
            if walk and isinstance(source, Bags):  # walks gather at hubs, which may be the long bags
                source.expect(self._chances_after_a_walk())

    def _chances_after_a_walk(self) -> np.ndarray:
        chances: np.ndarray = np.ones(self.n_rows)
        for _ in range(self.walk):
            chances = np.bincount(self.neighbours.ravel(), chances.repeat(self.neighbours.shape[1]), self.n_rows)
            chances = chances / chances.sum()
        return chances

    def first_batch(self) -> Batch:
        return next(self.shuffled(np.random.default_rng(0)))

    def shuffled(self, random: np.random.Generator) -> Iterator[Batch]:
        order = random.permutation(self.n_rows)[: self.n_batches * self.batch_size].reshape(self.n_batches, -1)
        for rows in np.tile(order, self.copies):
            moves = self._on_device(random.integers(len(MOVES), size=len(rows)))
            yield [
                self._noisy(view, self._walked(rows, view, random), moves, random) if view in self.present else None
                for view in range(len(self.views))
            ]

    def _walked(self, rows: np.ndarray, view: int, random: np.random.Generator) -> Tensor:
        for _ in range(self.walk if view else 0):
            rows = self.neighbours[rows, random.integers(self.neighbours.shape[1], size=len(rows))]
        return torch.from_numpy(rows)

    def _noisy(self, view: int, index: Tensor, moves: Tensor, random: np.random.Generator) -> Any:
        if isinstance(source := self.present[view], Bags):
            return source.masked(index, self.masking, random)
        if self.shifts:
            images = torch.cat([each.take(index) for each in self.present.values()], dim=1)
            rows = images.gather(1, self.shifts[view].index_select(0, moves))
        else:
            rows = source.take(index)
        return rows * self._on_device(random.random(rows.shape, np.float32) >= self.masking) if self.masking else rows

    def _on_device(self, array: np.ndarray) -> Tensor:
        return sent(torch.from_numpy(array), self.device)
