"""CSV files and their like, in any dialect."""

import csv
import re
import tempfile
import warnings
import zlib
from itertools import islice
from lzma import LZMAError
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.csv

from corrnet_lab.data.own.files import MARKS, SEPARATORS, File, Files
from corrnet_lab.data.own.headers import FIRST_ROWS, find_header, key_of
from corrnet_lab.data.own.numerals import MISSING, decimal_mark, is_number
from corrnet_lab.data.own.sheets import INDEX, Sheet
from corrnet_lab.data.reading import open_bytes, read_lines
from corrnet_lab.errors import CorrNetLabError

SNIFFED_CHARACTERS, SNIFFED_CELLS = 2000, 500
# Of very long lines, a few are enough.
LONG_LINE, LONG_LINES = 5000, 5


class _Layout(NamedTuple):
    """`start` counts the rows before the data. `texts` has the columns that are never numbers."""

    separator: str
    decimal: str
    start: int
    width: int
    texts: set[int]


def first_lines(file: File) -> list[str]:
    lines, n_long = [], 0
    for line in islice(read_lines(file.path, newline=None), FIRST_ROWS):
        lines.append(line)
        if (n_long := n_long + (len(line) > LONG_LINE and bool(line.strip(",; \t")))) == LONG_LINES:
            break
    return lines


def read_delimited(file: File, settings: Files, all_text: bool = False) -> Sheet:
    lines = first_lines(file)
    separator = SEPARATORS.get(settings.separator) or _separator(lines)
    try:
        spaced = (" ".join(line.split()) for line in lines) if separator == " " else lines
        reader = csv.reader((f"{line}\n" for line in spaced), delimiter=separator, skipinitialspace=True)
        rows = [list(map(str.strip, row)) for row in reader]
        names, start = find_header(rows, file, settings.id_column)
        width = max(map(len, [names or [], *rows[start:]]))
        keys = {"", INDEX, *map(key_of, (settings.id_column, settings.labels, settings.groups, *settings.drop))}
        texts = set(range(width)) if all_text else {n for n, name in enumerate(names or []) if key_of(name) in keys}
        cells = (cell for row in rows[start:] for place, cell in enumerate(row) if place not in texts)
        marked = islice((cell for cell in cells if "." in cell or "," in cell), SNIFFED_CELLS)
        mark = MARKS.get(settings.decimal) or decimal_mark(marked, file, separator == ";")
        layout = _Layout(separator, mark or ".", start, width, texts)
        if separator == " " or (frame := _regular(file, layout)) is None:
            frame = _irregular(file, layout, bool(settings.impute))
    except UnicodeDecodeError as error:
        raise CorrNetLabError(f"{file} is not UTF-8 text ({error.reason}). Save it as UTF-8.") from error
    except (pd.errors.ParserError, csv.Error, EOFError, LZMAError, zlib.error) as error:
        raise CorrNetLabError(f"{file} is not a table: {str(error).rpartition('C error: ')[2].strip()}.") from error
    return Sheet(frame.set_axis(frame.index + start + 1), names, mark)


def _regular(file: File, layout: _Layout) -> pd.DataFrame | None:
    """Arrow reads full rows of plain numbers on all cores. For any other file this gives None."""
    names = list(map(str, range(layout.width)))
    kinds = {name: pyarrow.string() if n in layout.texts else pyarrow.float64() for n, name in enumerate(names)}
    try:
        with open_bytes(file.path) as source:
            columns = pyarrow.csv.read_csv(
                source,
                pyarrow.csv.ReadOptions(
                    column_names=names, skip_rows=layout.start, block_size=2**20 + 2000 * layout.width
                ),
                pyarrow.csv.ParseOptions(delimiter=layout.separator, ignore_empty_lines=False),
                pyarrow.csv.ConvertOptions(
                    column_types=kinds, null_values=[""], strings_can_be_null=True, decimal_point=layout.decimal
                ),
            ).columns
    except pyarrow.ArrowInvalid:
        return None
    places = [place for place in range(layout.width) if place not in layout.texts]
    numbers = np.empty((len(places), len(columns[0])))
    for row, place in zip(numbers, places, strict=True):
        row[:] = columns[place].to_numpy()
    if np.isnan(numbers).sum() > sum(columns[place].null_count for place in places):  # an error must quote its "NaN"
        return None
    frame = pd.DataFrame(numbers.T, columns=places, copy=False)
    for place in sorted(layout.texts):
        frame.insert(place, place, columns[place].to_pandas())
    return frame


def _irregular(file: File, layout: _Layout, impute: bool) -> pd.DataFrame:
    # Other spellings of a gap stay text unless they are to be filled, so that an error can quote them.
    gaps = {place: [""] if place in layout.texts else MISSING for place in range(layout.width)} if impute else [""]
    with open_bytes(file.path) as source, warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        return pd.read_csv(
            source,
            sep=r"\s+" if layout.separator == " " else layout.separator,
            decimal=layout.decimal,
            names=range(layout.width),
            skiprows=layout.start,
            skip_blank_lines=False,
            skipinitialspace=True,
            dtype=dict.fromkeys(layout.texts, str) or None,
            keep_default_na=False,
            na_values=gaps,
        )


def _separator(lines: list[str]) -> str:
    filled = [line[:SNIFFED_CHARACTERS].replace('"', "") for line in lines if line.strip()]
    # Beside another separator, a comma between digits is part of a number, which DuckDB would split.
    sample = [re.sub(r"(?<=\d),(?=\d)", ".", line) if re.search("[;\t|]", line) else line for line in filled]
    present = [mark for mark in ",;\t|" if any(mark in line for line in sample)] or [","]
    found = _sniffed(sample) if len(present) > 1 else present[0]
    fields = sample[-1].split() if sample and found not in sample[-1] else []
    return " " if len(fields) > 1 and all(map(is_number, fields[1:-1] or fields[1:])) else found


def _sniffed(lines: list[str]) -> str:
    import duckdb

    with tempfile.TemporaryDirectory() as folder, duckdb.connect() as database:
        (path := Path(folder, "sample.csv")).write_text("\n".join(lines) + "\n", encoding="utf-8")
        query = "select Delimiter from sniff_csv(?, all_varchar=true, null_padding=true, quote='')"
        try:
            return database.execute(query, [str(path)]).fetchall()[0][0]
        except duckdb.Error:
            return ","
