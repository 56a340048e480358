from collections.abc import Sequence
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from corrnet_lab.checks import AUTO
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.base import FitInput
from corrnet_lab.models.deep_cca.towers import CanonicalTowerModel, Towers
from corrnet_lab.models.neural import FULL_BATCH
from corrnet_lab.training.step import LBFGS
from corrnet_lab.training.trace_norm import total_correlation


class TraceNormTowers(Towers):
    def __init__(self, widths: Sequence[int], recipe: dict[str, Any]) -> None:
        super().__init__(widths, recipe)
        self.reg = nn.Buffer(torch.tensor(recipe["reg"]))

    def objective(self, outputs: list[Tensor], batch: Any) -> Tensor:
        return -total_correlation(outputs[0], outputs[1], self.reg)


class DCCA(CanonicalTowerModel):
    """Deep CCA (Andrew et al. 2013), by large minibatches (Wang et al. 2015) or on the full batch.

    One network per view maximises the sum of the canonical correlations between their outputs: the
    trace norm of Cff^-1/2 Cfg Cgg^-1/2. The outputs are not aligned unit by unit, so a linear CCA,
    fitted on all training rows, follows. In place of the 2013 paper's pretraining and cube-root
    units, the networks have ReLU and batch normalisation.

    Keep `batch_size` at 10 * n_components or more: a batch's estimate is biased. With "full", optimizer="auto" is
    L-BFGS, 20 iterations an epoch, and memory grows with the rows.
    """

    network: ClassVar[type[Towers]] = TraceNormTowers

    batch_size: int | str = setting(750)
    learning_rate: float | str = setting(AUTO, search=(1e-4, 0.2))
    optimizer: str = setting(AUTO, valid=[AUTO, "sgd", "rmsprop", "adam", "adagrad", LBFGS])

    def check_params(self) -> None:
        super().check_params()
        if self.batch_size == FULL_BATCH:
            return
        if self.optimizer == LBFGS:
            raise CorrNetLabError(f"optimizer='lbfgs' needs batch_size='full', not {self.batch_size}.")
        if int(self.batch_size) <= self.n_components + 1:
            raise CorrNetLabError(
                f"With batch_size={self.batch_size} and n_components={self.n_components}, any data looks "
                f"perfectly correlated. Use batch_size={10 * self.n_components} or more."
            )

    def _fit(self, data: FitInput) -> None:
        if data.validation and (n_rows := data.validation.views[0].shape[0]) <= self.n_components + 1:
            raise CorrNetLabError(
                f"With {n_rows} validation rows and n_components={self.n_components}, any epoch looks perfectly "
                "correlated. Give more rows."
            )
        super()._fit(data)

    def _auto_optimizer(self) -> str:
        return LBFGS if self.batch_size == FULL_BATCH else "adam"
