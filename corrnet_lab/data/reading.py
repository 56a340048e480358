"""Opening text, XML and arrays, with errors that name the file."""

import gzip
import io
import lzma
import math
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import filterfalse
from pathlib import Path
from typing import IO, Any
from xml.etree import ElementTree

import numpy as np

from corrnet_lab.errors import CorrNetLabError

UTF_8 = "utf-8-sig"
UNICODE = ("utf_8", "utf_32", "utf_16")
ENCODINGS = (*UNICODE, "cp1252")
STRETCH_BYTES = 2**18


def open_bytes(path: Path) -> IO[bytes]:
    openers: dict[str, Any] = {".xz": lzma.open, ".gz": gzip.open}
    return openers.get(path.suffix.lower(), open)(path, "rb")


def encoding_of(path: Path, candidates: Sequence[str] = ENCODINGS) -> str:
    """The first of `candidates` that can decode the file, judged by its first stretch that is not plain ASCII."""
    from charset_normalizer import from_bytes

    with open_bytes(path) as file, decoding(str(path)):
        sample = next(filterfalse(bytes.isascii, iter(lambda: file.read(STRETCH_BYTES), b"")), b"") + file.readline()
    # UTF-8 with a damaged byte would pass for Windows-1252, and all its other accents would be garbled.
    if len(re.findall(rb"[\xc2-\xef][\x80-\xbf]", sample)) > sample.decode(errors="replace").count("\ufffd") > 0:
        return UTF_8
    # A line of UTF-16 or UTF-32 ends in zeros, which `readline` leaves behind.
    matches = from_bytes(sample + bytes(-len(sample) % 4), cp_isolation=list(candidates), threshold=math.inf)
    possible = {name for match in matches for name in match.could_be_from_charset}
    return next((name for name in candidates if name in possible), "utf_8").replace("utf_8", UTF_8)


@contextmanager
def decoding(name: str) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:
        raise CorrNetLabError(f"'{name}' is not UTF-8 text ({error.reason}). Save it as UTF-8.") from error
    except (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error) as error:
        raise CorrNetLabError(f"'{name}' is damaged: {error}.") from error


def read_lines(
    path: Path, encoding: str | None = None, newline: str | None = "\n", errors: str = "strict"
) -> Iterator[str]:
    with open_bytes(path) as file, decoding(str(path)):
        only_returns = b"\n" not in file.read(STRETCH_BYTES)[:-1]
    return lines_of(
        open_bytes(path), str(path), encoding or encoding_of(path), None if only_returns else newline, errors
    )


def lines_of(
    file: IO[bytes], name: str, encoding: str = UTF_8, newline: str | None = "\n", errors: str = "strict"
) -> Iterator[str]:
    """A stream of lines. By default only a line feed ends one, since a stray return would misalign two files."""
    with io.TextIOWrapper(file, encoding, errors, newline) as text, decoding(name):
        yield from (line.rstrip("\r\n") for line in text)


def read_arrays(path: Path, *needed: str) -> dict[str, np.ndarray]:
    """The arrays of an .npz file, or that of an .npy file under the name "array". Nothing is unpickled."""
    try:
        with path.open("rb") as file:
            loaded = np.load(file, allow_pickle=False)
            arrays = {"array": loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
    except (ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise CorrNetLabError(f"'{path}' is damaged, or holds Python objects, which are never unpickled.") from error
    if not arrays.keys() >= set(needed):
        raise CorrNetLabError(f"'{path}' needs the arrays {' and '.join(needed)}; it has {', '.join(arrays)}.")
    return arrays


def finite_table(array: np.ndarray, path: Path) -> np.ndarray:
    if array.ndim != 2 or array.dtype.kind not in "fiu" or not array.size:
        raise CorrNetLabError(f"'{path}' needs a table of numbers; it has {array.dtype} in the shape {array.shape}.")
    if not (finite := np.isfinite(array).all(axis=1)).all():
        raise CorrNetLabError(f"'{path}' has a missing or infinite value in row {finite.argmin()}.")
    return array.astype(np.float32)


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
