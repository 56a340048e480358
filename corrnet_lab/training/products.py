"""Faster linear layers, put in while a step is traced so that no model has to mention them."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from corrnet_lab.training import losses, series

SERIES: dict[Callable, Callable] = {
    torch.sigmoid: series.sigmoid,
    losses.log_from_half_to_one: series.log_from_half_to_one,
}


class FastProducts(TorchFunctionMode):
    """Multiplies in `dtype` inside `functional.linear`. Weights, activations and losses stay in float32.

    Beside bfloat16 products, a CPU also takes the `SERIES`.
    """

    def __init__(self, dtype: torch.dtype) -> None:
        super().__init__()
        self.dtype = dtype

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        if self.dtype == torch.bfloat16 and func in SERIES and args[0].is_cpu:
            return SERIES[func](*args)
        return (self._linear if func is functional.linear else func)(*args, **(kwargs or {}))

    def _linear(self, input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
        matrix = weight.T.to(self.dtype)
        if bias is not None and matrix.shape[1] > matrix.shape[0]:
            # As one more row of the matrix, the bias gets its gradient from a product that runs anyway.
            # That saves a pass over the wide output, and lets the compiler fuse the passes that remain.
            matrix = torch.cat([matrix, bias[None].to(self.dtype)])
            input, bias = functional.pad(input, (0, 1), value=1.0), None
        output = (input.to(self.dtype) @ matrix).to(input.dtype)
        return output if bias is None else output + bias
