import math
from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from corrnet_lab import checks
from corrnet_lab.checks import AUTO
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models import scaling
from corrnet_lab.models.base import Encoder, FitInput, settings
from corrnet_lab.models.neural import FULL_BATCH, NeuralModel
from corrnet_lab.models.projection import CanonicalProjection
from corrnet_lab.numerics.blocks import map_rows
from corrnet_lab.numerics.canonical import solve_cca
from corrnet_lab.training.layers import MLP
from corrnet_lab.training.network import Batch, Network
from corrnet_lab.training.optimizers import OPTIMIZERS
from corrnet_lab.training.step import LBFGS
from corrnet_lab.training.trace_norm import total_correlation

LEARNING_RATES = {"sgd": 0.01, "rmsprop": 0.001, "adam": 0.001, LBFGS: 1.0}


@settings
class DCCA(CanonicalProjection, NeuralModel):
    """Deep CCA (Andrew et al. 2013), by large minibatches (Wang et al. 2015) or on the full batch.

    One network per view maximises the sum of the canonical correlations between their outputs: the
    trace norm of Cff^-1/2 Cfg Cgg^-1/2. The outputs are not aligned unit by unit, so a linear CCA,
    fitted on all training rows, follows. In place of the 2013 paper's pretraining and cube-root
    units, the networks have ReLU and batch normalisation.

    Args:
        hidden: The widths of each network's hidden layers.
        epochs: "auto" is 20, or enough for 200 updates.
        batch_size: Keep it at 10 * n_components or more: a batch's estimate is biased. With "full",
            optimizer="auto" is L-BFGS, 20 iterations an epoch, and memory grows with the rows.
        reg: The ridge on the outputs' covariances, whose diagonal is 1.
        weight_decay: Half this, times the sum of the squared weights, joins the loss.

    The remaining settings are those of `NeuralModel`.
    """

    optimizers = (*OPTIMIZERS, LBFGS)

    n_components: int = 50
    hidden: Sequence[int] = (512, 512)
    epochs: int | str = AUTO
    batch_size: int | str = 750
    _: KW_ONLY
    reg: float = 1e-4
    weight_decay: float = 1e-5

    def check_params(self) -> None:
        super().check_params()
        checks.widths("hidden", self.hidden)
        checks.positive("reg", self.reg)
        checks.non_negative("weight_decay", self.weight_decay)
        if self.batch_size == FULL_BATCH:
            return
        if self.optimizer == LBFGS:
            raise CorrNetLabError(f"optimizer='lbfgs' needs batch_size='full', not {self.batch_size}.")
        if int(self.batch_size) <= self.n_components + 1:
            raise CorrNetLabError(
                f"With batch_size={self.batch_size} and n_components={self.n_components}, any data looks "
                f"perfectly correlated. Use batch_size={10 * self.n_components} or more."
            )

    def _recipe(self, kinds: list[str]) -> dict[str, Any]:
        optimizer = self._chosen("optimizer", LBFGS if self.batch_size == FULL_BATCH else "adam")
        return {
            "sizes": [*map(int, self.hidden), int(self.n_components)],
            "reg": float(self.reg),
            "weight_decay": float(self.weight_decay),
            "optimizer": optimizer,
            "learning_rate": float(self._chosen("learning_rate", LEARNING_RATES[optimizer])),
            "standardize": [kind not in scaling.FILLS_UNIT for kind in kinds],
        }

    def _auto_epochs(self, n_batches: int) -> int:
        return 20 if self.recipe_["optimizer"] == LBFGS else max(20, math.ceil(200 / n_batches))

    def _build(self) -> list[Network]:
        return [_Towers(self.n_features_per_view_, self.recipe_)]

    def _fit(self, data: FitInput) -> None:
        super()._fit(data)
        outputs = [map_rows(self._network_encoder(view), matrix) for view, matrix in enumerate(data.views)]
        self._keep(solve_cca(outputs, self.reg), self.n_components)

    def _encoder(self, view: int) -> Encoder:
        outputs = self._network_encoder(view)
        return lambda rows: self._project(outputs(rows), view).astype(np.float32)


class _Towers(Network):
    def __init__(self, widths: Sequence[int], recipe: dict[str, Any]) -> None:
        super().__init__()
        self.towers: Any = nn.ModuleList(MLP([width, *recipe["sizes"]]) for width in widths)
        self.reg = nn.Buffer(torch.tensor(recipe["reg"]))
        self.weight_decay = nn.Buffer(torch.tensor(recipe["weight_decay"]))

    def initialize(self, generator: torch.Generator) -> None:
        for tower in self.towers:
            tower.initialize(generator)

    def encode(self, rows: Tensor, view: int) -> Tensor:
        return self.towers[view](rows)

    def loss(self, batch: Batch) -> Tensor:
        first, second = (tower(rows) for tower, rows in zip(self.towers, batch, strict=True))
        squares = sum(weight.square().sum() for weight in self.parameters())
        return self.weight_decay / 2 * squares - total_correlation(first, second, self.reg)
