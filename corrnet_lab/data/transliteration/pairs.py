"""Word pairs, as a task gets them."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from corrnet_lab.data.dataset import Data, Split
from corrnet_lab.text.corpus import Corpus
from corrnet_lab.text.tokens import bigrams

# English, then Hindi, both normalised.
type Pair = tuple[str, str]
type Labelled = list[tuple[Pair, bool]]

N_LOOK_ALIKES = 4
# Words that are more alike than this may be two spellings of one name.
MAX_LOOK_ALIKE_SIMILARITY = 0.7


@dataclass(frozen=True)
class MiningTest:
    """A threshold is chosen on `tuning` and applied to `test`. A true label marks a transliteration."""

    tuning: Split
    test: Split


@dataclass(frozen=True)
class WordPairs(Data):
    holds = "transliteration pairs"

    mining: MiningTest
    look_alikes: MiningTest

    def without_test(self) -> Self:
        return type(self)(
            self.train, *(MiningTest(each.tuning, each.tuning) for each in (self.mining, self.look_alikes))
        )

    @classmethod
    def of(
        cls,
        train: Sequence[Pair],
        mining: Sequence[Labelled],
        look_alikes: Sequence[Labelled],
        cued: Callable[[Corpus], Corpus] = lambda corpus: corpus,
    ) -> Self:
        def views(pairs: Sequence[Pair]) -> list[Corpus]:
            return [cued(Corpus.from_texts((pair[side] for pair in pairs), bigrams)) for side in (0, 1)]

        def split(labelled: Labelled) -> Split:
            return Split(views([pair for pair, _ in labelled]), np.array([label for _, label in labelled], bool))

        training = Split([corpus.frequent() for corpus in views(train)])
        return cls(training, MiningTest(*map(split, mining)), MiningTest(*map(split, look_alikes)))


def with_look_alikes(labelled: Labelled, attested: Collection[Pair]) -> Labelled:
    """Each distinct true pair, and its English word with the Hindi of the true pairs that are spelt most like it.

    `attested` are all pairs that are known to be true, and so cannot serve as false ones.
    """
    true = sorted({pair for pair, label in labelled if label}, key=lambda pair: pair[::-1])
    words = [english for english, _ in true]
    result: Labelled = []
    for english, hindi in true:
        (similarity,) = cdist([english], words, scorer=Levenshtein.normalized_similarity, dtype=np.float64)
        others: dict[str, None] = {}
        for index in np.argsort(-similarity, kind="stable").tolist():
            if similarity[index] <= MAX_LOOK_ALIKE_SIMILARITY and (english, true[index][1]) not in attested:
                others[true[index][1]] = None
                if len(others) == N_LOOK_ALIKES:
                    break
        result += [((english, hindi), True), *(((english, other), False) for other in others)]
    return result
