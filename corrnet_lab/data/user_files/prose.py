"""A table of texts. Any line may be a text, so it has no comments and no footer, and a cell may span lines."""

import csv
from statistics import mode

import pandas as pd
import regex

from corrnet_lab.checks import AUTO
from corrnet_lab.data.pretrained.pictures import PICTURE_ENDING
from corrnet_lab.data.user_files.content import Content
from corrnet_lab.data.user_files.dialect import separator_of
from corrnet_lab.data.user_files.layout import FIRST_ROWS, Row, extent
from corrnet_lab.data.user_files.names import match_key
from corrnet_lab.data.user_files.numerals import is_number
from corrnet_lab.data.user_files.settings import File, FileSettings
from corrnet_lab.data.user_files.sheets import Sheet, margin_notes
from corrnet_lab.errors import CorrNetLabError

PICTURE_NAME = rf"(?i)[^\t,;|]*?{PICTURE_ENDING}(?:#\d+)?"
MAX_NAME_WORDS = 2
USUAL_NAMES = ("text", "caption", "query", "word", "sentence", "description", "title", "name", "term")
# In fewer lines, a name with spaces before a picture's ending is more likely a sentence.
MIN_NAMED_LINES = 3
_AFTER_PICTURE = regex.compile(rf'({PICTURE_NAME})"?([\t,;|: ]) *(.*)')
_QUOTED = regex.compile(r'"((?:[^"]|"")*)"')


def is_table(lines: list[str], file: File, settings: FileSettings) -> bool:
    """Whether the lines of a .txt file have cells, and are not one text each."""
    sample = [line for line in lines[:FIRST_ROWS] if line.strip()]
    cells = {match_key(cell.strip('"')) for line in sample[:3] for cell in regex.split("[\t,;|]", line)}
    if file.part or (settings.id_column is not None and match_key(settings.id_column) in cells):
        return True
    return 2 * sum("\t" in line.strip() for line in sample) > len(sample) or bool(_mark_after_pictures(lines))


def _mark_after_pictures(lines: list[str]) -> str | None:
    """What follows the name of a picture, if most lines begin with one."""
    sample = [_AFTER_PICTURE.match(line) for line in lines[:FIRST_ROWS] if line.strip()]
    marks = [found[2] for found in sample if found and (len(sample) >= MIN_NAMED_LINES or " " not in found[1])]
    return mode(marks) if 2 * len(marks) > len(sample) else None


def rows_in(content: Content, lines: list[str], file: File, settings: FileSettings) -> list[Row]:
    if (mark := _mark_after_pictures(lines)) in (" ", ":"):
        found = (_AFTER_PICTURE.match(line) for line in lines)
        return [[each[1], each[3]] if each else line.split(mark, 1) for each, line in zip(found, lines, strict=True)]
    if settings.separator != AUTO or not (mark or file.suffix in (".tsv", ".tab")):
        # Texts are full of commas, and have no tabs.
        is_tabbed = settings.separator == AUTO and all("\t" in line for line in content.sample()[1:] or lines)
        mark = "\t" if is_tabbed else separator_of(content.sample(), file, settings)
    rows = [list(map(str.strip, row)) for row in _split(lines, mark or "\t", file)]
    if len(rows) == len(lines) and _is_one_column(list(filter(any, rows))):
        return [row if len(row) < 2 else [line.strip()] for row, line in zip(rows, lines, strict=True)]
    return rows


def _split(lines: list[str], separator: str, file: File) -> list[Row]:
    # Tabs are mostly written without quoting, and then a text's own quotation mark must not swallow the next lines.
    if separator == "\t" and len({"\t" in line for line in [line for line in lines if line.strip()][1:]}) < 2:
        return [list(map(_unquoted, line.split(separator))) for line in lines]
    try:
        return list(
            csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=True)
        )
    except csv.Error as error:
        advice = "Shorten that text" if "limit" in str(error) else "Look for a quotation mark out of place"
        raise CorrNetLabError(f"{file} cannot be read as a table: {error}. {advice}.") from error


def _unquoted(cell: str) -> str:
    return found[1].replace('""', '"') if (found := _QUOTED.fullmatch(cell)) else cell


def _is_one_column(rows: list[Row]) -> bool:
    """Whether any separators are the texts' own: most rows have none, or only a lone name stands above them."""
    if not rows or any(regex.fullmatch(PICTURE_NAME, cell) for row in rows[:3] for cell in row):
        return False
    if extent(rows[0]) > 1 and _are_names(rows[0]):
        return False
    return mode(map(extent, rows)) == 1 or (_are_names(rows[0]) and not any(map(_are_names, rows[1:3])))


def sheet_of(rows: list[Row], file: File, column: str | None, settings: FileSettings) -> Sheet:
    """Its header is the first row with a name that was asked for. Else it is the first full row, if that has names."""
    if not (filled := [number for number, row in enumerate(rows) if any(row)]):
        raise CorrNetLabError(f"{file} is empty.")
    keys = {match_key(name) for name in (settings.id_column, column) if name is not None}
    width = mode(extent(rows[number]) for number in filled)
    named = [number for number in filled[:FIRST_ROWS] if keys.intersection(map(match_key, rows[number]))]
    first = next(number for number in (*named, *filled) if extent(rows[number]) >= width)
    has_header = (first in named or _are_names(rows[first])) if settings.header == AUTO else settings.header
    if has_header and width == 1 and settings.header == AUTO and first not in named:
        _check_lone_name([rows[number][0] for number in filled[:FIRST_ROWS] if number >= first], file)
    title = [" ".join(filter(None, row)) for row in rows[:first] if any(row)]
    start = first + 1 if has_header else first * bool(title)
    places = range(max(map(extent, rows[first:])))
    cells = {place: ["".join(row[place : place + 1]) or None for row in rows[start:]] for place in places}
    frame = pd.DataFrame(cells, range(start + 1, len(rows) + 1), dtype=object)
    notes = [f"{file} is read with {'a' if has_header else 'no'} header. If that is wrong, set dataset.header."]
    notes *= settings.header == AUTO and first not in named
    return Sheet(file, frame, rows[first] if has_header else None, margin_notes(file, title, []) + notes)


def _check_lone_name(cells: list[str], file: File) -> None:
    if match_key(cells[0]) not in USUAL_NAMES and 2 * sum(_are_names([cell]) for cell in cells) > len(cells):
        raise CorrNetLabError(
            f"{file} starts with {cells[0]!r}. If that names the column, set dataset.header=true; if it is a text, "
            "dataset.header=false."
        )


def _are_names(row: Row) -> bool:
    return not any(
        len(cell.split()) > MAX_NAME_WORDS or is_number(cell) or regex.fullmatch(PICTURE_NAME, cell) for cell in row
    )
