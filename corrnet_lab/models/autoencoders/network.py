"""CorrNet's layers and its loss terms (Chandar et al. 2016, sections 2 and 5.6)."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from corrnet_lab.training.losses import correlation_sum, reconstruction_error
from corrnet_lab.training.network import Batch, Network

X, Y = 0, 1
CORRELATION_TERM = "L4"
# Each reconstruction term: the views that its code is computed from, and the views that it rebuilds.
RECONSTRUCTION_TERMS = {
    "L1": ((X, Y), (X, Y)),
    "L2": ((X,), (X, Y)),
    "L3": ((Y,), (X, Y)),
    "L5": ((X,), (Y,)),
    "L6": ((Y,), (X,)),
    "L7": ((X,), (X,)),
    "L8": ((Y,), (Y,)),
}
TERMS = sorted([*RECONSTRUCTION_TERMS, CORRELATION_TERM])
# Above this, copying two views side by side costs more than a second call.
SHARED_PRODUCT_COLUMNS = 2048
# What a step holds for each entry that it rebuilds.
RECONSTRUCTION_FLOATS = 3.7
ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "sigmoid": torch.sigmoid,
    "tanh": torch.tanh,
    "identity": lambda value: value,
}


def trained_roles(terms: Sequence[str], corr_weight: float) -> tuple[set[int], set[int]]:
    """Of X and Y, those that the terms encode, and those that they decode."""
    jobs = [RECONSTRUCTION_TERMS[term] for term in terms if term != CORRELATION_TERM]
    correlated = {X, Y} if CORRELATION_TERM in terms and corr_weight else set()
    return correlated.union(*(sources for sources, _ in jobs)), {role for _, targets in jobs for role in targets}


def side_by_side(tensors: list[Tensor]) -> Tensor:
    return torch.cat(tensors, dim=-1) if len(tensors) > 1 else tensors[0]


class ViewLayers(nn.Module):
    """For each view, the matrix into a layer of `size` units, and the decoder that leads back."""

    def __init__(self, widths: Sequence[int], size: int, tied: bool) -> None:
        super().__init__()
        self.encoders = nn.ParameterList(torch.zeros(size, width) for width in widths)
        # Stored like the encoders, a row per hidden unit. Tied decoders are the encoders.
        self.decoders = nn.ParameterList(torch.zeros(size, width) for width in widths if not tied)
        self.output_biases = nn.ParameterList(torch.zeros(width) for width in widths)

    def decode(self, codes: Tensor, *views: int) -> Tensor:
        """The outputs of `views`, side by side and before their activation."""
        matrix = side_by_side([(self.decoders or self.encoders)[view] for view in views])
        return functional.linear(codes, matrix.T, side_by_side([self.output_biases[view] for view in views]))


class CorrNetNetwork(ViewLayers, Network):
    """h = f(W x + V y + b), with 0 for an absent view, and one decoder for each view."""

    def __init__(self, widths: Sequence[int], recipe: dict[str, Any]) -> None:
        super().__init__(widths, recipe["n_components"], recipe["tied"])
        self.recipe, self.activation = recipe, ACTIVATIONS[recipe["activation"]]
        self.hidden_bias = nn.Parameter(torch.zeros(recipe["n_components"]))
        self.corr_weight = nn.Buffer(torch.tensor(recipe["corr_weight"]))
        n_rebuilt = sum(len(RECONSTRUCTION_TERMS[term][1]) for term in recipe["terms"] if term != CORRELATION_TERM)
        self.column_floats = 1 + RECONSTRUCTION_FLOATS * n_rebuilt / 2

    def initialize(self, generator: torch.Generator) -> None:
        for matrices in (self.encoders, self.decoders):
            for matrix, gain in zip(matrices, self.recipe["init_gain"], strict=False):
                bound = gain * math.sqrt(6 / sum(matrix.shape))
                nn.init.uniform_(matrix, -bound, bound, generator)

    def project(self, rows: Tensor, view: int) -> Tensor:
        """What one view adds to the input of the shared layer."""
        return functional.linear(rows, self.encoders[view])

    def encode(self, rows: Tensor, view: int) -> Tensor:
        return self._code([self.project(rows, view)])

    def reconstruct(self, batch: Batch, view: int) -> Tensor:
        """One view, rebuilt from the code of all views in `batch`."""
        code = self._code([self.project(rows, source) for source, rows in enumerate(batch) if rows is not None])
        outputs = self.decode(code, view)
        return outputs if self.recipe["standardize"][view] else torch.sigmoid(outputs)

    def loss(self, batch: Batch) -> Tensor:
        return self.objective(batch, self.terms_for(batch))

    def terms_for(self, batch: Batch) -> Sequence[str]:
        """A lone view is autoencoded (section 2.3)."""
        return ["L7"] if sum(rows is not None for rows in batch) == 1 else self.recipe["terms"]

    def objective(self, batch: Any, terms: Sequence[str]) -> Tensor:
        """The sum of `terms`. Each projection and each code is computed once, and only if it is needed."""
        present = [view for view, rows in enumerate(batch) if rows is not None]
        playing = {X: present[0], Y: present[-1]}  # a batch has two views, or one
        projection = cache(lambda role: self.project(batch[playing[role]], playing[role]))
        code = cache(lambda *sources: self._code([projection(role) for role in sources]))
        jobs = [RECONSTRUCTION_TERMS[term] for term in terms if term != CORRELATION_TERM]
        # Narrow views that are rebuilt from the same codes and graded alike share one product.
        groups = defaultdict(list)
        for role, view in playing.items():
            if stack := tuple(sources for sources, targets in jobs if role in targets):
                alone = view if batch[view].shape[1] > SHARED_PRODUCT_COLUMNS else None
                grading = not self.recipe["standardize"][view], self.recipe["cross_entropy"][view]
                groups[stack, grading, alone].append(view)
        parts = []
        for (stack, (sigmoid, cross_entropy), _), views in groups.items():
            outputs = self.decode(torch.stack([code(*sources) for sources in stack]), *views)
            target = side_by_side([batch[view] for view in views])
            parts.append(reconstruction_error(outputs, target, sigmoid, cross_entropy))
        if CORRELATION_TERM in terms:
            units = projection if self.recipe["correlate"] == "before" else code
            parts.append(-self.corr_weight * correlation_sum(units(X), units(Y)))
        return sum(parts[1:], parts[0])

    def _code(self, projections: list[Tensor]) -> Tensor:
        return self.activation(sum(projections, self.hidden_bias))
