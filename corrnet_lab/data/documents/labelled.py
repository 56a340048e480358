"""One language's labelled documents, and their fixed split."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any, NamedTuple, Self

import numpy as np

from corrnet_lab.numerics.blocks import row_blocks
from corrnet_lab.text.corpus import Corpus
from corrnet_lab.text.tokens import words_of

TEST_SHARE = 0.3
NEAR_COPY_COSINE = 0.8


class Story(NamedTuple):
    """`label` is None for a story in none of the classes, which can still serve as monolingual text."""

    text: str
    label: str | None


@dataclass(frozen=True)
class Stories:
    """What a reader found. `official` gives any published training set of each size, as indices into `pool`."""

    pool: list[Story]
    test: list[Story]
    official: dict[int, list[int]] = field(default_factory=dict)

    @classmethod
    def split(cls, stories: Iterable[Story]) -> Self:
        """Hold out 30% of each class for testing, chosen by a hash of the words so that no seed or order matters.

        Only the first of stories with the same words is kept, so that none lies on both sides.
        """
        distinct: dict[str, Story] = {}
        for story in stories:
            distinct.setdefault(_fingerprint(story), story)
        classes = defaultdict(list)
        for _, story in sorted(distinct.items()):
            classes[story.label].append(story)
        pool, test = [], []
        for label, members in classes.items():
            n_test = 0 if label is None else round(TEST_SHARE * len(members))
            test += members[:n_test]
            pool += members[n_test:]
        return cls(pool, test)

    @classmethod
    def published(cls, training_sets: Iterable[list[Story]], test: list[Story]) -> Self:
        """A split that its authors made. The training sets of different sizes may overlap."""
        index: dict[Story, int] = {}
        official = {len(each): [index.setdefault(story, len(index)) for story in each] for each in training_sets}
        return cls(list(index), test, official)

    def without_near_copies(self) -> Self:
        """Without the pool's stories, labelled or not, that are near copies of a test story. The test set stays.

        Two stories are near copies if the cosine of their tf-idf vectors is above NEAR_COPY_COSINE.
        A published split is returned as it is, so that its scores stay comparable with the published ones.
        """
        if self.official:
            return self
        pool = self.pool
        # A removal changes the idf, which can bring further stories above the limit.
        while pool and self.test and (copies := _nearest_cosines(pool, self.test) > NEAR_COPY_COSINE).any():
            pool = list(compress(pool, ~copies))
        return replace(self, pool=pool)

    def labelled_texts(self) -> dict[str, Any]:
        return {"pool": [text for text, label in self.pool if label], "test": [text for text, _ in self.test]}

    def tokenized(self, classes: list[str]) -> dict[str, Any]:
        """The content of `Documents`, as it is cached."""
        content: dict[str, Any] = {"official": [np.array(rows) for rows in self.official.values()]}
        for name, stories in (("pool", self.pool), ("test", self.test)):
            content[name] = vars(Corpus.from_texts(story.text for story in stories))
            content[f"{name}_labels"] = np.array([classes.index(label) if label else -1 for _, label in stories])
        return content


@dataclass(frozen=True)
class Documents:
    """Training and validation documents are drawn from `pool`, in which the label -1 marks an unlabelled one.

    `pool` and `test` are each a `Corpus` or, from a pretrained encoder, a row of features for each document.
    """

    pool: Any
    pool_labels: np.ndarray
    test: Any
    test_labels: np.ndarray
    official: list[np.ndarray]

    @classmethod
    def of(cls, content: dict[str, Any]) -> Self:
        corpora: dict[str, Any] = {name: Corpus(**content[name]) for name in ("pool", "test")}
        return cls(**content | corpora)

    def pool_only(self, labelled: bool) -> Self:
        labels, none = self.pool_labels if labelled else np.full_like(self.pool_labels, -1), np.arange(0)
        test = self.pool.take(none) if isinstance(self.pool, Corpus) else self.pool[none]
        return type(self)(self.pool, labels, test, none, self.official * labelled)

    def remade(self, texts: dict[str, list[str]], form: Callable[[list[str]], Any]) -> Self:
        """The labelled ones, in another form of their `labelled_texts`."""
        kept = self.pool_labels >= 0
        official = [(np.cumsum(kept) - 1)[rows] for rows in self.official]
        return type(self)(form(texts["pool"]), self.pool_labels[kept], form(texts["test"]), self.test_labels, official)


def _nearest_cosines(pool: list[Story], test: list[Story]) -> np.ndarray:
    from sklearn.feature_extraction.text import TfidfVectorizer  # naming a run imports this module, and must stay quick

    vectors = TfidfVectorizer(analyzer=words_of).fit_transform(story.text for story in pool + test)
    pool_rows, test_columns = vectors[: len(pool)], vectors[len(pool) :].T.tocsr()
    blocks = (pool_rows[rows] for rows in row_blocks(len(pool), len(test)))
    return np.concatenate([(block @ test_columns).toarray().max(axis=1) for block in blocks])


def _fingerprint(story: Story) -> str:
    return hashlib.sha256(" ".join(words_of(story.text)).encode()).hexdigest()
