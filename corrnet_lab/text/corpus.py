"""Tokenised text, as a view."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import TYPE_CHECKING, Self

import numpy as np

from corrnet_lab import checks
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.text.tokens import stems_of, words_of

if TYPE_CHECKING:
    from scipy import sparse

# The width of a band of sentence lengths, in their logarithm.
LENGTH_BAND = 0.12


@dataclass(frozen=True, eq=False)
class Corpus:
    """Sentences or documents of one language, at four bytes a token.

    Any model takes it as a view. Its rows are then binary bags of words, and its columns are named by `words`.

    Attributes:
        words: The vocabulary.
        tokens: All sentences end to end, as indices into `words`.
        starts: Where each sentence begins in `tokens`, and lastly where they end.
        merge: How many adjacent sentences form one row.
    """

    words: list[str] = field(repr=False)
    tokens: np.ndarray
    starts: np.ndarray
    merge: int = 1

    @classmethod
    def from_texts(cls, texts: Iterable[str], tokenize: Callable[[str], Iterable[str]] = words_of) -> Self:
        """One sentence for each of `texts`, which are read one at a time and may be a stream."""
        if isinstance(texts, str):
            raise CorrNetLabError(f"texts must be a list or a stream of sentences; got the one string {texts[:40]!r}.")
        index: dict[str, int] = defaultdict(count().__next__)
        tokens, starts = array("i"), array("q", [0])
        for text in texts:
            if not isinstance(text, str):
                raise CorrNetLabError(f"Sentence {len(starts) - 1} is {text!r:.40}, which is not text.")
            tokens.extend(map(index.__getitem__, tokenize(text)))
            starts.append(len(tokens))
        return cls(list(index), np.asarray(tokens), np.asarray(starts))

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.starts)

    @property
    def bounds(self) -> np.ndarray:
        """Like `starts`, for the groups of `merge` sentences."""
        return np.r_[self.starts[: -1 : self.merge], self.starts[-1]]

    @property
    def shape(self) -> tuple[int, int]:
        """Bags and words."""
        return len(range(0, len(self.starts) - 1, self.merge)), len(self.words)

    def merged(self, n_sentences: int) -> Self:
        """With one bag for every `n_sentences` adjacent sentences (Chandar et al. 2016, section 7)."""
        checks.integer(1).require("merge", n_sentences)
        return replace(self, merge=n_sentences)

    def select(self, wanted: np.ndarray) -> Self:
        """The sentences for which the mask `wanted` is true."""
        tokens = self.tokens[np.repeat(wanted, self.lengths)]
        return replace(self, tokens=tokens, starts=np.r_[0, np.cumsum(self.lengths[wanted])])

    def take(self, rows: np.ndarray) -> Self:
        """The bags with these numbers, in this order. A last bag that is short of sentences must stay last."""
        sentences = (rows[:, None] * self.merge + np.arange(self.merge)).ravel()
        sentences = sentences[sentences < len(self.lengths)]
        lengths = self.lengths[sentences]
        starts = np.r_[0, np.cumsum(lengths)]
        places = np.repeat(self.starts[sentences] - starts[:-1], lengths) + np.arange(starts[-1])
        return replace(self, tokens=self.tokens[places], starts=starts)

    def frequent(self, max_words: int | None = None, min_count: int = 1) -> Self:
        """With only its commonest words, most frequent first and ties in alphabetical order."""
        checks.integer(1, None).require("max_words", max_words)
        counts = np.bincount(self.tokens, minlength=len(self.words)).tolist()
        ranked = sorted((-n, word) for n, word in zip(counts, self.words, strict=True) if n >= min_count)
        return self.in_vocabulary([word for _, word in ranked[:max_words]])

    def in_vocabulary(self, words: Sequence[str]) -> Self:
        """With `words` as its vocabulary. All other words are dropped from its sentences."""
        if words == self.words:
            return self
        index = {word: position for position, word in enumerate(words)}
        tokens = np.array([index.get(word, -1) for word in self.words], np.int32)[self.tokens]
        dropped_before = np.searchsorted(np.flatnonzero(tokens < 0), self.starts)
        return replace(self, words=list(words), tokens=tokens[tokens >= 0], starts=self.starts - dropped_before)

    def with_stems(self) -> Self:
        """Each token is followed by its first four and its first six letters, as words such as "hand-"."""
        stems = [
            [word, *(f"{stem}-" for stem in dict.fromkeys([stems_of(word)[0], stems_of(word)[-1][:6]]))]
            for word in self.words
        ]
        index: dict[str, int] = defaultdict(count().__next__)
        table = np.array([[*map(index.__getitem__, each), -1][:3] for each in stems], np.int32).reshape(-1, 3)
        spelt = table[self.tokens]
        ends = np.r_[0, np.cumsum((spelt >= 0).sum(axis=1))]
        return replace(self, words=list(index), tokens=spelt[spelt >= 0], starts=ends[self.starts])

    def with_lengths(self) -> Self:
        """Each sentence ends in two words such as "<12>", for the overlapping bands that its length lies in."""
        bands = (np.log1p(self.lengths) / LENGTH_BAND).astype(np.int32)
        words = [*self.words, *(f"<{band}>" for band in range(bands.max(initial=0) + 2))]
        added = len(self.words) + np.column_stack([bands, bands + 1]).ravel()
        tokens = np.insert(self.tokens, self.starts[1:].repeat(2), added)
        return replace(self, words=words, tokens=tokens, starts=self.starts + 2 * np.arange(len(self.starts)))

    def counts(self) -> "sparse.csr_array":
        """How often each word occurs in each bag."""
        from scipy import sparse  # naming a run imports this module, and must stay quick

        bounds = self.bounds.astype(sparse.get_index_dtype(maxval=len(self.tokens)))
        counts = sparse.csr_array((np.ones(len(self.tokens), np.float32), self.tokens.copy(), bounds), self.shape)
        counts.sum_duplicates()
        return counts

    def bags(self) -> "sparse.csr_array":
        """Whether each word occurs in each bag."""
        bags = self.counts()
        bags.data[:] = 1
        return bags

    def inverse_document_frequencies(self) -> np.ndarray:
        """For each word, log((1 + bags) / (1 + bags that have it))."""
        return np.log((1 + self.shape[0]) / (1 + np.bincount(self.counts().indices, minlength=len(self.words))))
