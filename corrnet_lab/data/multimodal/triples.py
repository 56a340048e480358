"""What WIW and its stand-ins share: a word, its translation and an image of both."""

import math
from abc import abstractmethod
from collections import Counter
from collections.abc import Collection
from itertools import compress
from typing import ClassVar, NamedTuple

import numpy as np

from corrnet_lab.data.dataset import Data, Split
from corrnet_lab.data.multimodal.images import WithImages
from corrnet_lab.data.multimodal.kinds import Pairs, Triples
from corrnet_lab.data.multimodal.ratings import RatedWords
from corrnet_lab.data.needs import build_derived
from corrnet_lab.data.pretrained.datasets import WithEncoder
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.text.vectors import WordVectors

TRAIN, VALIDATION, TEST = range(3)
WORD_CLASSES = ("nouns", "adjectives", "verbs", "adverbs", "prepositions")


class Entries(NamedTuple):
    """`views` has both languages' vectors and the images' features. `classes` is empty where the data has none."""

    texts: list[list[str]]
    views: list[np.ndarray]
    splits: np.ndarray
    classes: list[str]


def split_by_position(count: int) -> np.ndarray:
    """WIW's rule: 70% and then 15%, each rounded up, and the rest."""
    ends = np.cumsum([math.ceil(count * 70 / 100), math.ceil(count * 15 / 100)])
    return np.searchsorted(ends, np.arange(count), side="right")


class WordImageWord(WithImages, RatedWords, WithEncoder):
    gives: ClassVar[type[Data]] = Triples

    @abstractmethod
    def entries(self) -> Entries: ...

    @abstractmethod
    def own_checksums(self) -> dict[str, str]: ...

    def checksums(self) -> dict[str, str]:
        build_derived(self)
        return self.own_checksums() | self.rating_checksums() | self.encoder_checksums()

    def rated_vectors(self, entries: Entries, view: int, words: Collection[str]) -> WordVectors:
        return self.read(view, words)

    def load(self) -> Triples:
        entries = self.entries()
        train = (entries.splits == TRAIN) & self.may_train_on(entries.texts)
        if self.encoder:
            train &= np.cumsum(train) <= self.max_encoded
            entries = entries._replace(views=[*map(self.encode, entries.texts), entries.views[2]])
        if min(train.sum(), *np.bincount(entries.splits, minlength=3)) < 2:
            raise CorrNetLabError(f"Only {len(train)} entries are usable, too few to train, validate and test.")

        def pairs(chosen: np.ndarray) -> list[Pairs]:
            texts = [list(compress(in_language, chosen)) for in_language in entries.texts]
            return [Pairs([view[chosen] for view in entries.views[:2]], texts)]

        def vectors(view: int, words: Collection[str]) -> WordVectors:
            if self.encoder:
                return WordVectors(listed := sorted(words), self.encode(listed))
            return self.rated_vectors(entries, view, words)

        identity = [self.own_checksums(), self.language, np.flatnonzero(train).tolist()]
        images, counted = self.image_view(lambda: entries.views[2][train], identity), Counter(entries.classes)
        return Triples(
            train=Split([*pairs(train)[0].views, images]),
            languages=self.languages,
            vectors=vectors,
            without_simlex=self.without_simlex,
            validation=pairs(entries.splits == VALIDATION),
            test=pairs(entries.splits == TEST),
            counts={name: counted[name] for name in WORD_CLASSES if counted} | {"total": len(train)},
        )
