"""What the models with one network for each view share."""

import math
from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from corrnet_lab import checks
from corrnet_lab.declaring import setting
from corrnet_lab.models import scaling
from corrnet_lab.models.base import Encoder, FitInput
from corrnet_lab.models.encoders import WithEncoders
from corrnet_lab.models.projection import CanonicalProjection
from corrnet_lab.numerics.blocks import Matrix, map_rows
from corrnet_lab.numerics.canonical import solve_cca
from corrnet_lab.training.layers import MLP, MLP_WORK, UPDATE_WORK, Normalize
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


class TowerModel(WithEncoders):
    """Each view has its own network, whose hidden layers are batch-normalised.

    Outside training, every layer uses means and variances of the training rows, so a row's code does not depend
    on the rows beside it.

    "auto" is Adam at 0.001 for 20 epochs, or for enough to give 200 updates.
    """

    positional = ("n_components", "hidden", "epochs", "batch_size")

    hidden: Sequence[int] = setting((512, 512), "The widths of each network's hidden layers.", checks.widths())
    activation: str = setting(
        "relu", "That of the hidden layers.", ["relu", "tanh", "sigmoid"], search=["relu", "tanh"]
    )
    weight_decay: float = setting(
        1e-5,
        "Half this, times the sum of the encoders' squared weights, joins the loss.",
        checks.number(0),
        search=(1e-6, 1e-2),
    )

    @property
    @abstractmethod
    def network(self) -> Callable[[Sequence[int], dict[str, Any]], Towers]:
        """The class of its network."""

    def _recipe(self, kinds: list[str]) -> dict[str, Any]:
        recipe = super()._recipe(kinds) | self._descent(self._auto_optimizer(), LEARNING_RATES)
        scaled = [kind not in scaling.FILLS_UNIT for kind in kinds]
        return recipe | {"sizes": [*recipe["hidden"], recipe["n_components"]], "standardize": scaled}

    def _auto_optimizer(self) -> str:
        return "adam"

    def _auto_epochs(self, n_batches: int) -> int:
        return 20 if self._chosen("optimizer", self._auto_optimizer()) == LBFGS else max(20, math.ceil(200 / n_batches))

    def _build(self) -> list[Network]:
        network = self.network(self.n_features_per_view_, self.recipe_)
        for view in range(len(network.towers)) if self._replaces_encoders else ():
            network.towers[view] = nn.Sequential(self._replacement(view), network.last(self.n_components))
        network.foreign |= bool(self.encoder)
        return [network]


class CanonicalTowerModel(TowerModel, CanonicalProjection):
    """After training, a linear CCA is fitted on the outputs for all training rows."""

    reg: float = setting(1e-4, "The ridge on the outputs' covariances.", checks.positive())

    def _fit(self, data: FitInput) -> None:
        super()._fit(data)
        self._fit_projection([self._outputs(matrix, view) for view, matrix in enumerate(data.views)])

    def _fit_projection(self, outputs: list[Matrix]) -> None:
        self._keep(solve_cca(outputs, self.reg), self.n_components)

    def _outputs(self, matrix: Matrix, view: int) -> Matrix:
        return map_rows(self._network_encoder(view), matrix)

    def _encoder(self, view: int) -> Encoder:
        outputs = self._network_encoder(view)
        if not self._projects:
            return outputs
        return lambda rows: self._project(outputs(rows), view).astype(np.float32)

    def _torch_layers(self, view: int) -> list[Any]:
        return super()._torch_layers(view) + self._projection_layers(view)
