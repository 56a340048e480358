from collections.abc import Iterator, Sequence
from typing import Any

from torch import Tensor

from corrnet_lab.models.autoencoders.base import SharedCodeAutoencoder
from corrnet_lab.models.autoencoders.network import RECONSTRUCTION_FLOATS, CorrNetNetwork
from corrnet_lab.training.network import Batch, Network


class MAE(SharedCodeAutoencoder):
    """Multimodal autoencoder (Ngiam et al. 2011), as Chandar et al. (2016) describe it in section 4.

    It has CorrNet's layers and no correlation term. Each batch gives three updates, one for each error:
    both views rebuilt from x, then from y, then from both. Unlike Ngiam's, it is not pretrained.
    """

    def _recipe(self, kinds: list[str]) -> dict[str, Any]:
        return super()._recipe(kinds) | {"terms": ["L2", "L3", "L1"], "corr_weight": 0.0}

    def _build(self) -> list[Network]:
        return [_OneTermAtATime(self.n_features_per_view_, self.recipe_)]


class _OneTermAtATime(CorrNetNetwork):
    def __init__(self, widths: Sequence[int], recipe: dict[str, Any]) -> None:
        super().__init__(widths, recipe)
        self.column_floats = 1 + RECONSTRUCTION_FLOATS

    def losses(self, batch: Batch) -> Iterator[Tensor]:
        return (self.objective(batch, [term]) for term in self.terms_for(batch))
