import hashlib
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice, product
from pathlib import Path
from typing import Any, ClassVar

from rapidfuzz.distance import Levenshtein

from corrnet_lab.data.cache import cached
from corrnet_lab.data.cues import WithCues
from corrnet_lab.data.dataset import Data
from corrnet_lab.data.pinned import pinned
from corrnet_lab.data.reading import read_lines
from corrnet_lab.data.sources import Source
from corrnet_lab.data.transliteration.files import read_names
from corrnet_lab.data.transliteration.pairs import Labelled, Pair, WordPairs, with_look_alikes
from corrnet_lab.declaring import setting
from corrnet_lab.text.tokens import english_words, hindi_words

N_TITLES = 1000
# A word that is at most this like every attested spelling is no transliteration.
MAX_FALSE_SIMILARITY = 0.4


class WikiTitles(WithCues):
    """The open stand-in for the NEWS 2010 mining test: word pairs from linked Wikipedia titles.

    Dakshina's attested spellings (Roark et al. 2020) give the labels, and titles with a doubtful pair are left
    out. `train` is "news2012" or "dakshina", less every pair that shares a word with the test or tuning titles.
    """

    cli_name = "wikititles"
    gives: ClassVar[type[Data]] = WordPairs

    train: str = setting("news2012", "Where the training pairs come from.", ["news2012", "dakshina"])

    def __post_init__(self) -> None:
        super().__post_init__()
        self.titles = pinned("Wikipedia titles", "translit/wikititles/*")
        self.lexicon = pinned("Dakshina", "translit/dakshina/*")
        self.names = pinned("NEWS 2012", "translit/news2012/*") if self.train == "news2012" else self.lexicon

    def checksums(self) -> dict[str, str]:
        return {source.name: source.digest for source in self.prerequisites()}

    def prerequisites(self) -> list[Source]:
        return [self.titles, self.lexicon, self.names]

    def load(self) -> WordPairs:
        return WordPairs.of(**cached(self, self.checksums(), self._pairs), cued=self.cued)

    def _pairs(self) -> dict[str, Any]:
        lexicons = [list(_read_lexicon(path)) for path in self.lexicon.fetch()]
        attested = set(chain.from_iterable(lexicons))
        titles = _labelled_titles(self.titles.fetch()[0], attested)
        test, tuning = (list(chain.from_iterable(islice(titles, N_TITLES))) for _ in range(2))
        tested = {pair for pair, _ in test}
        tuning = [(pair, label) for pair, label in tuning if pair not in tested]
        held_out = {word for pair, _ in test + tuning for word in pair}
        train = read_names(self.names.fetch()[0]) if self.train == "news2012" else dict.fromkeys(lexicons[0])
        return {
            "train": [pair for pair in train if held_out.isdisjoint(pair)],
            "mining": [tuning, test],
            "look_alikes": [with_look_alikes(part, attested) for part in (tuning, test)],
        }


def _read_lexicon(path: Path) -> Iterator[Pair]:
    for line in read_lines(path):
        hindi, english, _ = line.split("\t")
        yield english, hindi


def _labelled_titles(path: Path, attested: set[Pair]) -> Iterator[Labelled]:
    """All word pairs of each title whose labels are beyond doubt, in the order of the titles' hashes."""
    spellings = defaultdict(list)
    for english, hindi in attested:
        spellings[hindi].append(english)
    titles = {}
    for line in read_lines(path):
        hindi, _, english = line.partition("|||")
        sides = english_words(english), hindi_words(hindi)
        if all(sides) and not any(map(str.isdigit, line)) and all(word in spellings for word in sides[1]):
            titles[hashlib.sha256("\t".join(map(" ".join, sides)).encode()).hexdigest()] = sides
    for _, sides in sorted(titles.items()):
        pairs = list(product(*sides))
        best = [max(Levenshtein.normalized_similarity(word, known) for known in spellings[of]) for word, of in pairs]
        if all(value == 1 or value <= MAX_FALSE_SIMILARITY for value in best):
            yield [(pair, value == 1) for pair, value in zip(pairs, best, strict=True)]
