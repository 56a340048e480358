from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from corrnet_lab import checks
from corrnet_lab.declaring import setting
from corrnet_lab.models.deep_cca.towers import CanonicalTowerModel, Towers


class Decorrelation(nn.Module):
    """The sum of the absolute off-diagonal entries of a running covariance. Only the batch's share has a gradient."""

    def __init__(self, size: int, memory: float) -> None:
        super().__init__()
        self.memory = nn.Buffer(torch.tensor(memory))
        self.total, self.count = nn.Buffer(torch.zeros(size, size)), nn.Buffer(torch.zeros(()))

    def forward(self, centred: Tensor) -> Tensor:
        total = self.memory * self.total + centred.T @ centred / (len(centred) - 1)
        count = self.memory * self.count + 1
        self.total.copy_(total.detach())
        self.count.copy_(count)
        return 2 * total.triu(1).abs().sum() / count


class _SoftTowers(Towers):
    def __init__(self, widths: Sequence[int], recipe: dict[str, Any]) -> None:
        super().__init__(widths, recipe)
        self.penalties = nn.ModuleList(Decorrelation(recipe["sizes"][-1], recipe["memory"]) for _ in widths)
        self.decorrelation_weight = nn.Buffer(torch.tensor(recipe["decorrelation_weight"]))

    def objective(self, outputs: list[Tensor], batch: Any) -> Tensor:
        distance = (outputs[0] - outputs[1]).square().sum() / (2 * len(outputs[0]))
        penalty = sum(penalty(output) for penalty, output in zip(self.penalties, outputs, strict=True))
        return distance + self.decorrelation_weight * penalty


class SDL(CanonicalTowerModel):
    """Deep CCA with a stochastic decorrelation loss, or Soft CCA (Chang, Xiang and Hospedales 2018).

    With outputs F and G of unit variance, it minimises |F - G|^2 / 2b + decorrelation_weight * (SDL(F) + SDL(G)),
    where SDL sums the absolute off-diagonal entries of a running covariance. The codes are the outputs themselves.
    """

    network = _SoftTowers
    aligns_outputs = True

    decorrelation_weight: float = setting(
        0.1, "Too little lets every unit copy one feature.", checks.number(0), search=(1e-3, 10.0)
    )
    memory: float = setting(
        0.9,
        "The paper's alpha: the share of the running covariance that survives a step.",
        checks.decay(),
        search=(0.0, 0.99),
    )
