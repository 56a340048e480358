from collections.abc import Sequence
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from corrnet_lab import checks
from corrnet_lab.declaring import setting
from corrnet_lab.models.deep_cca.towers import CanonicalTowerModel, Towers
from corrnet_lab.training.layers import Centre


class RunningCovariance(nn.Module):
    """It starts at the first batch's covariance. Only the current batch's share has a gradient."""

    def __init__(self, shape: tuple[int, int], memory: float) -> None:
        super().__init__()
        self.memory, self.kept = nn.Buffer(torch.tensor(memory)), nn.Buffer(torch.zeros(()))
        self.value = nn.Buffer(torch.zeros(shape))

    def forward(self, first: Tensor, second: Tensor) -> Tensor:
        kept = self.kept.clone()
        value = kept * self.value + (1 - kept) * (first.T @ second) / (len(first) - 1)
        self.value.copy_(value.detach())
        self.kept.copy_(self.memory)
        return value


class OrthogonalTowers(Towers):
    last = Centre

    def __init__(self, widths: Sequence[int], recipe: dict[str, Any]) -> None:
        super().__init__(widths, recipe)
        size = recipe["sizes"][-1]
        self.within: Any = nn.ModuleList(RunningCovariance((size, size), recipe["memory"]) for _ in range(2))
        self.reg = nn.Buffer(torch.tensor(recipe["reg"]))

    def residuals(self, outputs: list[Tensor], batch: Any) -> list[tuple[Tensor, Tensor]]:
        """For both views, what is to be correlated, and its covariance."""
        return [
            (output, running(output.detach(), output.detach()))
            for running, output in zip(self.within, outputs, strict=False)
        ]

    def objective(self, outputs: list[Tensor], batch: Any) -> Tensor:
        residuals = self.residuals(outputs, batch)
        targets = [residual.detach() @ self._inverse_root(covariance.detach()) for residual, covariance in residuals]
        errors = [
            (residual - target).square().sum() for (residual, _), target in zip(residuals, targets[::-1], strict=True)
        ]
        return (errors[0] + errors[1]) / len(outputs[0])

    def _inverse_root(self, covariance: Tensor) -> Tensor:
        """The symmetric one: any other would turn the target from step to step."""
        variances, axes = torch.linalg.eigh(covariance.double())
        return ((axes * torch.rsqrt(variances.clamp(min=0) + self.reg)) @ axes.T).to(covariance.dtype)


class NOI(CanonicalTowerModel):
    """Deep CCA by nonlinear orthogonal iterations (Wang, Arora, Livescu and Srebro 2015), for small batches.

    Each network regresses on the other's output, whitened by a running covariance. The codes are the outputs
    themselves, which at the optimum are the canonical variates times their correlations, up to a shared rotation.
    Unlike Rotman et al.'s (2018), the covariances are not scaled by the number of rows, so targets have variance 1.
    """

    network: ClassVar[type[Towers]] = OrthogonalTowers
    aligns_outputs = True

    memory: float = setting(
        0.9,
        "The paper's rho: the share of the running covariance that survives a step.",
        checks.decay(),
        search=(0.0, 0.99),
    )
