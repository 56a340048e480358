"""Reading word vectors."""

import logging
import re
from collections.abc import Container, Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from corrnet_lab.data.reading import UNICODE, encoding_of, finite_table, read_arrays, read_lines
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.text.tokens import folded
from corrnet_lab.text.vectors import WordVectors

log = logging.getLogger(__name__)

# Only these end a word: fastText's files have words with other white space in them.
_ENTRY = re.compile(r"[ \t]*([^ \t]+)")
_HEADER = re.compile(r"\s*(\d+)\s+(\d+)\s*")
# What "surrogateescape" makes of an undecodable byte. Before a letter, it suggests an encoding such as Latin-1.
_UNDECODABLE, _GARBLED = re.compile("[\udc80-\udcff]"), re.compile("[\udc80-\udcff][A-Za-z]")
MAX_GARBLED_SHARE = 0.01


def read_vectors(path: str | Path, wanted: Container[str] | None = None, *, borrowed: bool = True) -> WordVectors:
    """Word vectors from a word2vec, GloVe or fastText text file, or an .npz with `words` and `vectors`.

    Words are put in lower case, and of several spellings the first in the file is kept, which is the commonest.
    With `wanted`, only those words are kept. An .npz may mark, in `own_vector`, the words whose vector is not
    `borrowed` from another. Words that are not valid UTF-8 are left out, with a warning.
    """
    if not (path := Path(path)).is_file():
        raise CorrNetLabError(f"There is no file of word vectors at '{path}'.")
    found: dict[str, np.ndarray] = {}
    for word, vector in _stored(path, borrowed) if path.suffix.lower() == ".npz" else _written(path, wanted):
        if wanted is None or word in wanted:
            found.setdefault(word, vector)
    if not found:
        raise CorrNetLabError(f"'{path}' has no vector for any of the words. Is it in the right language?")
    return WordVectors(list(found), np.array(list(found.values()), np.float32))


def _stored(path: Path, borrowed: bool) -> Iterator[tuple[str, np.ndarray]]:
    arrays = read_arrays(path, "words", "vectors")
    words, vectors = arrays["words"], finite_table(arrays["vectors"], path)
    if words.shape != (len(vectors),) or words.dtype.kind != "U":
        raise CorrNetLabError(f"'{path}' needs one string in `words` for each of its {len(vectors):,} vectors.")
    kept = slice(None) if borrowed else arrays.get("own_vector", slice(None))
    return zip(map(folded, words[kept].tolist()), vectors[kept], strict=True)


def _written(path: Path, wanted: Container[str] | None) -> Iterator[tuple[str, np.ndarray]]:
    # Tools cut words in mid-character, and such a file must not pass for Windows-1252.
    numbered = enumerate(read_lines(path, encoding_of(path, UNICODE), newline=None, errors="surrogateescape"), 1)
    lines = ((number, line) for number, line in numbered if line.strip())
    if (first := next(lines, None)) is None:
        raise CorrNetLabError(f"'{path}' is empty.")
    header = _HEADER.fullmatch(first[1])
    size, count = int(header[2]) if header else None, 0
    undecodable: list[str] = []
    n_accented = 0
    for number, line in lines if header else chain([first], lines):
        count += 1
        entry = _ENTRY.match(line)
        assert entry
        if not entry[1].isascii():
            if _UNDECODABLE.search(entry[1]):
                undecodable.append(entry[1])
                continue
            n_accented += 1
        # Parsing numbers takes most of the time, and most words are not wanted.
        if size is None or wanted is None or folded(entry[1]) in wanted:
            fields = line[entry.end() :].split()
            size = size or len(fields)
            # GloVe has a few entries of several words, such as ". . .", which no token can match.
            if len(fields) <= size or _numbers(fields) is not None:
                if (vector := _numbers(fields)) is None or not 0 < len(vector) == size:
                    wanted_line = f"a word and {size if header or count > 1 else 'its'} numbers, separated by spaces"
                    raise CorrNetLabError(f"'{path}', line {number}, starts {line[:30]!r}. It needs {wanted_line}.")
                yield folded(entry[1]), vector
    if header and count < int(header[1]):
        raise CorrNetLabError(f"'{path}' is cut off: it announces {int(header[1]):,} words and has {count:,}.")
    if sum(bool(_GARBLED.search(word)) for word in undecodable) > max(n_accented, MAX_GARBLED_SHARE * count):
        raise CorrNetLabError(f"'{path}' is not UTF-8 text. Save it as UTF-8.")
    if undecodable:
        log.warning("'%s': words that are not valid UTF-8 are left out (%d of %d).", path, len(undecodable), count)


def _numbers(fields: list[str]) -> np.ndarray | None:
    try:
        numbers = np.array(fields, np.float32)
    except ValueError:
        return None
    return numbers if np.isfinite(numbers).all() else None
