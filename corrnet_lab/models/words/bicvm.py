from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from corrnet_lab import checks
from corrnet_lab.checks import AUTO
from corrnet_lab.declaring import setting
from corrnet_lab.models.base import FitInput
from corrnet_lab.models.neural import NeuralModel
from corrnet_lab.models.words.base import WordModel
from corrnet_lab.training.batches import Pool
from corrnet_lab.training.lookups import look_up, row_sums
from corrnet_lab.training.network import Network
from corrnet_lab.training.sequences import Sentences

# Every batch is padded to one length, so the rare longer sentences are cut to it.
UNCUT_SHARE = 0.999
INITIAL_VARIANCE = 0.1


class BiCVM(WordModel, NeuralModel):
    """Bilingual compositional vector model (Hermann and Blunsom 2014).

    With f and g composing sentences from word vectors, and E(a, b) = |f(a) - g(b)|^2 / 2, it minimises the sum
    over noise sentences b' of max(0, margin + E(a, b) - E(a, b')), in both directions, plus an L2 penalty.

    Unlike theirs, it takes the noise from the same shuffled batch, cuts the longest thousandth of the sentences,
    and is used through its word vectors, which a task weights like every other model's. Merged sentences count as one.

    The "auto" optimiser is AdaGrad at 0.05.
    """

    cli_name = "bicvm"
    reads_sentences = True

    n_components: int = setting(40)
    epochs: int | str = setting(10)
    batch_size: int | str = setting(250)
    composition: str = setting(
        "add", """"add" sums a sentence's vectors; "bi" sums tanh(x + x') over adjacent words.""", ["add", "bi"]
    )
    margin: float | str = setting(
        AUTO, 'That of the hinge. "auto" is n_components.', checks.positive(AUTO), search=(10.0, 50_000.0)
    )
    n_noise: int = setting(
        10,
        "Noise sentences for each pair and direction, at most all others in the batch.",
        checks.integer(1),
        search=(1, 50),
    )
    l2: float = setting(
        1.0,
        "The weight of half the squared vectors, against the whole corpus's loss.",
        checks.number(0),
        search=(0.1, 5000.0),
    )
    learning_rate: float | str = setting(AUTO, search=(0.004, 2.0))

    def _recipe(self, kinds: list[str]) -> dict[str, Any]:
        derived = {"margin": float(self._chosen("margin", self.n_components)), "n_pairs": 1}  # until the text is known
        return super()._recipe(kinds) | self._descent("adagrad", 0.05) | derived

    def _pools(self, data: FitInput, device: torch.device) -> list[Pool]:
        corpora = self._corpora(data)
        self.recipe_["n_pairs"] = corpora[0].shape[0]
        length = max(2, *(int(np.quantile(np.diff(corpus.bounds), UNCUT_SHARE, method="higher")) for corpus in corpora))
        return [Pool([Sentences(corpus, length, device) for corpus in corpora], self._batch_rows(corpora[0].shape[0]))]

    def _build(self) -> list[Network]:
        return [BiCVMNetwork(self.n_features_per_view_, self.recipe_)]

    def _word_matrix(self, view: int) -> np.ndarray:
        return self.tensors_[f"vectors.{view}"]


class BiCVMNetwork(Network):
    pair_floats = 8

    def __init__(self, n_words: list[int], recipe: dict[str, Any]) -> None:
        super().__init__()
        self.recipe = recipe
        self.vectors = nn.ParameterList(torch.zeros(size, recipe["n_components"]) for size in n_words)
        self.margin = nn.Buffer(torch.tensor(recipe["margin"]))
        self.l2 = nn.Buffer(torch.tensor(recipe["l2"] / recipe["n_pairs"]))

    def initialize(self, generator: torch.Generator) -> None:
        for matrix in self.vectors:
            nn.init.normal_(matrix, std=INITIAL_VARIANCE**0.5, generator=generator)

    def encode(self, rows: Tensor, view: int) -> Tensor:
        return rows @ self.vectors[view]

    def compose(self, sentences: Tensor, view: int) -> Tensor:
        present = sentences < len(self.vectors[view])
        if self.recipe["composition"] == "add":
            return row_sums(self.vectors[view], sentences * present, present)
        words = look_up(self.vectors[view], sentences * present) * present[..., None]
        pairs = torch.tanh(words[:, :-1] + words[:, 1:])
        # The first pair always counts, so that a sentence of one word is the tanh of that word.
        return pairs[:, 0] + (pairs[:, 1:] * present[:, 2:, None]).sum(1)

    def loss(self, batch: Any) -> Tensor:
        first, second = (self.compose(sentences, view) for view, sentences in enumerate(batch))
        energies = (first.square().sum(1)[:, None] + second.square().sum(1)) / 2 - first @ second.T
        allowed = self.margin + (first - second).square().sum(1) / 2
        rows = torch.arange(len(first), device=first.device)
        distance = (rows - rows[:, None]) % len(rows)
        noise = (distance > 0) & (distance <= self.recipe["n_noise"])
        hinges = (allowed[:, None] - energies).relu() + (allowed - energies).relu()
        penalty = sum(matrix.square().sum() for matrix in self.vectors) / 2
        return (hinges * noise).sum() / len(rows) + self.l2 * penalty
