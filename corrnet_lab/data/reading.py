"""Opening text and XML, with errors that name the file."""

import io
import lzma
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any
from xml.etree import ElementTree

from corrnet_lab.errors import CorrNetLabError


def open_bytes(path: Path) -> IO[bytes]:
    return lzma.open(path) if path.suffix == ".xz" else path.open("rb")


def read_lines(path: Path, encoding: str = "utf-8-sig", newline: str | None = "\n") -> Iterator[str]:
    return lines_of(open_bytes(path), str(path), encoding, newline)


def lines_of(file: IO[bytes], name: str, encoding: str = "utf-8-sig", newline: str | None = "\n") -> Iterator[str]:
    """A stream of lines. By default only a line feed ends one, since a stray return would misalign two files."""
    with io.TextIOWrapper(file, encoding, newline=newline) as text:
        try:
            yield from (line.rstrip("\r\n") for line in text)
        except UnicodeDecodeError as error:
            raise CorrNetLabError(f"'{name}' is not UTF-8 text ({error.reason}). Save it as UTF-8.") from error


def read_xml(path: Any) -> ElementTree.Element:
    """The root of a file or of a zip member, decoded as it declares."""
    with open_bytes(path) as file:
        try:
            return ElementTree.parse(file).getroot()
        except (ElementTree.ParseError, ValueError) as error:
            raise CorrNetLabError(f"'{path}' is not well-formed XML: {error}.") from error


def text_of(element: ElementTree.Element) -> str:
    return " ".join("".join(element.itertext()).split())
