"""Bags of words that stay sparse even as a batch, and the stems that their words share."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from corrnet_lab.numerics.blocks import Matrix
from corrnet_lab.text.tokens import stems_of
from corrnet_lab.training.hardware import sent

# A random batch has more words than its room about once in a billion, and then loses the last ones.
ROOM_IN_DEVIATIONS = 6


class Packed(NamedTuple):
    """Bag i is words[starts[i] : starts[i + 1]], and had sizes[i] words before any masking. The rest is padding."""

    words: Tensor
    starts: Tensor
    sizes: Tensor


class Bags:
    def __init__(self, matrix: Matrix, device: torch.device) -> None:
        self.matrix, self.count, self.device = sparse.csr_array(matrix) != 0, matrix.shape[0], device
        self.expect(None)

    def expect(self, chances: np.ndarray | None) -> None:
        """Make room in a batch for bags that are drawn with these chances, or else evenly."""
        lengths = np.diff(self.matrix.indptr)
        self.mean, self.longest = np.average(lengths, weights=chances), lengths.max()
        self.variance = np.average((lengths - self.mean) ** 2, weights=chances)

    def take(self, index: Tensor) -> Any:
        rows = self.matrix[index.numpy()]
        return self._packed(rows.indices, rows.indptr, np.diff(rows.indptr))

    def masked(self, index: Tensor, masking: float, random: np.random.Generator) -> Packed:
        """All batches of as many bags have one shape, as a compiled step needs."""
        rows, share = self.matrix[index.numpy()], 1 - masking
        kept = np.flatnonzero(random.random(rows.nnz, np.float32) >= masking)
        deviation = math.sqrt(len(index) * share * (share * self.variance + masking * self.mean))
        room = math.ceil(len(index) * share * self.mean + ROOM_IN_DEVIATIONS * deviation + self.longest)
        kept = kept[:room]
        words = np.pad(rows.indices[kept], (0, room - len(kept)))
        return self._packed(words, np.searchsorted(kept, rows.indptr), np.diff(rows.indptr))

    def _packed(self, *arrays: np.ndarray) -> Packed:
        return Packed(*(sent(torch.from_numpy(array.astype(np.int64)), self.device) for array in arrays))


def shared_stems(vocabularies: Sequence[Sequence[str]]) -> list[tuple[Tensor, Tensor]]:
    """For each vocabulary, the entries and starts of a bag for each word: its stems that any other word has too."""
    stems = [list(map(stems_of, words)) for words in vocabularies]
    counts = Counter(stem for words in stems for of_word in words for stem in of_word)
    numbers = {stem: number for number, stem in enumerate(stem for stem, count in counts.items() if count > 1)}
    bags = [[[numbers[stem] for stem in of_word if stem in numbers] for of_word in words] for words in stems]
    entries = ([stem for of_word in words for stem in of_word] for words in bags)
    starts = (torch.tensor([0, *map(len, words)]).cumsum(0) for words in bags)
    return [(torch.tensor(of_view).long(), edges) for of_view, edges in zip(entries, starts, strict=True)]
