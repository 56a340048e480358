from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from corrnet_lab import checks
from corrnet_lab.declaring import setting
from corrnet_lab.models.autoencoders.corrnet import CorrNet
from corrnet_lab.models.autoencoders.network import CorrNetNetwork, ViewLayers, side_by_side
from corrnet_lab.training.network import Network, n_weights

AUTO_LEARNING_RATE = 0.003
# Wide layers spend more of a step in their products, on which compiling saves less. See `work_per_row`.
WIDE_WORK = 0.25


class DeepCorrNet(CorrNet):
    """CorrNet with further layers, stacked as in section 3 of Chandar et al. (2016).

    A shallow CorrNet with `hidden[0]` units is trained. Each view then gets its own copy of that layer,
    a new shared layer goes on top, and the whole network is trained again, down to the inputs. This
    repeats up to `n_components` units, with `epochs` for each stage. The paper gives no lambda for the
    wide stages: here it is `corr_weight * n_components / width`, so that the term keeps its size.
    """

    cli_name = "deep_corrnet"
    has_word_vectors = False

    hidden: Sequence[int] = setting((500,), "The widths of the layers below the shared one.", checks.widths())

    def _recipe(self, kinds: list[str]) -> dict[str, Any]:
        return super()._recipe(kinds) | {"learning_rate": float(self._chosen("learning_rate", AUTO_LEARNING_RATE))}

    def _build(self) -> list[Network]:
        sizes = [*self.recipe_["hidden"], self.recipe_["n_components"]]
        return [_Stack(self.n_features_per_view_, sizes[: depth + 1], self.recipe_) for depth in range(len(sizes))]


class _Stack(CorrNetNetwork):
    """A shared layer of `sizes[-1]` units, over one private layer per view for each earlier size."""

    def __init__(self, widths: Sequence[int], sizes: list[int], recipe: dict[str, Any]) -> None:
        inputs = [widths, *([size] * len(widths) for size in sizes)]
        weight = recipe["corr_weight"] * recipe["n_components"] / sizes[-1]
        super().__init__(inputs[-2], recipe | {"n_components": sizes[-1], "corr_weight": weight})
        self.below: Any = nn.ModuleList(_PrivateLayers(inputs[i], size, recipe) for i, size in enumerate(sizes[:-1]))

    def inherit(self, earlier: Any) -> None:
        self.below[:-1].load_state_dict(earlier.below.state_dict())
        self.below[-1].load_state_dict(earlier.state_dict(), strict=False)
        with torch.no_grad():
            self.below[-1].hidden_biases.copy_(earlier.hidden_bias)

    def work_per_row(self, batch_size: int) -> float:
        return WIDE_WORK * n_weights(self)

    def project(self, rows: Tensor, view: int) -> Tensor:
        for layers in self.below:
            rows = self.activation(functional.linear(rows, layers.encoders[view], layers.hidden_biases[view]))
        return super().project(rows, view)

    def decode(self, codes: Tensor, *views: int) -> Tensor:
        return side_by_side([self._decode_down(codes, view) for view in views])

    def _decode_down(self, codes: Tensor, view: int) -> Tensor:
        outputs = super().decode(codes, view)
        for layers in reversed(self.below):
            outputs = layers.decode(self.activation(outputs), view)
        return outputs


class _PrivateLayers(ViewLayers):
    """A former shared layer, now with a bias for each view."""

    def __init__(self, widths: Sequence[int], size: int, recipe: dict[str, Any]) -> None:
        super().__init__(widths, size, recipe["tied"])
        self.hidden_biases = nn.Parameter(torch.zeros(len(widths), size))
