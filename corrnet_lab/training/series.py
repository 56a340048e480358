"""Short series for the sigmoid and the logarithm.

The compiler inlines them. Its own versions are library calls, which take a third of a step on bags of words.
"""

from typing import Any

import torch
from torch import Tensor

# A sigmoid is within 1e-9 of 0 or 1 beyond this.
SATURATED = 21.0


class _Sigmoid(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor) -> Tensor:
        """exp(x) is the 64th power of exp(x / 64), for which five terms of Taylor's series are enough."""
        small = inputs.clamp(-SATURATED, SATURATED) * (-1 / 64)
        power = 1 + small * (1 + small * (1 / 2 + small * (1 / 6 + small * (1 / 24))))
        context.save_for_backward(outputs := 1 / (1 + (power**8) ** 8))  # small powers compile to squarings
        return outputs

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> Tensor:
        (outputs,) = context.saved_tensors
        return gradient * outputs * (1 - outputs)


def sigmoid(inputs: Tensor) -> Tensor:
    """As exact as a bfloat16 product needs."""
    return _Sigmoid.apply(inputs)


def log_from_half_to_one(inputs: Tensor) -> Tensor:
    """log(x) = 2 atanh(u), with u = (x - 1) / (x + 1). Seven terms are as exact as float32."""
    ratio = (inputs - 1) / (inputs + 1)
    square = ratio * ratio
    total: Tensor | float = 2 / 13
    for power in range(11, 0, -2):
        total = total * square + 2 / power
    return ratio * total
