"""The open stand-ins for WIW: one drawing for each concept, with its label in four languages."""

import hashlib
import json
import re
from abc import abstractmethod
from itertools import compress
from pathlib import Path
from typing import ClassVar, NamedTuple

import numpy as np

from corrnet_lab.data.derived import Derived
from corrnet_lab.data.multimodal.triples import Entries, WordImageWord, split_by_position
from corrnet_lab.data.multimodal.word_classes import class_of
from corrnet_lab.data.pinned import pinned
from corrnet_lab.data.reading import finite_table, read_arrays, read_xml, text_of
from corrnet_lab.data.sources import Source, sha256
from corrnet_lab.text.corpus import Corpus

LANGUAGES = ("en", "de", "it", "ru")
MIN_COVERAGE = 0.25
_INFINITIVE = {"en": re.compile("^to "), "it": re.compile("^(per|da) ", re.IGNORECASE)}


class Concept(NamedTuple):
    name: str
    picture: str
    labels: dict[str, str]
    word_class: str | None


class Symbols(WordImageWord):
    """Concepts are ordered by a hash of their names and split by WIW's rule.

    A label is the mean of its words' vectors. A concept is dropped if a word of either label has none.
    """

    name: ClassVar[str]

    @classmethod
    @abstractmethod
    def concepts(cls) -> list[Concept]: ...

    @classmethod
    def source(cls) -> Source:
        return pinned(f"{cls.__name__} labels", f"wiw/{cls.name}/upstream/*")

    @classmethod
    def features(cls) -> Derived:
        return Derived(f"{cls.name}_images")

    def prerequisites(self) -> list[Source | Derived]:
        return [self.source(), self.features(), *self.derived_vectors(), *self.excluded_sources()]

    def own_checksums(self) -> dict[str, str]:
        labels = {self.source().name: self.source().digest}
        return labels | {f"derived {self.features().name}": sha256(self.features().path())} | self.vector_checksums()

    def entries(self) -> Entries:
        arrays = read_arrays(path := self.features().path(), "image_ids", "features")
        features = dict(zip(arrays["image_ids"].tolist(), finite_table(arrays["features"], path), strict=True))
        concepts = [concept for concept in self.concepts() if concept.picture in features]
        concepts.sort(key=lambda concept: hashlib.sha256(concept.name.encode()).digest())
        views, covered = [], np.ones(len(concepts), bool)
        for view, language in enumerate(self.languages):
            labels = Corpus.from_texts(concept.labels[language] for concept in concepts)
            vectors = self.read(view, labels.words)
            whole = (labels.in_vocabulary(vectors.words).lengths == labels.lengths) & (labels.lengths > 0)
            self.check_coverage(view, whole.mean(), MIN_COVERAGE, "labels")
            covered &= whole
            views.append(vectors.means(labels))
        kept = list(compress(concepts, covered))
        return Entries(
            [[concept.labels[language] for concept in kept] for language in self.languages],
            [*(view[covered] for view in views), np.array([features[concept.picture] for concept in kept])],
            split_by_position(len(concepts))[covered],
            [concept.word_class for concept in kept if concept.word_class],
        )


class Mulberry(Symbols):
    """Stand-in for wiw: Steve Lee's Mulberry Symbols, with the Cboard app's labels, most of them machine-translated."""

    name = "mulberry"

    @classmethod
    def concepts(cls) -> list[Concept]:
        files = {path.name[:2]: json.loads(path.read_bytes()) for path in cls.source().fetch()}
        concepts: dict[str, Concept] = {}
        for symbol in files["mu"]:
            name, picture = symbol["id"], Path(symbol["src"]).name
            labels = {language: " ".join(files[language][name].split()) for language in LANGUAGES}
            if name.split(".")[1] != "alphabet" and (english := labels["en"].lower()) not in concepts:
                if verb := picture.endswith(",_to.svg"):
                    labels |= {language: start.sub("", labels[language]) for language, start in _INFINITIVE.items()}
                concepts[english] = Concept(name, picture, labels, "verbs" if verb else class_of(english))
        return list(concepts.values())


class Emoji(Symbols):
    """Stand-in for wiw: Noto's emoji, with their names from Unicode's CLDR 41."""

    name = "emoji"

    @classmethod
    def concepts(cls) -> list[Concept]:
        names = {
            path.stem: {
                each.attrib["cp"]: text_of(each) for each in read_xml(path).iterfind(".//annotation[@type='tts']")
            }
            for path in cls.source().fetch()
        }
        concepts = []
        for emoji in names["en"]:
            if all(emoji in in_language for in_language in names.values()):
                name = "u" + "_".join(f"{ord(point):04x}" for point in emoji if point != "\ufe0f")
                concepts.append(
                    Concept(
                        name, f"emoji_{name}.png", {key: in_language[emoji] for key, in_language in names.items()}, None
                    )
                )
        return concepts
