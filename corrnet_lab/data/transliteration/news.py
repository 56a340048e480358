from pathlib import Path
from typing import ClassVar

import numpy as np

from corrnet_lab.data.cues import WithCues
from corrnet_lab.data.dataset import Data
from corrnet_lab.data.sources import locate, sha256
from corrnet_lab.data.transliteration.files import read_labelled_pairs, read_names
from corrnet_lab.data.transliteration.pairs import Labelled, Pair, WordPairs, with_look_alikes
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError

# With this many, a fifth of the pairs are true, about as in the NEWS 2010 test.
N_MISMATCHES = 4


class NEWS(WithCues):
    """The paper's transliteration data, for those who hold it. The files may lie in CORRNET_DATA.

    Where `tuning` has true pairs only, as the task's seed set does, false ones are made by mismatching those.
    Pairs that the test has too are dropped.
    """

    gives: ClassVar[type[Data]] = WordPairs

    train: str = setting("news/train.xml", "NEWS XML.")
    tuning: str = setting("news/seed.xml", "A table of labelled pairs, or NEWS XML.")
    test: str = setting("news/test.tsv", "A table of labelled pairs.")

    def checksums(self) -> dict[str, str]:
        return {name: sha256(path) for name, path in self._files().items()}

    def load(self) -> WordPairs:
        files = self._files()
        train, tuning, test = read_names(files["train"]), _read(files["tuning"]), read_labelled_pairs(files["test"])
        attested = {*train, *(pair for pair, label in tuning + test if label)}
        if all(label for _, label in test):
            raise CorrNetLabError(f"'{files['test']}' has no false pair, so any model would score 100.")
        tested = {pair for pair, _ in test}
        tuning = [(pair, label) for pair, label in tuning if pair not in tested]
        if not any(label for _, label in tuning):
            raise CorrNetLabError(f"The test has every true pair of '{files['tuning']}'. The threshold needs its own.")
        if all(label for _, label in tuning):
            tuning += _mismatched([pair for pair, _ in tuning], attested | tested)
        look_alikes = [with_look_alikes(part, attested) for part in (tuning, test)]
        return WordPairs.of(train, [tuning, test], look_alikes, self.cued)

    def _files(self) -> dict[str, Path]:
        return {name: locate(name, vars(self)[name]) for name in ("train", "tuning", "test")}


def _read(path: Path) -> Labelled:
    return [(pair, True) for pair in read_names(path)] if path.suffix.lower() == ".xml" else read_labelled_pairs(path)


def _mismatched(pairs: list[Pair], attested: set[Pair]) -> Labelled:
    # Unlike Generator, RandomState gives the same order in every NumPy release.
    partners = np.random.RandomState(0).randint(len(pairs), size=(len(pairs), N_MISMATCHES))
    made = (
        (english, pairs[other][1]) for (english, _), others in zip(pairs, partners, strict=True) for other in others
    )
    return [(pair, False) for pair in made if pair not in attested]
