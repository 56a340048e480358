"""Opening text and XML, with errors that name the file."""

import io
import lzma
from collections.abc import Iterator
from pathlib import Path
from typing import IO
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


def read_xml(path: Path) -> ElementTree.Element:
    with open_bytes(path) as file:
        return parse_xml(file.read(), str(path))


def parse_xml(content: bytes, name: str) -> ElementTree.Element:
    """The root, decoded as the content declares."""
    try:
        return ElementTree.fromstring(content)
    except (ElementTree.ParseError, ValueError) as error:
        raise CorrNetLabError(f"'{name}' is not well-formed XML: {error}.") from error


def text_of(element: ElementTree.Element) -> str:
    return " ".join("".join(element.itertext()).split())
