from collections.abc import Container
from itertools import islice
from typing import ClassVar

from corrnet_lab import checks
from corrnet_lab.checks import AUTO
from corrnet_lab.data.dataset import Data, Split
from corrnet_lab.data.derived import Derived
from corrnet_lab.data.multimodal.kinds import Lexicon
from corrnet_lab.data.multimodal.ratings import RatedWords
from corrnet_lab.data.needs import build_derived
from corrnet_lab.data.pinned import pinned
from corrnet_lab.data.reading import read_lines
from corrnet_lab.data.sources import Source
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError

# The CorrNet paper has 36,000 German pairs. The smaller Italian and Russian vocabularies allow fewer.
N_PAIRS = {"de": 36_000, "it": 15_000, "ru": 12_000}


class Dictionary(RatedWords):
    """The first `n_pairs` usable pairs of a MUSE dictionary (Conneau et al. 2018), commonest English words first."""

    gives: ClassVar[type[Data]] = Lexicon

    n_pairs: int | str = setting(AUTO, "Training pairs.", checks.integer(2, AUTO))

    def prerequisites(self) -> list[Source | Derived]:
        return [dictionary_source(self.language), *self.derived_vectors(), *self.excluded_sources()]

    def checksums(self) -> dict[str, str]:
        build_derived(self)
        source = dictionary_source(self.language)
        return {source.name: source.digest} | self.vector_checksums() | self.rating_checksums()

    def load(self) -> Lexicon:
        entries = read_dictionary(self.language)
        vectors = [self.read(view, words, borrowed=False) for view, words in enumerate(zip(*entries, strict=True))]
        count = N_PAIRS[self.language] if self.n_pairs == AUTO else int(self.n_pairs)
        pairs = usable_pairs(entries, [set(each.words) for each in vectors], count)
        if len(pairs) < (count // 4 if self.n_pairs == AUTO else count):
            raise CorrNetLabError(
                f"Only {len(pairs):,} of {count:,} pairs have vectors. Check the language, or set dataset.n_pairs."
            )
        texts = [[pair[view] for pair in pairs] for view in (0, 1)]
        allowed = self.may_train_on(texts)
        views = [each.of_words(words)[allowed] for each, words in zip(vectors, texts, strict=True)]
        return Lexicon(Split(views), self.languages, self.read, self.without_simlex)


def read_dictionary(language: str) -> list[tuple[str, str]]:
    """English first. The file has the other order."""
    lines = (line.partition(" @ ") for line in read_lines(dictionary_source(language).fetch()[0]))
    return [(english, foreign) for foreign, _, english in lines]


def usable_pairs(entries: list[tuple[str, str]], known: list[Container[str]], count: int) -> list[tuple[str, str]]:
    """Half of the entries are names or other words that translate as themselves, which teach nothing."""
    usable = (pair for pair in entries if pair[0] != pair[1] and pair[0] in known[0] and pair[1] in known[1])
    return list(islice(usable, count))


def dictionary_source(language: str) -> Source:
    return pinned(f"MUSE en-{language}", f"words/dictionaries/en-{language}.dict")
