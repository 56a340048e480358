"""What all cross-language datasets share."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from corrnet_lab import checks
from corrnet_lab.data.cache import cached
from corrnet_lab.data.cues import WithCues
from corrnet_lab.data.dataset import Data, Split
from corrnet_lab.data.documents.labelled import Documents, Stories
from corrnet_lab.data.documents.parallel import ENGLISH, LineFiles, ParallelText
from corrnet_lab.data.pretrained.datasets import ENCODER_SETTINGS, WithEncoder
from corrnet_lab.data.pretrained.hub import pinned_name, revision_of
from corrnet_lab.data.pretrained.translation import check_language, translate
from corrnet_lab.data.reading import read_lines
from corrnet_lab.data.sources import Source, locate, sha256
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError, LanguageMissingError
from corrnet_lab.numerics.blocks import limited
from corrnet_lab.text.corpus import Corpus

MIN_WORD_COUNT = 2
FOREIGN_LANGUAGES = ("de", "fr", "es")


@dataclass(frozen=True)
class Bilingual(Data):
    """The views are English and another language. All else is read only if a task asks for it, by language.

    `translated` gives a language's test documents as the user had them translated into the other, or None.
    `english_translated` gives the English documents as a pretrained translator puts them in the other language.
    If it is `encoded`, the views and the documents are a pretrained encoder's features.
    """

    holds = "parallel text and documents"

    languages: list[str]
    documents: Callable[[str], Documents]
    test_texts: Callable[[str], list[str]]
    translated: Callable[[str], Corpus | None]
    smoothing: bool = False
    english_translated: Callable[[], Documents] | None = None
    encoded: bool = False

    def fit_arguments(self, model: Any) -> tuple[list[Any], dict[str, Any]]:
        """A model that cannot learn from the documents still gets them through the smoothing."""
        views, options = super().fit_arguments(model)
        return views, {} if self.smoothing and not model.uses_unpaired else options

    def labelled_in(self, source: str) -> Self:
        """All that a trial of a search gets: no test document, and no label of the other language."""
        pools = {language: self.documents(language).pool_only(language == source) for language in self.languages}
        hidden = replace(self, test_texts=lambda _: [], translated=lambda _: None, english_translated=None)
        return replace(hidden, documents=pools.__getitem__)


class CrossLanguage(WithCues, WithEncoder):
    """Parallel text in English and `language`, and documents of four classes in each."""

    gives: ClassVar[type[Data]] = Bilingual
    classes: ClassVar[list[str]]
    foreign_languages: ClassVar[tuple[str, ...]] = FOREIGN_LANGUAGES
    grading_only: ClassVar[tuple[str, ...]] = ("translations", "translator")
    optional = ("stems", "lengths", *ENCODER_SETTINGS, "translator")

    language: str = setting(
        "de", "The one beside English.", list(FOREIGN_LANGUAGES), config="${oc.select:direction.language,de}"
    )
    merge: int = setting(5, "How many adjacent sentence pairs form one bag.", checks.integer(1))
    max_words: int = setting(
        20_000, "The size of each language's vocabulary, from the parallel text alone.", checks.integer(2)
    )
    max_pairs: int | None = setting(None, "Use only the first so many pairs.", checks.integer(2, None))
    monolingual: bool = setting(False, "Whether models also learn from the documents, without labels or the test set.")
    smoothing: bool = setting(
        False, "With monolingual, whether any model's word vectors may be smoothed by those documents after its fit."
    )
    parallel: list[str] | None = setting(None, "Two line-aligned files, English first, in place of the parallel text.")
    translations: str | None = setting(
        None, "A folder in which de_en.txt, say, has the German test documents in English."
    )
    translator: str | None = setting(
        None, "A pretrained T5, which translates the English documents, in place of any other translation."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.language not in self.foreign_languages:
            raise LanguageMissingError(f"{type(self).__name__} has no documents in {self.language!r}.")
        if self.smoothing and not self.monolingual:
            raise CorrNetLabError("smoothing reads the monolingual documents, so it needs dataset.monolingual=true.")
        if self.encoder and (self.monolingual or self.stems or self.lengths or self.translations or self.translator):
            raise CorrNetLabError("dataset.encoder takes no monolingual documents, stems, lengths or translations.")
        if self.translator:
            check_language(self.language)
        self.languages = [ENGLISH, self.language]
        self.text = self.own_text() if self.parallel is None else self._users_text(self.parallel)

    @abstractmethod
    def own_text(self) -> ParallelText: ...

    @abstractmethod
    def stories(self, language: str) -> Stories: ...

    @abstractmethod
    def story_checksums(self, language: str) -> dict[str, str]: ...

    def story_sources(self, language: str) -> list[Source]:
        return []

    def prerequisites(self) -> list[Source]:
        return [*self.text.sources(), *(self.task_sources() if self.monolingual else [])]

    def task_sources(self) -> list[Source]:
        return [source for language in self.languages for source in self.story_sources(language)]

    def checksums(self) -> dict[str, str]:
        checksums = dict(self.text.checksums())
        for language in self.languages:
            checksums |= self.story_checksums(language)
            if (path := self._translation_file(language)) and path.exists():
                checksums[f"translations {path.name}"] = sha256(path)
        translator = {"translator": revision_of(pinned_name(self.translator))} if self.translator else {}
        return checksums | translator | self.encoder_checksums()

    def load(self) -> Bilingual:
        pairs = cached(self, [self.languages, self.text.checksums()], self._tokenized_pairs)
        if self.encoder:  # the pairs have been checked by now
            return self._encoded()
        corpora = [self.cued(Corpus(**pairs[language])) for language in self.languages]
        if self.max_pairs:
            corpora = [corpus.select(np.arange(len(corpus.lengths)) < self.max_pairs) for corpus in corpora]
        documents = cache(self._documents)
        return Bilingual(
            Split([corpus.frequent(self.max_words, MIN_WORD_COUNT).merged(self.merge) for corpus in corpora]),
            self.languages,
            documents,
            self._test_texts,
            lambda language: self._translated(language, len(documents(language).test_labels)),
            unpaired=[documents(language).pool for language in self.languages] if self.monolingual else None,
            smoothing=self.smoothing,
            english_translated=cache(self._english_translated) if self.translator else None,
        )

    def _encoded(self) -> Bilingual:
        identity = [self.languages, self.text.checksums(), self.max_pairs, self.max_encoded]
        chosen = cached(self, identity, self._pairs_to_encode)
        documents = cache(lambda language: self._documents(language).remade(self._texts(language), self.encode))
        train = Split([self.encode(chosen[language]) for language in self.languages])
        return Bilingual(train, self.languages, documents, self._test_texts, lambda _: None, encoded=True)

    def _pairs_to_encode(self) -> dict[str, Any]:
        """Evenly spaced pairs of single sentences."""
        pairs = list(islice(filter(all, zip(*map(self.text.sentences, self.languages), strict=False)), self.max_pairs))
        rows = limited(np.arange(len(pairs)), self.max_encoded)
        return {language: [pairs[row][side] for row in rows] for side, language in enumerate(self.languages)}

    def _english_translated(self) -> Documents:
        def translated(texts: list[str]) -> Corpus:
            return self.cued(Corpus.from_texts(translate(texts, self.language, str(self.translator))))

        return self._documents(ENGLISH).remade(self._texts(ENGLISH), translated)

    def _users_text(self, files: Any) -> LineFiles:
        if not isinstance(files, list) or len(files) != 2:
            raise CorrNetLabError(f"parallel={files!r} is not valid. Use two files, such as [text.en,text.de].")
        return LineFiles(dict(zip(self.languages, map(partial(locate, "parallel"), files), strict=True)))

    def _tokenized_pairs(self) -> dict[str, Any]:
        corpora = {language: Corpus.from_texts(self.text.sentences(language)) for language in self.languages}
        # Blank lines at the end of a file shift nothing.
        lengths = [np.trim_zeros(corpus.lengths, "b") for corpus in corpora.values()]
        n_pairs = min(len(corpus.lengths) for corpus in corpora.values())
        if not 1 < max(map(len, lengths)) <= n_pairs:
            counts = " and ".join(f"{len(each):,} lines in {name}" for name, each in zip(corpora, lengths, strict=True))
            raise CorrNetLabError(
                f"The parallel text has {counts}. It needs a line feed after each sentence, and line i of one "
                "language must translate line i of the other."
            )
        both = np.flatnonzero(np.all([corpus.lengths[:n_pairs] for corpus in corpora.values()], axis=0))
        return {name: vars(each.select(np.isin(np.arange(len(each.lengths)), both))) for name, each in corpora.items()}

    def _documents(self, language: str) -> Documents:
        identity = [type(self).__name__, language, self.story_checksums(language)]
        documents = Documents.of(cached(self, identity, lambda: self.stories(language).tokenized(self.classes)))
        return replace(documents, pool=self.cued(documents.pool), test=self.cued(documents.test))

    def _texts(self, language: str) -> dict[str, list[str]]:
        """Finding near copies takes many seconds, so what is left of the stories is cached."""
        identity = [type(self).__name__, language, self.story_checksums(language), "texts"]
        return cached(self, identity, lambda: self.stories(language).labelled_texts())

    def _test_texts(self, language: str) -> list[str]:
        return [" ".join(story.text.split()) for story in self.stories(language).test]

    def _translation_file(self, language: str) -> Path | None:
        if self.translations is None:
            return None
        (other,) = set(self.languages) - {language}
        return locate("translations", self.translations) / f"{language}_{other}.txt"

    def _translated(self, language: str, expected: int) -> Corpus | None:
        if (path := self._translation_file(language)) is None:
            return None
        if not path.exists():
            raise CorrNetLabError(f"There is no '{path}', with the translated test documents of this direction.")
        corpus = Corpus.from_texts(read_lines(path))
        if not len(np.trim_zeros(corpus.lengths, "b")) <= expected <= len(corpus.lengths):
            raise CorrNetLabError(
                f"'{path}' has {len(corpus.lengths):,} lines, and there are {expected:,} test documents. "
                "Translate, line by line, the files that task=test_documents writes."
            )
        return self.cued(corpus.select(np.arange(len(corpus.lengths)) < expected))
