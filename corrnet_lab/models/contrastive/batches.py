"""CorrNetPlus's batches, which are masked."""

from typing import Any

import numpy as np
from torch import Tensor

from corrnet_lab.models.contrastive.bags import Bags
from corrnet_lab.models.contrastive.network import Masked
from corrnet_lab.models.steps.pool import SteppedPool


class MaskedPool(SteppedPool):
    def __init__(self, *arguments: Any, masking: float, keeps_whole: bool = False) -> None:
        super().__init__(*arguments)
        self.masking, self.copies = masking, 2 if None in self.views else 1
        self.keeps_whole = keeps_whole
        for source in self.views[1:]:
            if self.walk and isinstance(source, Bags):  # walks gather at hubs, which may be the long bags
                source.expect(self._chances_after_a_walk())

    def _chances_after_a_walk(self) -> np.ndarray:
        chances: np.ndarray = np.ones(self.n_rows)
        for _ in range(self.walk):
            chances = np.bincount(self.neighbours.ravel(), chances.repeat(self.neighbours.shape[1]), self.n_rows)
            chances = chances / chances.sum()
        return chances

    def _rows(self, view: int, index: Tensor, moves: Tensor, random: np.random.Generator) -> Any:
        if isinstance(source := self.present[view], Bags):
            return source.masked(index, self.masking, random)
        rows = super()._rows(view, index, moves, random)
        if not self.masking:
            return rows
        masked = rows * self._on_device(random.random(rows.shape, np.float32) >= self.masking)
        return Masked(masked, rows) if self.keeps_whole else masked
