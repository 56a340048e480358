"""Faster linear layers, put in while a step is traced so that no model has to mention them."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from corrnet_lab.training import losses, series

EXACT_SERIES: dict[Callable, Callable] = {losses.log_from_half_to_one: series.log_from_half_to_one}
ALL_SERIES = EXACT_SERIES | {torch.sigmoid: series.sigmoid}


class FastProducts(TorchFunctionMode):
    """Multiplies in `dtype` inside `functional.linear`. Weights, activations and losses stay in float32.

    A CPU also takes the series that are as exact as that type.
    """

    def __init__(self, dtype: torch.dtype) -> None:
        super().__init__()
        self.dtype, self.series = dtype, ALL_SERIES if dtype == torch.bfloat16 else EXACT_SERIES

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        if func in self.series and args[0].is_cpu:
            return self.series[func](*args)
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
