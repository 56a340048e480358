"""Update rules as plain tensor arithmetic, so that they compile into one graph with the gradient.

torch.optim cannot serve: its RMSprop adds epsilon outside the root, unlike the CorrNet authors', and it
keeps the rate and the step count in Python.
"""

import torch
from torch import Tensor, nn

EPSILON = 1e-8


class Rule(nn.Module):
    """The running state of one parameter. Calling it with a gradient gives the direction to descend."""

    def __init__(self, parameter: Tensor) -> None:
        super().__init__()


class SGD(Rule):
    def forward(self, gradient: Tensor) -> Tensor:
        return gradient


class RMSProp(Rule):
    DECAY = 0.9

    def __init__(self, parameter: Tensor) -> None:
        super().__init__(parameter)
        self.square = nn.Buffer(torch.zeros_like(parameter))

    def forward(self, gradient: Tensor) -> Tensor:
        self.square.lerp_(gradient * gradient, 1 - self.DECAY)
        return gradient * torch.rsqrt(self.square + EPSILON)


class AdaGrad(Rule):
    def __init__(self, parameter: Tensor) -> None:
        super().__init__(parameter)
        self.square = nn.Buffer(torch.zeros_like(parameter))

    def forward(self, gradient: Tensor) -> Tensor:
        self.square.add_(gradient * gradient)
        return gradient * torch.rsqrt(self.square + EPSILON)


class Adam(Rule):
    MEAN_DECAY, SQUARE_DECAY = 0.9, 0.999

    def __init__(self, parameter: Tensor) -> None:
        super().__init__(parameter)
        self.mean = nn.Buffer(torch.zeros_like(parameter))
        self.square = nn.Buffer(torch.zeros_like(parameter))
        # The same running averages, of the constant 1: the bias corrections, without a power per step.
        self.mean_share = nn.Buffer(parameter.new_zeros(()))
        self.square_share = nn.Buffer(parameter.new_zeros(()))

    def forward(self, gradient: Tensor) -> Tensor:
        """In place where it can be: uncompiled, each new tensor costs more than its arithmetic."""
        one = gradient.new_ones(())
        self.mean.lerp_(gradient, 1 - self.MEAN_DECAY)
        self.square.mul_(self.SQUARE_DECAY).addcmul_(gradient, gradient, value=1 - self.SQUARE_DECAY)
        mean_share = self.mean_share.lerp_(one, 1 - self.MEAN_DECAY)
        root = self.square_share.lerp_(one, 1 - self.SQUARE_DECAY).sqrt()
        return self.square.sqrt().add_(EPSILON * root).reciprocal_().mul_(self.mean).mul_(root / mean_share)


OPTIMIZERS: dict[str, type[Rule]] = {"sgd": SGD, "rmsprop": RMSProp, "adam": Adam, "adagrad": AdaGrad}
