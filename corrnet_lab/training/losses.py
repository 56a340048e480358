"""Loss terms that networks share."""

import torch
from torch import Tensor
from torch.nn import functional

# Keeps the gradient finite for a unit that is constant over the batch.
CORRELATION_EPSILON = 1e-8


def correlation_sum(first: Tensor, second: Tensor) -> Tensor:
    """The sum over units of Pearson's correlation across the batch."""
    first, second = first - first.mean(0), second - second.mean(0)
    spread = (first * first).sum(0) * (second * second).sum(0)
    return ((first * second).sum(0) / torch.sqrt(spread + CORRELATION_EPSILON)).sum()


def reconstruction_error(outputs: Tensor, target: Tensor, sigmoid: bool, cross_entropy: bool) -> Tensor:
    """The error of a decoder's pre-activation `outputs`, summed over columns and averaged over rows.

    `outputs` may stack several reconstructions of `target`; their errors add up.
    """
    if cross_entropy:
        return (functional.softplus(outputs) - outputs * target).sum() / len(target)
    difference = (torch.sigmoid(outputs) if sigmoid else outputs) - target
    return difference.square().sum() / (2 * len(target))
