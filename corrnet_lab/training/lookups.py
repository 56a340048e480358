"""Reading rows out of a table of word vectors, with a gradient that is quick and repeats exactly on a CPU.

There, torch's own gradient sorts the words first, and the compiler's adds to the table in whichever order its
threads arrive. SciPy's sparse product is several times as fast as either.
"""

from typing import Any

import torch
from scipy import sparse
from torch import Tensor
from torch.nn import functional

# As an operator of its own, the product stays one call inside a compiled step.
SPREAD = "corrnet_lab::spread"
torch.library.define(SPREAD, "(Tensor gradient, Tensor words, Tensor starts, Tensor weights, int n_words) -> Tensor")


def bag_sums(table: Tensor, words: Tensor, starts: Tensor, weights: Tensor | None = None) -> Tensor:
    """Row i sums the vectors of words[starts[i] : starts[i + 1]]. The `weights` of the words get no gradient."""
    return (_BagSums.apply if table.is_cpu else _sums)(table, words, starts, weights)


def row_sums(table: Tensor, words: Tensor, weights: Tensor | None = None) -> Tensor:
    """The same for bags of one length, which lie along the last axis."""
    starts = torch.arange(0, words.numel() + 1, words.shape[-1], device=words.device)
    sums = bag_sums(table, words.flatten(), starts, None if weights is None else weights.flatten().to(table.dtype))
    return sums.unflatten(0, words.shape[:-1])


def look_up(table: Tensor, words: Tensor) -> Tensor:
    return row_sums(table, words[..., None])


def _sums(table: Tensor, words: Tensor, starts: Tensor, weights: Tensor | None) -> Tensor:
    return functional.embedding_bag(words, table, starts, mode="sum", per_sample_weights=weights)[:-1]


class _BagSums(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, table: Tensor, words: Tensor, starts: Tensor, weights: Tensor | None) -> Tensor:
        context.save_for_backward(words, starts, table.new_ones(len(words)) if weights is None else weights)
        context.n_words = len(table)
        return _sums(table.detach(), words, starts, weights)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None, None]:
        return torch.ops.corrnet_lab.spread(gradient, *context.saved_tensors, context.n_words), None, None, None


@torch.library.impl(SPREAD, "cpu")
def _spread(gradient: Tensor, words: Tensor, starts: Tensor, weights: Tensor, n_words: int) -> Tensor:
    bags = sparse.csc_array((weights.numpy(), words.numpy(), starts.numpy()), (n_words, len(gradient)))
    return torch.from_numpy(bags @ gradient.numpy())


@torch.library.register_fake(SPREAD)
def _spread_shape(gradient: Tensor, words: Tensor, starts: Tensor, weights: Tensor, n_words: int) -> Tensor:
    return gradient.new_empty(n_words, gradient.shape[1])
