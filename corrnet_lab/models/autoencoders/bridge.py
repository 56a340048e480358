from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import torch

from corrnet_lab import checks
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.autoencoders.corrnet import CorrNet
from corrnet_lab.models.base import FitInput
from corrnet_lab.numerics.blocks import Matrix
from corrnet_lab.training.batches import Pool


class BridgeCorrNet(CorrNet):
    """CorrNet for any number of views that meet only through one of them (Rajendran et al. 2016).

    Each view has its own encoder and decoder, and all share the hidden layer. A batch pairs one view with the
    pivot and has CorrNet's loss, so two other views are never compared.

    The other views need not describe the same items. If they do not, the pivot holds the partners of the first
    view's rows, then those of the second's, and so on.
    """

    cli_name = "bridge_corrnet"
    n_fit_views = None
    learns_from_images = True

    pivot: int = setting(-1, "The index of the bridging view. -1 is the last.", checks.integer(-1))

    def _check_rows(self, views: Any, matrices: list[Matrix]) -> None:
        if self.pivot >= len(views):
            raise CorrNetLabError(f"pivot={self.pivot} is not among the {len(views)} views, which count from 0.")
        counts = [matrix.shape[0] for matrix in matrices]
        if len(views) == 2 or min(counts) < 2 or 2 * counts[self.pivot] != sum(counts):
            super()._check_rows(views, matrices)

    def _pairs(self) -> list[Sequence[int]]:
        if not hasattr(self, "recipe_"):
            return [(0, -1)]  # however many there are, the first view is only ever x, and the last y
        pivot = self.recipe_["pivot"]
        return [sorted((view, pivot)) for view in range(self.n_views) if view != pivot]

    def _recipe(self, kinds: list[str]) -> dict[str, Any]:
        return super()._recipe(kinds) | {"pivot": int(self.pivot) % len(kinds)}

    def _batch_width(self) -> int:
        return max(sum(self.n_features_per_view_[view] for view in pair) for pair in self._pairs())

    def _pools(self, data: FitInput, device: torch.device) -> list[Pool]:
        pivot = self.recipe_["pivot"]
        partners, others = data.views[pivot], [view for view in range(self.n_views) if view != pivot]
        counts = [data.views[view].shape[0] for view in others]
        pools = []
        for view, count, end in zip(others, counts, accumulate(counts), strict=True):
            pivot_rows = partners if partners.shape[0] == count else partners[end - count : end]
            pools.append(self._pool({view: data.views[view], pivot: pivot_rows}, device))
        return pools + self._unpaired_pools(data, device)
