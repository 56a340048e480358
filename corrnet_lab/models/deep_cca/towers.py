"""What the models with one network for each view share."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from corrnet_lab import checks
from corrnet_lab.checks import AUTO
from corrnet_lab.models import scaling
from corrnet_lab.models.base import Encoder, FitInput, settings
from corrnet_lab.models.neural import NeuralModel
from corrnet_lab.models.projection import CanonicalProjection
from corrnet_lab.numerics.blocks import Matrix, map_rows
from corrnet_lab.numerics.canonical import solve_cca
from corrnet_lab.training.layers import HIDDEN_ACTIVATIONS, MLP, MLP_WORK, UPDATE_WORK, Normalize
from corrnet_lab.training.network import Batch, Network, n_weights
from corrnet_lab.training.step import LBFGS

LEARNING_RATES = {"sgd": 0.01, "rmsprop": 0.001, "adam": 0.001, "adagrad": 0.01, LBFGS: 1.0}


class Towers(Network):
    """A subclass gives the `objective` of the towers' outputs."""

    last: ClassVar[type[Normalize]] = Normalize

    def __init__(self, widths: Sequence[int], recipe: dict[str, Any]) -> None:
        super().__init__()
        # A DCCA that was saved before this setting existed has ReLU.
        self.activation = recipe.get("activation", "relu")
        towers = (MLP([width, *recipe["sizes"]], self.activation, self.last) for width in widths)
        self.towers: Any = nn.ModuleList(towers)
        self.weight_decay = nn.Buffer(torch.tensor(recipe["weight_decay"]))

    def initialize(self, generator: torch.Generator) -> None:
        for module in self.modules():
            if isinstance(module, MLP):
                module.initialize(generator)

    def work_per_row(self, batch_size: int) -> float:
        return n_weights(self) * (MLP_WORK + UPDATE_WORK / batch_size)

    def encode(self, rows: Tensor, view: int) -> Tensor:
        return self.towers[view](rows)

    def loss(self, batch: Batch) -> Tensor:
        outputs = [tower(rows) for tower, rows in zip(self.towers, batch, strict=False)]
        squares = sum(weight.square().sum() for weight in self.towers.parameters())
        return self.weight_decay / 2 * squares + self.objective(outputs, batch)

    def objective(self, outputs: list[Tensor], batch: Any) -> Tensor:
        raise NotImplementedError


@settings
class TowerModel(NeuralModel):
    """Each view has its own network, whose hidden layers are batch-normalised.

    Outside training, every layer uses means and variances of the training rows, so a row's code does not depend
    on the rows beside it.

    Args:
        hidden: The widths of each network's hidden layers.
        epochs: "auto" is 20, or enough for 200 updates.
        activation: "relu", "tanh" or "sigmoid".
        weight_decay: Half this, times the sum of the encoders' squared weights, joins the loss.

    The "auto" optimiser is Adam at 0.001. The remaining settings are those of `NeuralModel`.
    """

    network: ClassVar[type[Towers]]

    n_components: int = 50
    hidden: Sequence[int] = (512, 512)
    epochs: int | str = AUTO
    batch_size: int | str = 256
    _: KW_ONLY
    activation: str = "relu"
    weight_decay: float = 1e-5

    def check_params(self) -> None:
        super().check_params()
        checks.widths("hidden", self.hidden)
        checks.one_of("activation", self.activation, *HIDDEN_ACTIVATIONS)
        checks.non_negative("weight_decay", self.weight_decay)

    def _recipe(self, kinds: list[str]) -> dict[str, Any]:
        optimizer = self._chosen("optimizer", self._auto_optimizer())
        return {
            "sizes": [*map(int, self.hidden), int(self.n_components)],
            "activation": self.activation,
            "weight_decay": float(self.weight_decay),
            "optimizer": optimizer,
            "learning_rate": float(self._chosen("learning_rate", LEARNING_RATES[optimizer])),
            "standardize": [kind not in scaling.FILLS_UNIT for kind in kinds],
        }

    def _auto_optimizer(self) -> str:
        return "adam"

    def _auto_epochs(self, n_batches: int) -> int:
        return 20 if self._chosen("optimizer", self._auto_optimizer()) == LBFGS else max(20, math.ceil(200 / n_batches))

    def _build(self) -> list[Network]:
        return [self.network(self.n_features_per_view_, self.recipe_)]


@settings
class CanonicalTowerModel(TowerModel, CanonicalProjection):
    """After training, a linear CCA is fitted on the outputs for all training rows.

    Args:
        reg: The ridge on the outputs' covariances.
    """

    _: KW_ONLY
    reg: float = 1e-4

    def check_params(self) -> None:
        super().check_params()
        CanonicalProjection.check_params(self)
        checks.positive("reg", self.reg)

    def _recipe(self, kinds: list[str]) -> dict[str, Any]:
        return super()._recipe(kinds) | {"reg": float(self.reg)}

    def _fit(self, data: FitInput) -> None:
        super()._fit(data)
        self._fit_projection([self._outputs(matrix, view) for view, matrix in enumerate(data.views)])

    def _fit_projection(self, outputs: list[Matrix]) -> None:
        self._keep(solve_cca(outputs, self.reg), self.n_components)

    def _outputs(self, matrix: Matrix, view: int) -> Matrix:
        return map_rows(self._network_encoder(view), matrix)

    def _encoder(self, view: int) -> Encoder:
        outputs = self._network_encoder(view)
        if self.aligns_outputs and self.weighting == AUTO:
            return outputs
        return lambda rows: self._project(outputs(rows), view).astype(np.float32)
