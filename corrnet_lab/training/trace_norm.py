"""Deep CCA's objective, with its gradient in closed form."""

from typing import Any

import torch
from torch import Tensor


def total_correlation(first: Tensor, second: Tensor, ridge: Tensor) -> Tensor:
    """The sum of the regularised canonical correlations between two batches of outputs."""
    return _TraceNorm.apply(first, second, ridge)


class _TraceNorm(torch.autograd.Function):
    """Differentiating through the decompositions would give NaN wherever two eigenvalues meet."""

    @staticmethod
    def forward(context: Any, first: Tensor, second: Tensor, ridge: Tensor) -> Tensor:
        f, g = (
            (outputs - outputs.mean(0)) / (len(outputs) - 1) ** 0.5 for outputs in (first.double(), second.double())
        )
        white_f, white_g = _whitener(f, ridge), _whitener(g, ridge)
        left, values, right = torch.linalg.svd(white_f.T @ (f.T @ g) @ white_g, full_matrices=False)
        w, v = white_f @ left, white_g @ right.T
        variates_f, variates_g = f @ w, g @ v
        scale = (len(first) - 1) ** -0.5
        context.save_for_backward(
            (scale * (variates_g - variates_f * values) @ w.T).to(first.dtype),
            (scale * (variates_f - variates_g * values) @ v.T).to(second.dtype),
        )
        return values.sum().to(first.dtype)

    @staticmethod
    def backward(context: Any, upstream: Tensor) -> tuple[Tensor, Tensor, None]:
        first, second = context.saved_tensors
        return upstream * first, upstream * second, None


def _whitener(centred: Tensor, ridge: Tensor) -> Tensor:
    variances, axes = torch.linalg.eigh(centred.T @ centred)
    return axes * torch.rsqrt(variances.clamp(min=0) + ridge)
