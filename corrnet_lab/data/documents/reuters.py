"""Reuters RCV1 and RCV2 in the three forms that researchers hold. NIST licenses the text, so nothing is downloaded."""

import ast
import hashlib
import logging
import re
import zipfile
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from corrnet_lab import checks
from corrnet_lab.data.documents.base import CrossLanguage
from corrnet_lab.data.documents.labelled import Stories, Story
from corrnet_lab.data.documents.parallel import ENGLISH, ParallelText, europarl_v7
from corrnet_lab.data.reading import read_lines, read_xml, text_of
from corrnet_lab.data.sources import digest_of, locate, sha256
from corrnet_lab.errors import CorrNetLabError

log = logging.getLogger(__name__)

TOPICS = ["CCAT", "ECAT", "GCAT", "MCAT"]
NAMES = {"en": "english", "de": "german", "fr": "french", "es": "spanish"}
# Existing readers of RCV2 meet a few broken files. More than this share means that something else is wrong.
MAX_BROKEN_SHARE = 0.01
_MLDOC_LINE = re.compile(rf'"?(?P<topic>{"|".join(TOPICS)})"?[\s,;]+"?(?P<text>.+)', re.IGNORECASE)


@dataclass
class _UsersCopy(CrossLanguage):
    """Europarl v7, and the documents under `folder`, which may lie in CORRNET_DATA."""

    classes: ClassVar[list[str]] = TOPICS

    folder: str = "."

    def own_text(self) -> ParallelText:
        return europarl_v7(self.language)

    @abstractmethod
    def files(self, language: str) -> dict[str, Any]:
        """All that `stories` reads, by a name that says what it is."""

    def story_checksums(self, language: str) -> dict[str, str]:
        checksums = {name: sha256(path) for name, path in self.files(language).items()}
        return {f"{type(self).__name__} {language}": digest_of(checksums)}

    def _located(self, inside: str) -> Path:
        return locate("folder", Path(str(self.folder), inside))


@dataclass
class Reuters(_UsersCopy):
    """NewsML files, loose or zipped, under rcv1/ and RCV2_Multilingual_Corpus/LANGUAGE/.

    A fixed sample of `max_stories` files is read per language. A story is labelled if it has exactly one of
    the four top-level topics.
    """

    max_stories: int = 20_000

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.integer("max_stories", self.max_stories, 10)

    def files(self, language: str) -> dict[str, Any]:
        folder = self._located("rcv1" if language == ENGLISH else f"RCV2_Multilingual_Corpus/{NAMES[language]}")
        if not (found := {path.name: path for path in _newsml_files(folder)}):
            raise CorrNetLabError(f"There are no NewsML files under '{folder}'. Unpack the corpus there.")
        sample = sorted(found, key=lambda name: hashlib.sha256(name.encode()).digest())[: self.max_stories]
        return {name: found[name] for name in sample}

    def stories(self, language: str) -> Stories:
        stories, errors = [], []
        for path in self.files(language).values():
            try:
                stories.append(read_newsml(path))
            except CorrNetLabError as error:
                errors.append(error)
        if errors:
            message = f"{len(errors)} of {len(errors) + len(stories)} stories cannot be read. {errors[0]}"
            if len(errors) > MAX_BROKEN_SHARE * (len(errors) + len(stories)):
                raise CorrNetLabError(message)
            log.warning(message)
        return Stories.split(story for story in stories if story.text)


def _newsml_files(folder: Path) -> Iterator[Any]:
    for path in folder.rglob("[!.]*"):
        if path.suffix.lower() == ".xml":
            yield path
        elif path.suffix.lower() == ".zip":
            try:
                root = zipfile.Path(path)
            except zipfile.BadZipFile as error:
                raise CorrNetLabError(f"'{path}' is damaged: {error}.") from error
            members = (root / name for name in root.root.namelist() if name.lower().endswith(".xml"))
            yield from (member for member in members if not member.name.startswith("."))


def read_newsml(path: Any) -> Story:
    if (item := read_xml(path)).tag != "newsitem":
        raise CorrNetLabError(f"'{path}' is not NewsML: its root is <{item.tag}>, not <newsitem>.")
    codes = {code.get("code") for code in item.iterfind("metadata/codes[@class='bip:topics:1.0']/code")}
    topics = [topic for topic in TOPICS if topic in codes]
    text = " ".join(map(text_of, [*item.iterfind("headline"), *item.iterfind("text/p")]))
    return Story(text.strip(), topics[0] if len(topics) == 1 else None)


class KlementievFolders(_UsersCopy):
    """The English and German split of Klementiev, Titov and Bhattarai (2012): one text file per story.

    `folder` has train/EN1000/C/ and the like for each size and class, and test/en/C/ and the like.
    """

    foreign_languages = ("de",)

    def files(self, language: str) -> dict[str, Any]:
        train, test = self._located("train"), self._located(f"test/{language}")
        sets = [path for path in train.iterdir() if re.fullmatch(rf"{language}\d+", path.name, re.IGNORECASE)]
        if not sets:
            raise CorrNetLabError(f"'{train}' has no training set such as {language.upper()}1000.")
        files: dict[str, Path] = {}
        for part in [*sorted(sets), test]:
            for topic in TOPICS:
                if not (paths := sorted(part.glob(f"{topic[0]}/[!.]*"))):
                    raise CorrNetLabError(f"There are no stories in '{part / topic[0]}'.")
                files |= {f"{'test' if part is test else part.name}/{topic}/{path.name}": path for path in paths}
        return files

    def stories(self, language: str) -> Stories:
        parts: dict[str, list[Story]] = {}
        for name, path in self.files(language).items():
            part, topic, _ = name.split("/")
            parts.setdefault(part, []).append(Story(" ".join(read_lines(path)), topic))
        test = parts.pop("test")
        return Stories.published(parts.values(), test)


class MLDoc(_UsersCopy):
    """The files that MLDoc's script generates (Schwenk and Li 2018), such as german.train.1000 and german.test.

    Its classes are balanced, unlike the paper's, so its scores count as a stand-in's.
    """

    def files(self, language: str) -> dict[str, Any]:
        test, name = self._located(f"{NAMES[language]}.test"), NAMES[language]
        if not (sets := [path for path in test.parent.glob(f"{name}.train.*") if path.suffix[1:].isdigit()]):
            raise CorrNetLabError(f"'{test.parent}' has no training set such as {name}.train.1000.")
        return {path.name: path for path in [*sorted(sets), test]}

    def stories(self, language: str) -> Stories:
        *training_sets, test = map(read_mldoc, self.files(language).values())
        return Stories.published(training_sets, test)


def read_mldoc(path: Path) -> list[Story]:
    """Lines of a topic, a tab and the text, which MLDoc's script writes as a bytes literal under Python 3."""
    stories = []
    for number, line in enumerate(read_lines(path, newline=None), start=1):
        place = f"'{path}', line {number},"
        if match := _MLDOC_LINE.fullmatch(line.strip()):
            stories.append(Story(_decoded(match["text"], place), match["topic"].upper()))
        elif line.strip():
            raise CorrNetLabError(f"{place} starts {line[:20]!r}. It needs one of {', '.join(TOPICS)}, and a text.")
    if not stories:
        raise CorrNetLabError(f"'{path}' has no stories.")
    return stories


def _decoded(text: str, place: str) -> str:
    try:
        return ast.literal_eval(text).decode() if text.startswith(("b'", 'b"')) else text
    except (SyntaxError, ValueError, AttributeError) as error:
        raise CorrNetLabError(f"{place} has a bytes literal that is cut off or is not UTF-8.") from error
