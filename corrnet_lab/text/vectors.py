"""One language's word vectors."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np

from corrnet_lab import checks
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.files import write_atomically
from corrnet_lab.numerics.columns import reciprocal
from corrnet_lab.text.corpus import Corpus
from corrnet_lab.text.tokens import words_of


@dataclass(frozen=True, eq=False)
class WordVectors:
    """Row i of `matrix` is the vector of `words[i]`."""

    words: Sequence[str] = field(repr=False)
    matrix: np.ndarray

    def __getitem__(self, word: str) -> np.ndarray:
        """The vector of `word` as it is or, failing that, as text is tokenised: in lower case."""
        for spelling in (word, " ".join(words_of(word))):
            if spelling in self.words:
                return self.matrix[self.words.index(spelling)]
        raise CorrNetLabError(f"{word!r} is not among the {len(self.words):,} words of the vocabulary.")

    def of_words(self, words: Sequence[str]) -> np.ndarray:
        index = {word: row for row, word in enumerate(self.words)}
        return self.matrix[[index[word] for word in words]]

    def means(self, texts: Corpus) -> np.ndarray:
        """For each text, the mean vector of its known words, or zeros if it has none."""
        known = texts.in_vocabulary(self.words)
        return known.counts() @ self.matrix / known.lengths.clip(min=1).astype(np.float32)[:, None]

    def nearest(self, vector: np.ndarray, n_words: int = 8) -> list[str]:
        """The words closest to `vector`, which may be another language's, by Euclidean distance."""
        checks.integer(1).require("n_words", n_words)
        distances = np.linalg.norm(self.matrix - vector, axis=1)
        return [self.words[index] for index in np.argsort(distances, kind="stable")[:n_words]]

    def unit_length(self) -> Self:
        return type(self)(self.words, self.matrix * reciprocal(np.linalg.norm(self.matrix, axis=1, keepdims=True)))

    def word2vec_text(self) -> str:
        """The numbers of words and of dimensions, then a line for each word. Nine digits restore a float32."""
        if spaced := [word for word in self.words if word.split() != [word]]:
            raise CorrNetLabError(f"The word2vec format cannot hold {spaced[0]!r}: white space ends a word there.")
        line = "%s" + " %.9g" * self.matrix.shape[1] + "\n"
        lines = (line % (word, *vector) for word, vector in zip(self.words, self.matrix.tolist(), strict=True))
        return "{} {}\n".format(*self.matrix.shape) + "".join(lines)

    def save_word2vec(self, path: str | Path) -> None:
        """Write them in word2vec's text format."""
        write_atomically(Path(path), self.word2vec_text())
