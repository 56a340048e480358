"""What these datasets give their tasks. The views are English, another language and, if there are any, images."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

from corrnet_lab.data.dataset import Data
from corrnet_lab.text.vectors import WordVectors


@dataclass(frozen=True)
class Pairs:
    """Row i of both views, and of both lists of texts, says the same."""

    views: list[Any]
    texts: list[list[str]]


@dataclass(frozen=True)
class Matching(Data):
    """Each entry of `validation` and `test` is one round of retrieval. All rounds are about the same items."""

    holds = "held-out pairs to retrieve"

    languages: list[str]
    validation: list[Pairs]
    test: list[Pairs]
    note: str | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class Lexicon(Data):
    """`vectors(view, words)` gives those of the words that have a vector, scaled like the training rows."""

    holds = "pairs of word vectors"

    languages: list[str]
    vectors: Callable[[int, Collection[str]], WordVectors]
    without_simlex: bool


@dataclass(frozen=True)
class Triples(Matching, Lexicon):
    """`counts` has the number of entries in "total", and in each word class if the data tells those."""

    holds = "words with their translations and images"

    counts: dict[str, int]
