"""Where a table lies among its file's rows: below a title or comments, and above a footer."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from statistics import mode
from typing import NamedTuple

import numpy as np

from corrnet_lab.data.user_files.names import match_key
from corrnet_lab.data.user_files.numerals import MISSING, TRUTHS, is_number
from corrnet_lab.data.user_files.settings import File, FileSettings
from corrnet_lab.errors import CorrNetLabError

FIRST_ROWS, FIRST_CELLS = 50, 20_000
MIN_MONOTONE_NAMES, MIN_NUMBERED_SAMPLES, MAX_SUBHEADINGS = 8, 5, 2
# Not a spreadsheet's #REF! or #N/A, nor an id such as #12.
COMMENT = re.compile(r'\s*"?(?:!|```|sep=|#(?!\d|[A-Z/0]+[!?]|N/A))')
_VALUE = re.compile(r"(?i)[<>#]|[-+]?inf(inity)?$")

Row = list[str]


class Header(NamedTuple):
    """`names` is None for a table that has none. `start` counts the rows before the data, and `rows` are its first."""

    names: Row | None
    start: int
    rows: list[Row]
    title: list[str]


def extent(row: Row) -> int:
    return next((place for place in range(len(row), 0, -1) if row[place - 1]), 0)


def is_comment(row: Row) -> bool:
    return bool(row and COMMENT.match(row[0]))


def usual_width(sample: list[Row]) -> int:
    """How far to the right most rows reach, if they hold numbers, and else how far most of all do."""
    filled = [row for row in sample if extent(row)]
    rows = [row for row in filled if not is_comment(row)] or filled
    return mode(map(extent, reversed([row for row in rows if any(map(is_number, row))] or rows))) if rows else 0


def find_header(stream: Iterator[Row], width: int, file: File, settings: FileSettings) -> Header:
    """A title is passed over, since it does not reach as far to the right as the data. So are comments."""
    rows: list[Row] = []
    for row in stream:
        rows.append(row)
        if extent(row) >= width and not is_comment(row):
            break
    else:
        width = 0
    if not width:
        raise CorrNetLabError(f"{file} is empty, or has only comments.")
    first = len(rows) - 1
    rows += islice(stream, min(FIRST_ROWS, max(5, FIRST_CELLS // width)))
    names, start = _names_and_start(rows, first, width, file, settings)
    above = [" ".join(filter(None, row)) for row in rows[:start] if extent(row)]
    if not names:  # without a title, blank rows may be items that have no value
        start *= bool(above)
        return Header(None, start, rows[start:], above)
    end = start + _n_subheadings(rows[start:], {*MISSING, *map(str, settings.marks)})
    return Header(names, end, rows[end:], above[:-1] + [" ".join(filter(None, row)) for row in rows[start:end]])


def _n_subheadings(rows: list[Row], gaps: set[str]) -> int:
    """Rows of units or of questions, which have words where the next row has numbers. One word may mark a gap."""
    count = next((number for number, row in enumerate(rows[: MAX_SUBHEADINGS + 1]) if any(map(is_number, row))), 0)
    for row in rows[:count]:
        cells = [cell for cell, below in zip(row, rows[count], strict=False) if is_number(below) and cell not in gaps]
        unlabelled = bool(cells) and not is_number(rows[count][0]) and (not row[0] or is_comment(row))
        if (len(set(cells)) < 2 and not unlabelled) or any(
            _VALUE.match(cell) or cell.lower() in TRUTHS for cell in cells
        ):
            return 0
    return count


def _names_and_start(
    rows: list[Row], first: int, width: int, file: File, settings: FileSettings
) -> tuple[Row | None, int]:
    """`first` is the first row of full width."""
    above, below = [n for n in range(first) if extent(rows[n])], list(filter(extent, rows[first + 1 :]))
    # Without a header, a short row of numbers is no title: it lacks its last values.
    bare = min([first, *takewhile(lambda n: _is_data(rows[n]) and not is_comment(rows[n]), reversed(above))])
    if settings.header is False:
        return None, bare
    if settings.id_column is not None:
        for number in (*range(first, len(rows)), *reversed(above)):
            if extent(row := rows[number]) > min(1, width - 1) and match_key(settings.id_column) in map(match_key, row):
                labels = [later[0] for later in rows[number + 1 :] if extent(later)][:5]
                numbered = extent(row) == width - 1 and _distinct(labels) and all(map(str.isdecimal, labels))
                return [""] * numbered + _uncommented(row), number + 1
    last = rows[above[-1]] if above else []
    if extent(last) == width - 1 > 0 and _heads_labelled_rows(last, [rows[first], *below], file, settings):
        return ["", *last], first
    # A title is as wide as a single column, so only a blank row and a second name show it.
    opening = map(_is_data, [rows[first], *below[:2]])
    if width == 1 and list(opening) == [False, False, True] and not any(rows[first + 1]):
        return below[0], rows.index(below[0], first + 1) + 1
    if _names_columns(rows[first], below):
        return rows[first], first + 1
    if is_comment(last) and extent(last) >= width and not any(map(is_number, last)):
        return _uncommented(last), first  # as NumPy writes a header
    return (rows[first], first + 1) if settings.header is True else (None, bare)


def _heads_labelled_rows(short: Row, rows: list[Row], file: File, settings: FileSettings) -> bool:
    """R writes no heading over its row names, so its header is one cell short."""
    first, labels = rows[0], [row[0] for row in rows]
    recurs = any(cell and cell == later for row in rows[1:] for cell, later in zip(first[1:], row[1:], strict=False))
    if is_comment(short) or not first[0] or not (recurs or _is_data(first[1:])):
        return False
    counting = all(map(str.isdecimal, labels))
    labelled = _distinct(labels) and (counting or _are_names(labels))
    if not _is_data(short):
        if not labelled and is_number(first[0]) and len(short) == extent(short) > 1:
            raise CorrNetLabError(f"{file} has {len(short)} names for {len(short) + 1} columns. Name every column.")
        if not (labelled and counting and len(first) == 2):  # one word may be a title
            return labelled
        plain = labels[:2] == ["1", "2"]
    elif not labelled or len(short) > extent(short):
        return False
    elif not counting:
        return is_number(short[0])
    else:
        plain = (labels[0] == "1" and short[0] != "0") or not short[0].isdecimal() or _runs_one_way(short)
    if plain or settings.header is True:
        return True
    raise CorrNetLabError(
        f"The first row of {file} is one cell short. If it names all columns but the row labels, as R's does, set "
        "dataset.header=true; if not, dataset.header=false."
    )


def footer_length(last_rows: Iterable[Row], width: int) -> int:
    """How many of a file's rows, which come last first, are notes below its table."""
    tail: list[Row] = []
    for row in last_rows:
        filled = list(filter(None, row))
        valued = any(is_number(cell) or cell in MISSING or cell.lower() in TRUTHS for cell in filled)
        remark = (is_comment(row) and not (valued and len(row) == width)) or (filled and filled[0].endswith(":"))
        if not remark and (valued or (len(filled) == width and not _is_sentence(filled[0]))):
            break
        tail.append(row)
    else:
        return 0
    spaced_ids, length = " " in next(filter(None, row)), 0
    # A last item may lack all its values, so a footer begins with a remark or after a blank row.
    for number, (note, before) in enumerate(zip(tail, [*tail[1:], row], strict=False), 1):
        if opening := next(filter(None, note), ""):
            apart = not extent(before) and (" " in opening or len(note) < width)
            prose = _is_sentence(opening) or (" " in opening and not spaced_ids)
            if is_comment(note) or (width > 1 and (apart or prose)):
                length = number
    return length + len(list(takewhile(lambda note: not extent(note), tail[length:]))) if length else 0


def _is_sentence(text: str) -> bool:
    return ": " in text or text.endswith(":")


def _uncommented(row: Row) -> Row:
    return [row[0].removeprefix("#").strip(), *row[1:]]


def _is_data(row: Row) -> bool:
    cells = [cell for cell in row if cell not in MISSING]
    return 2 * sum(is_number(cell) or cell.lower() in ("yes", "no", "true", "false") for cell in cells) >= len(cells)


def _are_names(labels: Row) -> bool:
    """No program writes a measurement with a leading zero."""
    return any(re.fullmatch(r"0\d+", label) or not (is_number(label) or label in MISSING) for label in labels)


def _distinct(labels: Row) -> bool:
    return all(labels) and len(set(labels)) == len(labels)


def _names_columns(row: Row, below: list[Row]) -> bool:
    numbers = list(filter(is_number, row))
    labels = [each[0] for each in below]
    if not _is_data(row) or (not row[0] and _distinct(labels) and not any(is_number(x) and "." in x for x in labels)):
        return True
    # Numbers name columns if they count them, as pandas' do, or run one way as no other row does, as wavelengths do.
    if all(map(str.isdecimal, numbers)) and numbers:
        values = list(map(int, numbers))
        above_fractions = any(is_number(cell) and not cell.lstrip("-").isdecimal() for each in below for cell in each)
        counts = values[0] < 2 and bool((np.diff(values) == 1).all())
        if counts and (above_fractions or len(values) > 2 + values[0]):
            return True
        if above_fractions and len(values) > 2 and _runs_one_way(row):
            return True
        # Or they are samples' ids, above a column of names.
        named = _distinct([row[0], *labels]) and not any(map(is_number, [row[0], *labels]))
        if named and len(numbers) >= MIN_NUMBERED_SAMPLES and _distinct(numbers):
            return True
    return len(numbers) >= MIN_MONOTONE_NAMES and _runs_one_way(row) and not any(map(_runs_one_way, below[:3]))


def _runs_one_way(row: Row) -> bool:
    steps = np.diff([float(cell) for each in row if re.fullmatch(r"-?\d+\.?\d*", cell := each.replace(",", "."))])
    return len(steps) > 1 and bool((steps > 0).all() or (steps < 0).all())
