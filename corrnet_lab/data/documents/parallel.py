"""Where parallel sentences come from. Each reader streams one language at a time."""

import html
import tarfile
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Protocol

from corrnet_lab.data.pinned import pinned
from corrnet_lab.data.reading import lines_of, read_lines, read_xml, text_of
from corrnet_lab.data.sources import Source, find, sha256
from corrnet_lab.errors import CorrNetLabError

ENGLISH = "en"
# The endings of a language's line-aligned files.
SUFFIXES = {"en": (".en", ".eng"), "de": (".de", ".deu"), "es": (".es",)}


class ParallelText(Protocol):
    def checksums(self) -> dict[str, str]: ...

    def sources(self) -> list[Source]: ...

    def sentences(self, language: str) -> Iterator[str]: ...


class OpenText:
    """Samples of Europarl and of WMT's news text: far less than the paper's two million pairs."""

    def __init__(self, language: str) -> None:
        comtrans = pinned("COMTRANS", "cldc/europarl_de-en/*")
        wmt = pinned("WMT Europarl", "cldc/europarl_wmt/*")
        news = pinned("WMT news", "cldc/newstest_de-en/*")
        commentary = pinned("News Commentary", "cldc/newscommentary_es-en/*")
        self.parts = {
            "de": [(comtrans, _comtrans), (wmt, _aligned), (news, _aligned)],
            "fr": [(pinned("Europarl-ConcoDisco", "cldc/europarl_fr-en/*"), _chunks)],
            "es": [(commentary, _escaped)],
        }[language]

    def checksums(self) -> dict[str, str]:
        return {source.name: source.digest for source in self.sources()}

    def sources(self) -> list[Source]:
        return [source for source, _ in self.parts]

    def sentences(self, language: str) -> Iterator[str]:
        return chain.from_iterable(read(source, language) for source, read in self.parts)


def _aligned(source: Source, language: str) -> Iterator[str]:
    for name, path in zip(source.checksums, source.fetch(), strict=True):
        if name.endswith(SUFFIXES[language]):
            yield from read_lines(path)


def _escaped(source: Source, language: str) -> Iterator[str]:
    return map(html.unescape, _aligned(source, language))


def _comtrans(source: Source, language: str) -> Iterator[str]:
    """Each pair has three lines: German, English and their word alignment."""
    return islice(read_lines(source.fetch()[0], "latin-1"), int(language == ENGLISH), None, 3)


def _chunks(source: Source, language: str) -> Iterator[str]:
    for path in source.fetch():
        for chunk in read_xml(path).iter("ParallelChunk"):
            yield " ".join(map(text_of, chunk.findall(language)))


class LineFiles:
    """Two files in which line i of one translates line i of the other."""

    def __init__(self, files: dict[str, Path]) -> None:
        self.files = files

    def checksums(self) -> dict[str, str]:
        return {f"parallel text, {language}": sha256(path) for language, path in self.files.items()}

    def sources(self) -> list[Source]:
        return []

    def sentences(self, language: str) -> Iterator[str]:
        return read_lines(self.files[language])


class EuroparlArchive:
    """Europarl v7 (Koehn 2005), read straight from the archive that WMT 2013 distributes."""

    def __init__(self, language: str) -> None:
        self.stem, self.source = _europarl_stem(language), pinned("Europarl v7", "europarl/*")

    def checksums(self) -> dict[str, str]:
        return self.source.checksums

    def sources(self) -> list[Source]:
        return [self.source]

    def sentences(self, language: str) -> Iterator[str]:
        (path,), wanted = self.source.fetch(), f"training/{self.stem}.{language}"
        with tarfile.open(path) as archive:
            for member in archive:
                if member.name.endswith(wanted) and (file := archive.extractfile(member)):
                    yield from lines_of(file, f"{path}/{wanted}")
                    return
        raise CorrNetLabError(f"'{path}' has no member {wanted}.")


def europarl_v7(language: str) -> ParallelText:
    """The unpacked files, where the user has them, or else the download."""
    stem = f"europarl/{_europarl_stem(language)}"
    found = {each: path for each in (ENGLISH, language) if (path := find(f"{stem}.{each}"))}
    return LineFiles(found) if len(found) == 2 else EuroparlArchive(language)


def _europarl_stem(language: str) -> str:
    return f"europarl-v7.{language}-en"
