"""CorrNetPlus's encoders and its loss."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from corrnet_lab.training.layers import MLP, Normalize
from corrnet_lab.training.network import Batch, Network
from corrnet_lab.training.trace_norm import total_correlation

RIDGE = 1e-4


def contrastive_loss(first: Tensor, second: Tensor, temperature: Tensor) -> Tensor:
    """The cross-entropy of picking each row's partner by cosine, in both directions."""
    first, second = functional.normalize(first) / temperature, functional.normalize(second)
    # No cosine is above 1, so one exponential serves both directions without overflow.
    weights = torch.exp(functional.linear(first, second) - 1 / temperature)
    true = (first * second).sum(1) - 1 / temperature
    return (weights.sum(0).log() + weights.sum(1).log() - 2 * true).mean()


class ViewEncoder(nn.Module):
    """A projection and, if there are hidden layers, a linear path beside a deep one."""

    def __init__(self, width: int, sizes: Sequence[int]) -> None:
        super().__init__()
        self.projection = nn.Parameter(torch.zeros(width, sizes[0]))  # a row for each column, as a bag needs
        if len(sizes) > 1:
            self.first, self.last = Normalize(sizes[0]), Normalize(sizes[-1])
            self.linear, self.deep = (MLP(own, "relu", nn.Identity) for own in ([sizes[0], sizes[-1]], sizes))

    def forward(self, rows: Tensor) -> Tensor:
        if rows.is_sparse:
            places, words = rows.indices()
            starts = torch.searchsorted(places, torch.arange(len(rows), device=rows.device))
            total = functional.embedding_bag(words, self.projection, starts, mode="sum")
            projected = functional.normalize(total) * total.shape[1] ** 0.5
        else:
            projected = functional.linear(rows, self.projection.T)
        if not hasattr(self, "deep"):
            return projected
        projected = self.first(projected)
        return self.last(self.linear(projected) + self.deep(projected.relu()))


class ContrastiveNetwork(Network):
    anneals = True

    def __init__(self, widths: Sequence[int], recipe: dict[str, Any]) -> None:
        super().__init__()
        self.recipe, self.traceable = recipe, not any(recipe["bags"])
        self.encoders: Any = nn.ModuleList(ViewEncoder(width, recipe["sizes"]) for width in widths)
        self.temperature = nn.Buffer(torch.tensor(recipe["temperature"]))
        self.corr_weight, self.ridge = nn.Buffer(torch.tensor(recipe["corr_weight"])), nn.Buffer(torch.tensor(RIDGE))

    def initialize(self, generator: torch.Generator) -> None:
        for encoder, is_bag in zip(self.encoders, self.recipe["bags"], strict=True):
            bound = 0.02 if is_bag else len(encoder.projection) ** -0.5
            nn.init.uniform_(encoder.projection, -bound, bound, generator)
        for module in self.modules():
            if isinstance(module, MLP):
                module.initialize(generator)

    def encode(self, rows: Tensor, view: int) -> Tensor:
        outputs = self.encoders[view](rows)
        return functional.normalize(outputs) if self.recipe["unit_length"] else outputs

    def loss(self, batch: Batch) -> Tensor:
        """An unpaired batch has each of its rows twice, masked differently, and those two are partners."""
        outputs = [encoder(rows) for encoder, rows in zip(self.encoders, batch, strict=True) if rows is not None]
        if len(outputs) == 1:
            first, second = outputs[0].chunk(2)
            return contrastive_loss(first, second, self.temperature)
        terms = [contrastive_loss(first, second, self.temperature) for first, second in combinations(outputs, 2)]
        if self.recipe["corr_weight"]:
            for index, (first, second) in enumerate(combinations(outputs, 2)):
                terms[index] = terms[index] - self.corr_weight * total_correlation(first, second, self.ridge)
        return torch.stack(terms).mean()
