"""Loss terms that networks share."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import wrap_torch_function

# Keeps the gradient finite for a unit that is constant over the batch.
CORRELATION_EPSILON = 1e-8


def correlation_sum(first: Tensor, second: Tensor) -> Tensor:
    """The sum over units of Pearson's correlation across the batch."""
    first, second = first - first.mean(0), second - second.mean(0)
    spread = (first * first).sum(0) * (second * second).sum(0)
    return ((first * second).sum(0) / torch.sqrt(spread + CORRELATION_EPSILON)).sum()


def distance_ratio(first: Tensor, second: Tensor) -> Tensor:
    """The mean over rows of their squared distance, as a share of their squared lengths."""
    lengths = (first.square() + second.square()).sum(1)
    return ((first - second).square().sum(1) / (lengths + CORRELATION_EPSILON)).mean()


def reconstruction_error(outputs: Tensor, target: Tensor, sigmoid: bool, cross_entropy: bool) -> Tensor:
    """The error of a decoder's pre-activation `outputs`, summed over columns and averaged over rows.

    `outputs` may stack several reconstructions of `target`; their errors add up.
    """
    if cross_entropy:
        return _CrossEntropy.apply(outputs, target) / len(target)
    difference = (torch.sigmoid(outputs) if sigmoid else outputs) - target
    return difference.square().sum() / (2 * len(target))


def linear_squared_error(inputs: Tensor, matrix: Tensor, bias: Tensor, target: Tensor) -> Tensor:
    """The sum of (linear(inputs, matrix, bias) - target)^2, multiplied out so that the outputs are never formed.

    The target then meets only a linear layer, which can skip its zeros. It suits an error that is not tiny beside it.
    """
    inputs, matrix = functional.pad(inputs, (0, 1), value=1.0), torch.cat([matrix, bias[:, None]], dim=1)
    outputs_squared = (_Gram.apply(inputs) * _Gram.apply(matrix)).sum()
    return (
        outputs_squared
        - 2 * (inputs * functional.linear(target, matrix.T)).sum()
        + torch.linalg.vector_norm(target) ** 2
    )


class _Gram(torch.autograd.Function):
    """M'M, with one product for its gradient where autograd takes two."""

    @staticmethod
    def forward(context: Any, matrix: Tensor) -> Tensor:
        context.save_for_backward(matrix)
        return matrix.T @ matrix

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> Tensor:
        return context.saved_tensors[0] @ (gradient + gradient.T)


@wrap_torch_function(lambda values: [values])
def log_from_half_to_one(values: Tensor) -> Tensor:
    """It has a name of its own so that a compiled step can put a series in its place."""
    return values.log()


class _CrossEntropy(torch.autograd.Function):
    """Summed binary cross-entropy of logits, with one exponential for both its value and its gradient.

    Over a vocabulary this is the costliest pass of a step, and torch's own forms take five times as long.
    """

    @staticmethod
    def forward(context: Any, logits: Tensor, target: Tensor) -> Tensor:
        probability = torch.sigmoid(logits)
        context.save_for_backward(probability - target)
        # softplus(z) = relu(z) - log(sigmoid(|z|)), whose logarithm never meets a value below a half.
        return (
            logits.relu() - logits * target - log_from_half_to_one(torch.maximum(probability, 1 - probability))
        ).sum()

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return gradient * context.saved_tensors[0], None
