from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from corrnet_lab.declaring import setting
from corrnet_lab.models.deep_cca.noi import NOI, OrthogonalTowers, RunningCovariance
from corrnet_lab.models.sizes import Size
from corrnet_lab.numerics.blocks import Matrix
from corrnet_lab.numerics.canonical import explained_shares


class PartialTowers(OrthogonalTowers):
    """The third view has a tower only in variant B."""

    def __init__(self, widths: Sequence[int], recipe: dict[str, Any]) -> None:
        learnt = recipe["variant"] == "B"
        super().__init__(widths if learnt else widths[:2], recipe)
        size, memory = recipe["sizes"][-1], recipe["memory"]
        width = size if learnt else widths[2]
        self.condition = RunningCovariance((width, width), memory)
        self.across: Any = nn.ModuleList(RunningCovariance((width, size), memory) for _ in range(2))

    def residuals(self, outputs: list[Tensor], batch: Any) -> list[tuple[Tensor, Tensor]]:
        given = outputs[2] if len(outputs) == 3 else batch[2] - batch[2].mean(0)
        covariance = self.condition(given.detach(), given.detach()).double()
        # As in the authors' code, this inverse is a constant, and the batch's share of `across` is not.
        inverse = torch.linalg.inv(covariance + self.reg * torch.eye(len(covariance), device=given.device))
        residuals = []
        for running, (output, within) in zip(self.across, super().residuals(outputs, batch), strict=True):
            across = running(given, output).double()
            slopes = inverse @ across
            residuals.append((output - given @ slopes.to(output.dtype), within - (across.T @ slopes).to(output.dtype)))
        return residuals


class DPCCA(NOI):
    """Deep partial CCA (Rotman, Vulic and Reichart 2018): `NOI` on what a third view leaves unexplained.

    `fit` takes [X, Y, Z]. The outputs F and G are regressed on H, and each residual is drawn towards the other,
    whitened. As in the paper, the codes are F and G themselves, unless a `weighting` adds a linear partial CCA.
    `transform` needs no Z.

    It departs from the authors' code in three ways. The two losses are added, so that H's network takes one step.
    Inputs are scaled, and layers centred, by the training rows and not by whichever batch is being encoded.
    Covariances have unit scale, as in `NOI`.

    Attributes:
        explained_by_condition_: For X and Y, the share of the output's variance that H explains on the training
            rows. Near 0, the model is in effect `NOI`.
    """

    network = PartialTowers
    n_fit_views = 3
    n_encoded = 2
    removes_condition = True

    variant: str = setting("B", 'In "A", H is the third view. In "B" it is the output of a third network.', ["A", "B"])

    def _memory(self, sizes: list[Size]) -> float:
        """Variant A inverts the third view's covariance."""
        return super()._memory(sizes) + (self.variant == "A") * 8 * 6 * sizes[2].n_columns ** 2

    def _outputs(self, matrix: Matrix, view: int) -> Matrix:
        return matrix if view == 2 and self.variant == "A" else super()._outputs(matrix, view)

    def _fit_projection(self, outputs: list[Matrix]) -> None:
        super()._fit_projection(outputs)
        self.explained_by_condition_ = explained_shares(outputs, self.reg)
