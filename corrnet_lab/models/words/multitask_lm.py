from itertools import pairwise
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn import functional

from corrnet_lab import checks
from corrnet_lab.checks import AUTO
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.base import FitInput
from corrnet_lab.models.neural import NeuralModel
from corrnet_lab.models.words.base import WordModel
from corrnet_lab.text.alignment import mutual_links
from corrnet_lab.text.corpus import Corpus
from corrnet_lab.training.batches import Pool
from corrnet_lab.training.lookups import look_up, row_sums
from corrnet_lab.training.network import Batch, Network
from corrnet_lab.training.sequences import Windows

CONTEXT, N_SAMPLES, ALIGNMENT_ROUNDS, N_LINKS = 4, 128, 5, 5
# The inverse of I + L, for two words that are linked to each other alone, has 2/3 and 1/3 in each row.
SHARED_PART = 1 / 3
# Shared updates never remove a difference that two words start with.
INITIAL_SPREAD = 0.01


class MultitaskLM(WordModel, NeuralModel):
    """Two language models that share their updates (Klementiev, Titov and Bhattarai 2012).

    Each predicts a word from the vectors of the four before it, through one hidden layer. A context word takes
    two thirds of its own gradient step, and the words that it is aligned with in the other language share the rest.

    Unlike theirs, it aligns with IBM Model 1, keeps five links a word, and trains in batches with a softmax over
    128 of the batch's words. It reads the parallel text as well as any unpaired text.

    The word vectors take plain SGD steps, since adaptive rules distort the shares. The other weights follow
    `optimizer`, for which "auto" is AdaGrad at 0.05.
    """

    uses_unpaired = True
    reads_sentences = True

    n_components: int = setting(40)
    epochs: int | str = setting(2)
    batch_size: int | str = setting(1024, 'Words in a batch, or "full".')
    hidden_size: int = setting(40, "Units of the hidden layer.", checks.integer(1))
    word_rate: float = setting(
        0.02, "The learning rate of the word vectors, per occurrence.", checks.positive(), search=(0.002, 0.5)
    )
    learning_rate: float | str = setting(AUTO, search=(0.004, 2.0))

    def _recipe(self, kinds: list[str]) -> dict[str, Any]:
        return super()._recipe(kinds) | self._descent("adagrad", 0.05)

    def _pools(self, data: FitInput, device: torch.device) -> list[Pool]:
        pools = []
        for view, texts in enumerate(self._texts(data)):
            windows = Windows(texts, CONTEXT, device)
            pools.append(
                Pool([windows if other == view else None for other in (0, 1)], self._batch_rows(windows.count))
            )
        return pools

    def _texts(self, data: FitInput) -> list[list[Corpus]]:
        """All text of each language, in that language's vocabulary."""
        texts = [[corpus] for corpus in self._corpora(data)]
        for in_language, rows, corpus in zip(texts, data.unpaired, data.unpaired_corpora, strict=True):
            if rows is not None:
                if corpus is None:
                    raise CorrNetLabError("MultitaskLM reads sentences, so its unpaired rows must be a Corpus.")
                in_language.append(corpus.in_vocabulary(in_language[0].words))
        return texts

    def _build(self) -> list[Network]:
        return [MultitaskNetwork(self.n_features_per_view_, self.recipe_)]

    def _prepare(self, network: Any, data: FitInput) -> None:
        texts = self._texts(data)
        links = mutual_links(texts[0][0], texts[1][0], ALIGNMENT_ROUNDS)
        for language, in_language, linked in zip(network.languages, texts, (links, links.T.tocsr()), strict=True):
            language.link(linked)
            language.count(sum(np.bincount(corpus.tokens, minlength=linked.shape[0]) for corpus in in_language))

    def _word_matrix(self, view: int) -> np.ndarray:
        return self.tensors_[f"vectors.{view}"][:-1]


class _Language(nn.Module):
    """One language model, apart from its word vectors. Index `n_words` is the blank before a sentence."""

    def __init__(self, n_words: int, size: int, hidden_size: int) -> None:
        super().__init__()
        self.hidden = nn.Parameter(torch.zeros(hidden_size, CONTEXT * size))
        self.hidden_bias = nn.Parameter(torch.zeros(hidden_size))
        self.output = nn.Parameter(torch.zeros(n_words, hidden_size))
        self.output_bias = nn.Parameter(torch.zeros(n_words))
        self.log_frequencies = nn.Buffer(torch.zeros(n_words))
        self.links = nn.Buffer(torch.zeros(n_words + 1, N_LINKS, dtype=torch.int64))
        self.shares = nn.Buffer(torch.zeros(n_words + 1, N_LINKS))

    def link(self, links: sparse.csr_array) -> None:
        for word, (start, end) in enumerate(pairwise(links.indptr)):
            best = start + np.argsort(-links.data[start:end], kind="stable")[:N_LINKS]
            self.links[word, : len(best)] = torch.tensor(links.indices[best])
            self.shares[word, : len(best)] = torch.tensor(SHARED_PART * links.data[best] / links.data[best].sum())

    def count(self, counts: np.ndarray) -> None:
        self.log_frequencies.copy_(torch.tensor(np.log((counts + 1) / (counts + 1).sum())))
        self.output_bias.data.copy_(self.log_frequencies)

    def forward(self, context: Tensor, words: Tensor) -> Tensor:
        """The mean cross-entropy of `words`, against a sample of them that is corrected for their frequencies."""
        hidden = torch.tanh(functional.linear(context.flatten(1), self.hidden, self.hidden_bias))
        vectors = look_up(self.output, words)
        biases = look_up(self.output_bias[:, None], words)[:, 0] - self.log_frequencies[words]
        true = (hidden * vectors).sum(1) + biases
        rivals = hidden @ vectors[:N_SAMPLES].T + biases[:N_SAMPLES]  # in float32, as `true` is
        rivals = rivals.masked_fill(words[:, None] == words[:N_SAMPLES], -torch.inf)
        return (torch.cat([true[:, None], rivals], dim=1).logsumexp(1) - true).mean()


class MultitaskNetwork(Network):
    plain_sgd = ("vectors.0", "vectors.1")

    def __init__(self, n_words: list[int], recipe: dict[str, Any]) -> None:
        super().__init__()
        size = recipe["n_components"]
        self.vectors = nn.ParameterList(torch.zeros(each + 1, size) for each in n_words)
        self.languages: Any = nn.ModuleList(_Language(each, size, recipe["hidden_size"]) for each in n_words)
        self.word_gain = nn.Buffer(torch.tensor(recipe["word_rate"] / recipe["learning_rate"]))

    def initialize(self, generator: torch.Generator) -> None:
        for vectors, language in zip(self.vectors, self.languages, strict=True):
            nn.init.normal_(vectors, std=INITIAL_SPREAD, generator=generator)
            for matrix in (language.hidden, language.output):
                nn.init.normal_(matrix, std=matrix.shape[1] ** -0.5, generator=generator)

    def encode(self, rows: Tensor, view: int) -> Tensor:
        return rows @ self.vectors[view][:-1]

    def loss(self, batch: Batch) -> Tensor:
        ((view, windows),) = [(view, rows) for view, rows in enumerate(batch) if rows is not None]
        language, context = self.languages[view], windows[:, :-1]
        unshared, shares = look_up(self.vectors[view], context), language.shares[context]
        linked = row_sums(self.vectors[1 - view], language.links[context], shares)
        receivers = self.word_gain * len(windows) * ((1 - shares.sum(2, keepdim=True)) * unshared + linked)
        # The value is the word's own vector, and its gradient goes to the receivers.
        return language(unshared.detach() + (receivers - receivers.detach()), windows[:, -1])
