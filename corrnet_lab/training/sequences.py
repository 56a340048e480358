"""Rows that keep the order of words. `len(corpus.words)` stands where there is no word."""

import numpy as np
import torch
from torch import Tensor

from corrnet_lab.text.corpus import Corpus
from corrnet_lab.training.hardware import sent


class Sentences:
    """A row of word indices for each group of merged sentences, cut or padded to `length`."""

    def __init__(self, corpus: Corpus, length: int, device: torch.device) -> None:
        self.count, self.device, self.blank = corpus.shape[0], device, len(corpus.words)
        tokens = corpus.tokens if len(corpus.tokens) else [self.blank]
        self.tokens, self.starts = (torch.tensor(array, device=device) for array in (tokens, corpus.bounds))
        self.offsets = torch.arange(length, device=device)

    def take(self, index: Tensor) -> Tensor:
        index = sent(index, self.device)
        places = self.starts[index, None] + self.offsets
        inside = places < self.starts[index + 1, None]
        return torch.where(inside, self.tokens[places * inside], self.blank).long()


class Windows:
    """A row for each token: the `context` words before it in its sentence, and then itself."""

    def __init__(self, corpora: list[Corpus], context: int, device: torch.device) -> None:
        self.device, self.blank = device, len(corpora[0].words)
        self.tokens = torch.tensor(np.concatenate([corpus.tokens for corpus in corpora]), device=device)
        lengths = np.concatenate([corpus.lengths for corpus in corpora])
        self.starts = torch.tensor(np.cumsum(lengths) - lengths, device=device)
        self.count, self.offsets = len(self.tokens), torch.arange(-context, 1, device=device)

    def take(self, index: Tensor) -> Tensor:
        index = sent(index, self.device)
        places = index[:, None] + self.offsets
        inside = places >= self.starts[torch.searchsorted(self.starts, index, right=True) - 1, None]
        return torch.where(inside, self.tokens[places * inside], self.blank).long()
