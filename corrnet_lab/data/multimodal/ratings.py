"""People's ratings of similarity, and keeping their words out of training."""

from typing import NamedTuple

import numpy as np

from corrnet_lab.data.multimodal.vectors import WithVectors
from corrnet_lab.data.pinned import pinned
from corrnet_lab.data.reading import read_lines
from corrnet_lab.data.sources import Source
from corrnet_lab.declaring import setting
from corrnet_lab.text.tokens import folded, words_of

SIMLEX_NAMES = {"en": "english", "de": "german", "it": "italian", "ru": "russian"}
# All four files have the rows of the original SimLex-999, which lists one word class after the other.
SIMLEX_CLASSES = np.repeat(["adjectives", "nouns", "verbs"], [111, 666, 222])
BIGRAM_KINDS = {"adjectivenouns": "an", "verbobjects": "vn"}


class Rating(NamedTuple):
    """Two phrases, each a tuple of words. `group` names the part of the data that the rating is in."""

    first: tuple[str, ...]
    second: tuple[str, ...]
    score: float
    kind: str
    group: int


def simlex(language: str) -> list[Rating]:
    """Multilingual SimLex-999 (Leviant and Reichart 2015). Alternate rows form the groups 0 and 1."""
    rows = [line.split("\t") for line in read_lines(simlex_source(language).fetch()[0], newline=None) if line][1:]
    return [
        Rating((folded(first.strip()),), (folded(second.strip()),), float(score), kind, row % 2)
        for row, ((first, second, score), kind) in enumerate(zip(rows, SIMLEX_CLASSES.tolist(), strict=False))
    ]


def bigram_ratings() -> list[Rating]:
    """Each participant's own ratings, from Mitchell and Lapata (2010), whose groups 0 to 2 share no pair."""
    rows = [line.split() for line in read_lines(bigram_source().fetch()[0]) if line.strip()][1:]
    return [
        Rating(tuple(words[:2]), tuple(words[2:]), float(score), BIGRAM_KINDS[kind], int(group))
        for _, kind, group, *words, score in rows
        if kind in BIGRAM_KINDS
    ]


def words_in(ratings: list[Rating]) -> set[str]:
    return {word for rating in ratings for word in rating.first + rating.second}


def simlex_source(language: str) -> Source:
    return pinned(f"SimLex {language}", f"words/simlex/simlex-{SIMLEX_NAMES[language]}.txt")


def bigram_source() -> Source:
    return pinned("Mitchell and Lapata", "words/mitchell_lapata/*")


class RatedWords(WithVectors):
    """Word pairs whose models can be graded on the ratings."""

    language: str = setting("de", valid=["de", "it", "ru"])
    without_simlex: bool = setting(
        False, "Leave out of training every pair that has a SimLex word, in either language."
    )

    def task_sources(self) -> list[Source]:
        return [bigram_source(), *map(simlex_source, self.languages)]

    def rating_checksums(self) -> dict[str, str]:
        return {source.name: source.digest for source in self.task_sources()}

    def excluded_sources(self) -> list[Source]:
        """What `may_train_on` reads."""
        return list(map(simlex_source, self.languages)) if self.without_simlex else []

    def may_train_on(self, texts: list[list[str]]) -> np.ndarray:
        allowed = np.ones(len(texts[0]), bool)
        for language, entries in zip(self.languages, texts, strict=True):
            rated = words_in(simlex(language)) if self.without_simlex else set()
            allowed &= [rated.isdisjoint([folded(text), *words_of(text)]) for text in entries]
        return allowed
