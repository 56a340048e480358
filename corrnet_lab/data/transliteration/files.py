"""Reading NEWS XML, and tables of labelled word pairs."""

import re
from itertools import product
from pathlib import Path

from corrnet_lab.data.reading import read_lines, read_xml, text_of
from corrnet_lab.data.transliteration.pairs import Labelled, Pair
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.text.tokens import english_words, hindi_words

LABELS = dict.fromkeys(["1", "1.0", "1e+00", "true", "yes"], True)
LABELS |= dict.fromkeys(["0", "0.0", "0e+00", "false", "no"], False)
# A cell is one word or one number, so whatever else lies between two is a separator.
_CELL = re.compile(r'[^\s,;|"]+')


def read_names(path: Path) -> list[Pair]:
    """The distinct word pairs of a NEWS corpus. Names pair word by word, if they have as many words."""
    pairs: dict[Pair, None] = {}
    for name in read_xml(path).iterfind(".//{*}Name"):
        sides = (map(text_of, name.iterfind("{*}" + tag)) for tag in ("SourceName", "TargetName"))
        for source, target in product(*sides):
            english, hindi = _words(source, target)
            if len(english) == len(hindi):
                pairs |= dict.fromkeys(zip(english, hindi, strict=True))
    if not pairs:
        raise CorrNetLabError(f"'{path}' has no <Name> with an English and a Hindi <SourceName> and <TargetName>.")
    return list(pairs)


def read_labelled_pairs(path: Path) -> Labelled:
    """Rows of an English word, a Hindi word and 0 or 1, in any order of columns. Repeated rows are kept.

    Rows above the first pair are a title or a header, as long as they have no label and no Hindi word.
    """
    labelled: Labelled = []
    for number, line in enumerate(read_lines(path, newline=None), start=1):
        if not (cells := _without_remarks(line)) or line.startswith("```"):
            continue
        # "no" and "true" are English words too, so the label is a digit if there is one, or else the last of them.
        marks = [index for index, cell in enumerate(cells) if cell.lower() in LABELS]
        marks.sort(key=lambda index: cells[index][0].isdigit())
        if len(cells) == 3 and marks:
            english, hindi = _words(*(cell for index, cell in enumerate(cells) if index != marks[-1]))
            if english and hindi:
                labelled.append((("".join(english), "".join(hindi)), LABELS[cells[marks[-1]].lower()]))
                continue
        if labelled or any(map(hindi_words, cells)) or (marks and len(cells) == 3):
            raise CorrNetLabError(
                f"'{path}', line {number}, has {cells}, not an English word, a Hindi word and 0 or 1."
            )
    if not any(label for _, label in labelled):
        raise CorrNetLabError(f"'{path}' has no true pair: no row of an English word, a Hindi word and 1.")
    return labelled


def _without_remarks(line: str) -> list[str]:
    """The line's words. Further columns may follow an English word, a Hindi word and a label, in that order."""
    columns = [_CELL.findall(column) for column in re.split(r"[\t,;|]", line)[:3]]
    if list(map(len, columns)) == [1, 1, 1] and hindi_words(columns[1][0]) and columns[2][0].lower() in LABELS:
        return [column[0] for column in columns] if english_words(columns[0][0]) else _CELL.findall(line)
    return _CELL.findall(line)


def _words(first: str, second: str) -> tuple[list[str], list[str]]:
    """The English and the Hindi words, whichever side has which."""
    english, hindi = (first, second) if hindi_words(second) else (second, first)
    return english_words(english), hindi_words(hindi)
