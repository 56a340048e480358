"""Finding the names of a table's columns among its first rows."""

import re
from functools import lru_cache
from itertools import takewhile
from statistics import mode
from typing import NamedTuple

import numpy as np

from corrnet_lab.data.own.files import File, Files
from corrnet_lab.data.own.numerals import MISSING, is_number
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.text.tokens import folded

FIRST_ROWS = 50
MIN_MONOTONE_NAMES = 8


class Header(NamedTuple):
    """`names` is None for a table that has none. `start` counts the rows before the data."""

    names: list[str] | None
    start: int


@lru_cache(2**17, typed=True)
def key_of(name: object) -> str:
    """Two names are the same if only letter case and spacing differ."""
    return "".join(folded(str(name)).casefold().replace("_", " ").split())


def find_header(rows: list[list[str]], file: File, settings: Files) -> Header:
    """A title is passed over, since it does not reach as far to the right as the data."""
    extents = [next((place for place in range(len(row), 0, -1) if row[place - 1]), 0) for row in rows]
    if not (filled := [number for number, extent in enumerate(extents) if extent]):
        raise CorrNetLabError(f"{file} is empty.")
    width = mode(extents[number] for number in reversed(filled))
    first = next(number for number in filled if extents[number] >= width)
    above, below = [n for n in filled if n < first], [rows[n] for n in filled if n > first]
    # Without a header, a short row of numbers is no title: it lacks its last values.
    bare = Header(None, min([first, *takewhile(lambda number: _is_data(rows[number]), reversed(above))]))
    if settings.header is False:
        return bare
    if settings.id_column is not None:
        for number in filled:
            if extents[number] > min(1, width - 1) and key_of(settings.id_column) in map(key_of, rows[number]):
                labels = [rows[later][0] for later in filled if later > number]
                numbered = extents[number] == width - 1 and _distinct(labels) and all(map(str.isdecimal, labels))
                return Header([""] * numbered + rows[number], number + 1)
    short = above and extents[above[-1]] == width - 1 and not any(map(is_number, rows[above[-1]]))
    if _names_columns(rows[first], below) or (settings.header is True and not short):
        return Header(rows[first], first + 1)
    if not short or bare.start < first:
        return bare
    # R writes no heading over its row names.
    labels = [row[0] for row in [rows[first], *below]]
    if not _distinct(labels) or any(is_number(each) and (width == 2 or not each.isdecimal()) for each in labels):
        raise CorrNetLabError(
            f"{file}: row {above[-1] + 1} has {width - 1} names for {width} columns. Name every column or, if this "
            "is one column with decimal commas, set dataset.separator=semicolon."
        )
    return Header(["", *rows[above[-1]]], first)


def _is_data(row: list[str]) -> bool:
    cells = [cell for cell in row if cell not in MISSING]
    return 2 * sum(map(is_number, cells)) >= len(cells)


def _distinct(labels: list[str]) -> bool:
    return all(labels) and len(set(labels)) == len(labels)


def _names_columns(row: list[str], below: list[list[str]]) -> bool:
    numbers = list(filter(is_number, row))
    labels = [each[0] for each in below]
    if not _is_data(row) or (not row[0] and _distinct(labels) and not any("." in each for each in labels)):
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
    return len(numbers) >= MIN_MONOTONE_NAMES and _runs_one_way(row) and not any(map(_runs_one_way, below[:3]))


def _runs_one_way(row: list[str]) -> bool:
    steps = np.diff([float(cell) for each in row if re.fullmatch(r"-?\d+\.?\d*", cell := each.replace(",", "."))])
    return len(steps) > 1 and bool((steps > 0).all() or (steps < 0).all())
