"""CorrNetPlus's encoders and its loss."""

from collections.abc import Sequence
from itertools import combinations, compress
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from corrnet_lab.models.contrastive.bags import Packed
from corrnet_lab.training.layers import MLP, MLP_WORK, UPDATE_WORK, Normalize
from corrnet_lab.training.lookups import bag_sums
from corrnet_lab.training.network import Batch, Network, n_weights
from corrnet_lab.training.trace_norm import total_correlation

RIDGE = 1e-4
MIN_TEMPERATURE = 0.025  # a lower one would underflow
WORD_BOUND = 0.02
# What compiling saves on each cosine of the loss, in the units of `work_per_row`.
COSINE_WORK = 15
# A bag's size is read in overlapping bands of its logarithm, which reach to a thousand words.
SIZE_BAND, N_SIZE_BANDS = 0.3, 24


def contrastive_loss(first: Tensor, second: Tensor, temperature: Tensor | float) -> Tensor:
    """The cross-entropy of picking each row's partner by cosine, in both directions."""
    first, second = functional.normalize(first) / temperature, functional.normalize(second)
    # No cosine is above 1, so one exponential serves both directions without overflow.
    weights = torch.exp(functional.linear(first, second) - 1 / temperature)
    true = (first * second).sum(1) - 1 / temperature
    return (weights.sum(0).log() + weights.sum(1).log() - 2 * true).mean()


class Masked(NamedTuple):
    """The start reads whole rows, since its whitening would magnify the masking."""

    rows: Tensor
    whole: Tensor


class ViewEncoder(nn.Module):
    """A projection and, if there are hidden layers, a linear path beside a deep one."""

    def __init__(self, width: int, sizes: Sequence[int], n_stem_entries: int, bag_size: bool) -> None:
        super().__init__()
        self.projection = nn.Parameter(torch.zeros(width, sizes[0]))  # a row for each column, as a bag needs
        if n_stem_entries:
            self.stem_numbers = nn.Buffer(torch.zeros(n_stem_entries, dtype=torch.int64))
            self.stem_starts = nn.Buffer(torch.zeros(width + 1, dtype=torch.int64))
        if bag_size:
            self.size_vectors = nn.Parameter(torch.zeros(sizes[0], N_SIZE_BANDS))
        if len(sizes) > 1:
            self.first, self.last = Normalize(sizes[0]), Normalize(sizes[-1])
            self.linear, self.deep = (MLP(path, "relu", nn.Identity) for path in ([sizes[0], sizes[-1]], sizes))

    def word_vectors(self, stems: Tensor | None) -> Tensor:
        if stems is None or not hasattr(self, "stem_numbers"):
            return self.projection
        return self.projection + bag_sums(stems, self.stem_numbers, self.stem_starts)

    def _bag_codes(self, bags: Packed, stems: Tensor | None) -> Tensor:
        codes = functional.normalize(bag_sums(self.word_vectors(stems), bags.words, bags.starts))
        if hasattr(self, "size_vectors"):
            bands = bags.sizes.clamp(min=1).log()[:, None] / SIZE_BAND - torch.arange(N_SIZE_BANDS, device=codes.device)
            codes = codes + functional.linear(torch.exp(-bands.square()), self.size_vectors)
        return codes * codes.shape[1] ** 0.5

    def forward(self, rows: Tensor | Packed, stems: Tensor | None) -> Tensor:
        if isinstance(rows, Packed):
            projected = self._bag_codes(rows, stems)
        else:
            projected = functional.linear(rows, self.projection.T)
        if not hasattr(self, "deep"):
            return projected
        projected = self.first(projected)
        return self.last(self.linear(projected) + self.deep(projected.relu()))


class UsersEncoder(nn.Module):
    def __init__(self, module: nn.Module) -> None:
        super().__init__()
        self.module = module

    def forward(self, rows: Tensor, stems: Tensor | None) -> Tensor:
        return self.module(rows)


class LinearStart(nn.Module):
    """A fixed linear map, which a view's encoder only corrects."""

    def __init__(self, width: int, n_components: int) -> None:
        super().__init__()
        self.weights, self.offset = nn.Buffer(torch.zeros(n_components, width)), nn.Buffer(torch.zeros(n_components))

    def forward(self, rows: Tensor) -> Tensor:
        return rows @ self.weights.T + self.offset  # `linear` may run in bfloat16, which is too coarse for whitening


class ContrastiveNetwork(Network):
    anneals = True
    column_floats, pair_floats = 2, 3

    def __init__(self, widths: Sequence[int], recipe: dict[str, Any]) -> None:
        super().__init__()
        self.recipe, self.shrinkage, sizes = recipe, recipe["weight_decay"], recipe["sizes"]
        views = zip(widths, recipe["stem_entries"], recipe["bags"], strict=True)
        self.encoders: Any = nn.ModuleList(
            ViewEncoder(width, sizes, entries, is_bag and recipe["bag_size"]) for width, entries, is_bag in views
        )
        self.stems = nn.Parameter(torch.zeros(recipe["n_stems"], sizes[0])) if recipe["n_stems"] else None
        self.starts: Any = None
        if recipe.get("started"):  # the recipes of older saved models lack it
            self.starts = nn.ModuleList(LinearStart(width, sizes[-1]) for width in widths)
            self.residual_gains = nn.Parameter(torch.ones(sizes[-1]))
        self.temperature = nn.Buffer(torch.tensor(recipe["temperature"]))
        self.corr_weight, self.ridge = nn.Buffer(torch.tensor(recipe["corr_weight"])), nn.Buffer(torch.tensor(RIDGE))
        for encoder in self._bag_encoders():
            encoder.eval()  # Batch normalisation lets the deep path drown the words' sum; this keeps it the identity.

    def _bag_encoders(self) -> list[Any]:
        return list(compress(self.encoders, self.recipe["bags"]))

    def _word_tables(self) -> list[Tensor]:
        return [encoder.projection for encoder in self._bag_encoders()] + ([] if self.stems is None else [self.stems])

    def initialize(self, generator: torch.Generator) -> None:
        for encoder in (each for each in self.encoders if isinstance(each, ViewEncoder)):
            bound = len(encoder.projection) ** -0.5
            nn.init.uniform_(encoder.projection, -bound, bound, generator)
        for module in self.modules():
            if isinstance(module, MLP):
                module.initialize(generator)
        for table in self._word_tables():
            nn.init.uniform_(table, -WORD_BOUND, WORD_BOUND, generator)
        for encoder in self._bag_encoders():
            if hasattr(encoder, "linear"):  # so that a stem starts out meaning the same in all views
                nn.init.eye_(encoder.linear.matrices[0])

    def work_per_row(self, batch_size: int) -> float:
        in_layers = n_weights(self) - sum(table.numel() for table in self._word_tables())
        return in_layers * MLP_WORK + n_weights(self) * UPDATE_WORK / batch_size + batch_size * COSINE_WORK

    def encode(self, rows: Tensor, view: int) -> Tensor:
        outputs = self._output(rows, view)
        return functional.normalize(outputs) if self.recipe["unit_length"] else outputs

    def pass_through(self, batch: Batch) -> None:
        """The loss would compare every row with every other."""
        self._outputs(batch)

    def _output(self, given: Any, view: int) -> Tensor:
        rows, whole = given if isinstance(given, Masked) else (given, given)
        learnt = self.encoders[view](rows, self.stems)
        return self.starts[view](whole) + self.residual_gains * learnt if self.starts else learnt

    def _outputs(self, batch: Batch) -> list[Tensor]:
        return [self._output(rows, view) for view, rows in enumerate(batch) if rows is not None]

    def loss(self, batch: Batch) -> Tensor:
        """An unpaired batch has each of its rows twice, masked differently, and those two are partners."""
        outputs = self._outputs(batch)
        if len(outputs) == 1:
            first, second = outputs[0].chunk(2)
            return contrastive_loss(first, second, self.temperature)
        terms = [contrastive_loss(first, second, self.temperature) for first, second in combinations(outputs, 2)]
        if self.recipe["corr_weight"]:
            for index, (first, second) in enumerate(combinations(outputs, 2)):
                terms[index] = terms[index] - self.corr_weight * total_correlation(first, second, self.ridge)
        return torch.stack(terms).mean()
