"""What these datasets give their tasks. The views are English, another language and, if there are any, images."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from typing import Any, Self

from corrnet_lab.data.dataset import Data
from corrnet_lab.data.multimodal.ratings import Rating, bigram_ratings
from corrnet_lab.text.vectors import WordVectors

# Of Mitchell and Lapata's three groups of rated bigrams.
TUNING_GROUP, TEST_GROUPS = 0, (1, 2)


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

    def fit_arguments(self, model: Any) -> tuple[list[Any], dict[str, Any]]:
        """Only a model that asks for the images gets them, or the rows of a table would differ in their inputs."""
        views, options = super().fit_arguments(model)
        return views if model.n_fit_views or model.learns_from_images else views[:2], options


@dataclass(frozen=True)
class Lexicon(Data):
    """`vectors(view, words)` gives those of the words that have a vector, scaled like the training rows."""

    holds = "pairs of word vectors"

    languages: list[str]
    vectors: Callable[[int, Collection[str]], WordVectors]
    without_simlex: bool
    bigram_groups: tuple[int, ...] = field(default=(TUNING_GROUP, *TEST_GROUPS), kw_only=True)

    def bigrams(self) -> list[Rating]:
        return [rating for rating in bigram_ratings() if rating.group in self.bigram_groups]

    def without_test(self) -> Self:
        return replace(self, bigram_groups=(TUNING_GROUP,))


@dataclass(frozen=True)
class Triples(Matching, Lexicon):
    """`counts` has the number of entries in "total", and in each word class if the data tells those."""

    holds = "words with their translations and images"

    counts: dict[str, int]

    def without_test(self) -> Self:
        return Data.without_test(Lexicon.without_test(self))
