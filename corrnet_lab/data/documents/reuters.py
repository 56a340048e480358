"""Reuters RCV1 and RCV2. NIST licenses the text, so it is never downloaded."""

import hashlib
import logging
import zipfile
import zlib
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import ClassVar

from corrnet_lab import checks
from corrnet_lab.data.documents.base import CrossLanguage
from corrnet_lab.data.documents.labelled import Stories, Story
from corrnet_lab.data.documents.parallel import ENGLISH, ParallelText, europarl_v7
from corrnet_lab.data.reading import parse_xml, text_of
from corrnet_lab.data.sources import digest_of, locate
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError

log = logging.getLogger(__name__)

TOPICS = ["CCAT", "ECAT", "GCAT", "MCAT"]
NAMES = {"en": "english", "de": "german", "fr": "french", "es": "spanish"}
# Existing readers of RCV2 meet a few broken files. More than this share means that something else is wrong.
MAX_BROKEN_SHARE = 0.01


class UsersCopy(CrossLanguage):
    """Europarl v7, and the documents under `folder`, which may lie in CORRNET_DATA."""

    classes: ClassVar[list[str]] = TOPICS

    max_words: int = setting(40_000)
    folder: str = setting("reuters", "Where your copy is. It may lie in CORRNET_DATA.")

    def own_text(self) -> ParallelText:
        return europarl_v7(self.language)

    @abstractmethod
    def file_checksums(self, language: str) -> dict[str, str]: ...

    def story_checksums(self, language: str) -> dict[str, str]:
        return {f"{type(self).__name__} {language}": digest_of(self.file_checksums(language))}

    def _located(self, inside: str) -> Path:
        return locate("folder", Path(str(self.folder), inside))


class Reuters(UsersCopy):
    """Europarl v7, and your copy of Reuters RCV1 and RCV2.

    It reads NewsML files, loose or zipped, under rcv1/ and RCV2_Multilingual_Corpus/LANGUAGE/.
    A fixed sample of `max_stories` files is read per language. A story is labelled if it has exactly one of
    the four top-level topics.
    """

    max_stories: int = setting(20_000, "The files that are read for each language.", checks.integer(10))

    def __post_init__(self) -> None:
        super().__post_init__()
        self.files = cache(self._sample)

    def _sample(self, language: str) -> dict[str, bytes]:
        folder = self._located("rcv1" if language == ENGLISH else f"RCV2_Multilingual_Corpus/{NAMES[language]}")
        if not (found := dict(_newsml_files(folder))):
            raise CorrNetLabError(f"There are no NewsML files under '{folder}'. Unpack the corpus there.")
        sample = sorted(found, key=lambda name: hashlib.sha256(name.encode()).digest())[: self.max_stories]
        contents, zipped = {}, defaultdict(list)
        for name in sample:
            path, member = found[name]
            if member:
                zipped[path].append(name)
            else:
                contents[name] = path.read_bytes()
        for path, names in zipped.items():
            with _opened(path) as archive:
                contents |= {name: archive.read(found[name][1]) for name in names}
        return {name: contents[name] for name in sample}

    def file_checksums(self, language: str) -> dict[str, str]:
        return {name: hashlib.sha256(content).hexdigest() for name, content in self.files(language).items()}

    def stories(self, language: str) -> Stories:
        stories, errors = [], []
        for name, content in self.files(language).items():
            try:
                stories.append(read_newsml(content, name))
            except CorrNetLabError as error:
                errors.append(error)
        if errors:
            message = f"{len(errors)} of {len(errors) + len(stories)} stories cannot be read. {errors[0]}"
            if len(errors) > MAX_BROKEN_SHARE * (len(errors) + len(stories)):
                raise CorrNetLabError(message)
            log.warning(message)
        return Stories.split(story for story in stories if story.text)


def _newsml_files(folder: Path) -> Iterator[tuple[str, tuple[Path, str]]]:
    """BATCH/FILE, which is the same for a story whether or not it is zipped, with its file and any member."""
    for path in folder.rglob("[!.]*"):
        if path.suffix.lower() == ".xml":
            yield f"{path.parent.name}/{path.name}", (path, "")
        elif path.suffix.lower() == ".zip":
            with _opened(path) as archive:
                members = archive.namelist()
            for member in members:
                batch, name = f"{path.stem}/{member}".split("/")[-2:]
                if name.lower().endswith(".xml") and not name.startswith("."):
                    yield f"{batch}/{name}", (path, member)


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise CorrNetLabError(f"'{path}' is damaged: {error}.") from error


def read_newsml(content: bytes, name: str) -> Story:
    if (item := parse_xml(content, name)).tag != "newsitem":
        raise CorrNetLabError(f"'{name}' is not NewsML: its root is <{item.tag}>, not <newsitem>.")
    codes = {code.get("code") for code in item.iterfind("metadata/codes[@class='bip:topics:1.0']/code")}
    topics = [topic for topic in TOPICS if topic in codes]
    text = " ".join(map(text_of, [*item.iterfind("headline"), *item.iterfind("text/p")]))
    return Story(text.strip(), topics[0] if len(topics) == 1 else None)
