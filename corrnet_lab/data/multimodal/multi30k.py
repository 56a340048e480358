from collections.abc import Iterable
from functools import cache
from itertools import chain, compress
from typing import Any, ClassVar

import numpy as np

from corrnet_lab import checks
from corrnet_lab.data.cache import cached
from corrnet_lab.data.cues import WithCues
from corrnet_lab.data.dataset import Data, Split
from corrnet_lab.data.derived import Derived
from corrnet_lab.data.multimodal.images import ImageFeatures, WithImages
from corrnet_lab.data.multimodal.kinds import Matching, Pairs
from corrnet_lab.data.multimodal.vectors import WithVectors
from corrnet_lab.data.needs import build_derived
from corrnet_lab.data.pinned import pinned
from corrnet_lab.data.pretrained.datasets import ENCODER_SETTINGS, WithEncoder
from corrnet_lab.data.reading import read_lines
from corrnet_lab.data.sources import Source, locate
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.text.corpus import Corpus
from corrnet_lab.text.encoded import EncodedCorpus
from corrnet_lab.text.vectors import WordVectors

SPLITS = ("train", "val", "test")
SUBSET, NETWORK = "flickr8k", "resnet50.a1_in1k"
SUBSET_FEATURES = Derived("multi30k_images")
MIN_WORD_COUNT = 2
MIN_COVERAGE = 0.8


class Multi30k(WithCues, WithImages, WithVectors, WithEncoder):
    """Descriptions of Flickr photos (Elliott et al. 2016). Only training images need features.

    Task 1 has one description of each photo, and its translation. Task 2 has five in each language, written
    independently; the n-th of one language is paired with the n-th of the other. Whatever the model, training uses only
    the photos that have features.
    """

    cli_name = "multi30k"
    gives: ClassVar[type[Data]] = Matching
    optional = ("stems", "lengths", "max_words", *ENCODER_SETTINGS)

    language: str = setting("de", valid=["de", "fr"])
    image_size: int = setting(300)
    task: int = setting(1, "1 for translations, or 2 for independent descriptions.", checks.integer(1, maximum=2))
    text: str = setting(
        "vectors",
        'The mean of its word vectors, or tokens in a Corpus. An encoder replaces either, and "both" keeps the tokens.',
        ["vectors", "tokens", "both"],
    )
    images: str | None = setting(
        SUBSET, '"flickr8k" for the features of a quarter of the photos, your own file or folder, or None.'
    )
    network: str = setting(NETWORK, "The timm model for a folder of pictures.")
    pairings: int = setting(
        1, "In task 2, with how many descriptions in the other language each one trains.", checks.integer(1, maximum=5)
    )
    max_words: int | None = setting(
        None, 'With text="tokens", the size of each language\'s vocabulary.', checks.integer(2, None)
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.one_of(*["de", "fr"][: 3 - self.task]).require("language", self.language)
        checks.integer(1, maximum=5 if self.task == 2 else 1).require("pairings", self.pairings)
        self.form = "encoder" if self.encoder and self.text != "both" else self.text
        if (self.language, self.form, self.vectors) == ("fr", "vectors", None):
            raise CorrNetLabError("There are no French vectors. Set dataset.vectors, or dataset.text=tokens.")
        if self.text == "both" and not self.encoder:
            raise CorrNetLabError("dataset.text=both needs a dataset.encoder.")
        if (self.stems or self.lengths) and self.form in ("vectors", "encoder"):
            raise CorrNetLabError("stems and lengths are further words of a bag, so they need dataset.text=tokens.")
        self.image_checksum = cache(lambda: self._features().checksum())

    def prerequisites(self) -> list[Source | Derived]:
        return [
            *self._texts(),
            *([] if self.images is None else [names_source("train")]),
            *([SUBSET_FEATURES] if self.images == SUBSET else []),
            *(self.derived_vectors() if self.form == "vectors" else []),
        ]

    def checksums(self) -> dict[str, str]:
        build_derived(self)
        checksums = {source.name: source.digest for source in self._texts()}
        if self.images is not None:
            checksums["derived images" if self.images == SUBSET else "images"] = self.image_checksum()
        return checksums | (self.vector_checksums() if self.form == "vectors" else self.encoder_checksums())

    def load(self) -> Matching:
        texts = {split: [descriptions(self.task, split, name) for name in self.languages] for split in SPLITS}
        rounds = range(len(texts["train"][0]))
        pictured, images = self._images(len(texts["train"][0][0]))
        encoded = pictured & (np.cumsum(pictured) <= self.max_encoded)
        if self.form == "encoder":
            pictured, images = encoded, [view[: self.max_encoded] for view in images]
        train = [
            self.cued(Corpus.from_texts(chain.from_iterable(compress(each, pictured) for each in language)))
            for language in texts["train"]
        ]
        held_out = [[self._pairs([language[n] for language in texts[split]]) for n in rounds] for split in SPLITS[1:]]
        views: list[Any] = [corpus.frequent(self.max_words, MIN_WORD_COUNT) for corpus in train]
        if self.form == "vectors":
            vectors = [self._vectors(view, train[view], chain.from_iterable(held_out)) for view in (0, 1)]

            def means(corpora: list[Corpus]) -> list[Any]:
                return [lexicon.means(corpus) for lexicon, corpus in zip(vectors, corpora, strict=True)]

            views, held_out = (
                means(train),
                [[Pairs(means(each.views), each.texts) for each in pairs] for pairs in held_out],
            )
        if self.encoder:
            has_features = np.tile(encoded[pictured], len(rounds))
            lines = [chain.from_iterable(compress(each, encoded) for each in language) for language in texts["train"]]
            views = [self._encoded(*each, has_features) for each in zip(views, lines, strict=True)]
            held_out = [
                [Pairs(list(map(self._encoded, each.views, each.texts)), each.texts) for each in pairs]
                for pairs in held_out
            ]
        note = f"Every row trains on the same {pictured.sum():,} of {len(pictured):,} photos, those that have features."
        return Matching(
            Split(self._in_all_pairings(views + [np.tile(view, (len(rounds), 1)) for view in images], pictured.sum())),
            self.languages,
            *held_out,
            note=None if pictured.all() or self.encoder else note,
        )

    def _encoded(self, corpus: Corpus, lines: Iterable[str], has_features: np.ndarray | None = None) -> Any:
        """`lines` are the corpus's sentences, or those that the mask picks."""
        features = self.encode(lines)
        places = np.arange(len(features)) if has_features is None else has_features.cumsum() * has_features - 1
        return features if self.form == "encoder" else EncodedCorpus(**vars(corpus), features=features, places=places)

    def _pairs(self, texts: list[list[str]]) -> Pairs:
        return Pairs([self.cued(Corpus.from_texts(each)) for each in texts], texts)

    def _texts(self) -> list[Source]:
        return [text_source(self.task, split, language) for split in SPLITS for language in self.languages]

    def _vectors(self, view: int, train: Corpus, held_out: Iterable[Pairs]) -> WordVectors:
        vectors = self.read(view, set(train.words).union(*(pairs.views[view].words for pairs in held_out)))
        share = len(train.in_vocabulary(vectors.words).tokens) / len(train.tokens)
        self.check_coverage(view, share, MIN_COVERAGE, "tokens")
        return vectors

    def _in_all_pairings(self, views: list[Any], n_photos: int) -> list[Any]:
        """The rows again for each further pairing, with the second language's moved on by one description."""
        if self.pairings == 1:
            return views
        rows = np.arange(views[0].shape[0])
        moved = np.concatenate([np.roll(rows, turn * n_photos) for turn in range(self.pairings)])
        orders = [moved if view == 1 else np.tile(rows, self.pairings) for view in range(len(views))]
        return [
            view.take(order) if isinstance(view, Corpus) else view[order]
            for view, order in zip(views, orders, strict=True)
        ]

    def _images(self, count: int) -> tuple[np.ndarray, list[np.ndarray]]:
        """Which training photos are used, and their view if there is one."""
        if self.images is None:
            return np.ones(count, bool), []

        def found() -> dict[str, np.ndarray]:
            return dict(zip(("pictured", "features"), self._features().of(photo_names("train")), strict=True))

        content = cached(self, ["features", self.image_checksum()], found)
        return content["pictured"], [self.image_view(lambda: content["features"], self.image_checksum())]

    def _features(self) -> ImageFeatures:
        path = SUBSET_FEATURES.path() if self.images == SUBSET else locate("images", self.images)
        return ImageFeatures(path, str(self.network))


def descriptions(task: int, split: str, language: str) -> list[list[str]]:
    """One list of a description of each photo, or five."""
    return [list(read_lines(path)) for path in text_source(task, split, language).fetch()]


def photo_names(split: str) -> list[str]:
    return list(read_lines(names_source(split).fetch()[0]))


def names_source(split: str) -> Source:
    return pinned(f"Multi30k {split} photo names", f"multi30k/task1/image_splits/{split}*")


def text_source(task: int, split: str, language: str) -> Source:
    return pinned(f"Multi30k {task} {split} {language}", f"multi30k/task{task}/raw/{split}*.{language}.gz")
