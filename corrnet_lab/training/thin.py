"""A first layer that skips the zeros of a thin view, such as bags of words, so that no model has to mention them.

A batch stays dense, and so keeps its shape for a compiled step and its use as a decoder's target.
"""

from collections.abc import Callable, Collection, Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from corrnet_lab.numerics.blocks import MAX_SPARSE_SHARE, Matrix
from corrnet_lab.training.lookups import bag_sums

# Below these, finding the entries takes as long as multiplying the zeros.
MIN_COLUMNS, MIN_UNITS = 1000, 100

torch.library.define("corrnet_lab::thin_product", "(Tensor rows, Tensor table) -> Tensor")
torch.library.define("corrnet_lab::thin_gradient", "(Tensor rows, Tensor gradient) -> Tensor")


def is_thin(view: Matrix) -> bool:
    n_rows, n_columns = view.shape
    if isinstance(view, np.ndarray) or n_columns < MIN_COLUMNS:
        return False
    return bool(view.nnz <= MAX_SPARSE_SHARE * n_rows * n_columns)


def store_by_column(network: nn.Module, widths: Collection[int]) -> None:
    """Lay out the matrices that read views of these widths as word tables, which a step would otherwise turn anew."""
    for weight in network.parameters():
        if weight.is_cpu and weight.ndim == 2 and len(weight) >= MIN_UNITS and weight.shape[1] in widths:
            weight.data = weight.T.contiguous().T


def skipping_zeros(batch: Iterable[Any], thin: Iterable[bool]) -> AbstractContextManager:
    """Inside, a linear layer on one of the `thin` views of `batch` costs what that view's entries do."""
    marked = [rows for rows, wanted in zip(batch, thin, strict=False) if wanted and isinstance(rows, Tensor)]
    return _ThinProducts(marked) if marked and marked[0].is_cpu else nullcontext()


class _ThinProducts(TorchFunctionMode):
    def __init__(self, marked: list[Tensor]) -> None:
        super().__init__()
        self.marked = marked

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        return (self._linear if func is functional.linear else func)(*args, **(kwargs or {}))

    def _linear(self, input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
        if len(weight) < MIN_UNITS or not any(input is rows for rows in self.marked):
            return functional.linear(input, weight, bias)
        output = _ThinProduct.apply(input, weight.T.contiguous())
        return output if bias is None else output + bias


class _ThinProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, table: Tensor) -> Tensor:
        context.save_for_backward(rows)
        return torch.ops.corrnet_lab.thin_product(rows, table)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[None, Tensor]:
        return None, torch.ops.corrnet_lab.thin_gradient(*context.saved_tensors, gradient)


def _entries(rows: Tensor) -> list[Tensor]:
    """Their columns, where each row's start, and their values."""
    values, width = rows.numpy().ravel(), rows.shape[1]
    places = np.flatnonzero(values != 0)
    starts = np.searchsorted(places, np.arange(len(rows) + 1) * width)
    return list(map(torch.from_numpy, (places % width, starts, values[places])))


@torch.library.impl("corrnet_lab::thin_product", "cpu")
def _product(rows: Tensor, table: Tensor) -> Tensor:
    return bag_sums(table.detach(), *_entries(rows))


@torch.library.impl("corrnet_lab::thin_gradient", "cpu")
def _gradient(rows: Tensor, gradient: Tensor) -> Tensor:
    return torch.ops.corrnet_lab.spread(gradient, *_entries(rows), rows.shape[1])


torch.library.register_fake("corrnet_lab::thin_product", lambda rows, table: rows.new_empty(len(rows), table.shape[1]))
torch.library.register_fake(
    "corrnet_lab::thin_gradient", lambda rows, gradient: rows.new_empty(rows.shape[1], gradient.shape[1])
)
