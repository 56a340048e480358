"""Finding the names of a table's columns among its first rows."""

from functools import lru_cache
from statistics import mode
from typing import NamedTuple

import numpy as np

from corrnet_lab.data.own.files import File
from corrnet_lab.data.own.numerals import MISSING, is_number
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.text.tokens import folded

FIRST_ROWS = 50


class Header(NamedTuple):
    """`names` is None for a table that has none. `start` counts the rows before the data."""

    names: list[str] | None
    start: int


@lru_cache(2**17, typed=True)
def key_of(name: object) -> str:
    """Two names are the same if only letter case and spacing differ."""
    return "".join(folded(str(name)).casefold().replace("_", " ").split())


def find_header(rows: list[list[str]], file: File, id_column: object) -> Header:
    """A title is passed over, since it does not reach as far to the right as the data."""
    extents = [next((place for place in range(len(row), 0, -1) if row[place - 1]), 0) for row in rows]
    if not (filled := [number for number, extent in enumerate(extents) if extent]):
        raise CorrNetLabError(f"{file} is empty.")
    width = mode(extents[number] for number in reversed(filled))
    wanted = [] if id_column is None else filled
    named = (n for n in wanted if extents[n] > min(1, width - 1) and key_of(id_column) in map(key_of, rows[n]))
    if (first := next(named, None)) is not None:
        return Header(rows[first], first + 1)
    place = next(place for place, number in enumerate(filled) if extents[number] >= width)
    first, below = filled[place], [rows[number] for number in filled[place + 1 :]]
    if _names_columns(rows[first], below):
        return Header(rows[first], first + 1)
    if not place or extents[above := filled[place - 1]] != width - 1 or any(map(is_number, rows[above])):
        return Header(None, first)
    # R writes no heading over its row names.
    labels = [row[0] for row in [rows[first], *below]]
    if len(set(labels)) < len(labels) or any(is_number(each) and (width == 2 or not each.isdigit()) for each in labels):
        raise CorrNetLabError(
            f"{file}: row {above + 1} has {width - 1} names for {width} columns. Name every column or, if this is "
            "one column with decimal commas, set dataset.separator=semicolon."
        )
    return Header(["", *rows[above]], first)


def _names_columns(row: list[str], below: list[list[str]]) -> bool:
    cells = [cell for cell in row if cell not in MISSING]
    numbers = [cell for cell in cells if is_number(cell)]
    if 2 * len(numbers) < len(cells):
        return True
    if not (numbers and all(map(str.isdecimal, numbers))):
        return False
    # Whole numbers name columns if they count them, as pandas' do, or rise above fractions, as wavelengths do.
    values = np.array(numbers, float)
    above_fractions = any(is_number(cell) and not cell.lstrip("-").isdecimal() for each in below for cell in each)
    counts = np.array_equal(values, np.arange(len(values))) and (len(values) > 2 or not row[0])
    return counts or (above_fractions and bool((np.diff(values) > 0).all()) and (len(values) > 2 or values[0] == 0))
