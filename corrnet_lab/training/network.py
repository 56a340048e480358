"""What a neural model gives the loop."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

# One entry per view, which may also be a tuple of tensors. An unpaired batch has None for all views but one.
type Batch = Sequence[Tensor | None]


class Network(nn.Module, ABC):
    """Encoders and a loss, in plain float32 torch.

    The loop may trace `loss` once and replay it, so it must not branch on a tensor's values. A number
    that users sweep belongs in a buffer: a Python float would be compiled in, anew for each value.
    """

    # The names of any weights that take plain gradient steps, whatever the optimiser.
    plain_sgd: ClassVar[tuple[str, ...]] = ()
    # False for a loss whose shapes depend on the batch's values. It then never compiles.
    traceable: bool = True
    # Whether it runs a user's code, which is first tried for what a replay would get wrong.
    foreign: bool = False
    # For each view, whether it is mostly zeros as the network gets it.
    thin: Sequence[bool] = ()
    # Whether the learning rate falls in a straight line to 0 over the fit.
    anneals: ClassVar[bool] = False
    # Each update also takes this share of a weight, times the learning rate (Loshchilov and Hutter's decoupled decay).
    shrinkage: float = 0.0
    # A longer gradient is shortened to this length.
    max_gradient_norm: ClassVar[float | None] = None
    # The floats that a step holds at once for each entry of its batch, and for each pair of its rows.
    column_floats: float = 1
    pair_floats: ClassVar[float] = 0

    @abstractmethod
    def initialize(self, generator: torch.Generator) -> None:
        """Draw the starting weights from `generator`, leaving torch's global one alone."""

    @abstractmethod
    def encode(self, rows: Tensor, view: int) -> Tensor: ...

    @abstractmethod
    def loss(self, batch: Batch) -> Tensor: ...

    def losses(self, batch: Batch) -> Iterator[Tensor]:
        """One loss for each update on this batch. Each is asked for after the previous update."""
        yield self.loss(batch)

    def pass_through(self, batch: Batch) -> None:
        """Run every layer on `batch`, for the sake of what they store."""
        self.loss(batch)

    def work_per_row(self, batch_size: int) -> float:
        """How much of a row's work compiling can save, counted in weights of a shallow autoencoder."""
        return n_weights(self)

    def counters(self) -> list[dict[str, Any]]:
        """The plain numbers that its modules hold, which only uncompiled code can change."""
        return list(map(numbers_in, self.modules()))

    def inherit(self, earlier: Any) -> None:
        """Take over what the previous stage has learnt. Only a network of a later stage needs this."""
        raise NotImplementedError


def numbers_in(holder: object) -> dict[str, Any]:
    return {name: value for name, value in vars(holder).items() if isinstance(value, int | float)}


def n_weights(module: nn.Module) -> int:
    return sum(weight.numel() for weight in module.parameters())


def tensors_in(batch: Batch) -> list[Tensor]:
    return [
        tensor for entry in batch if entry is not None for tensor in (entry if isinstance(entry, tuple) else [entry])
    ]


def arrays_of(module: nn.Module) -> dict[str, np.ndarray]:
    return {name: tensor.cpu().numpy() for name, tensor in module.state_dict().items()}


def load_arrays(module: nn.Module, arrays: dict[str, np.ndarray]) -> None:
    module.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
