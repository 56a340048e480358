"""CSV files and their like, in any dialect."""

import csv
import re
import tempfile
import warnings
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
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

SNIFFED_CHARACTERS, SNIFFED_CELLS = 2000, 200
# Of very long lines, a few are enough.
LONG_LINE, LONG_LINES = 5000, 5
_COMMA_NUMBER = re.compile(r"(?<![^;\t]) *[-+\u2212]?[\d.]*,\d+([eE][-+]?\d+)? *(?![^;\t])")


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
        rows = list(_rows(lines, separator))
        names, start = find_header(rows, file, settings)
        width = max(map(len, [names or [], *rows[start:]]))
        keys = {"", INDEX, *map(key_of, (settings.id_column, settings.labels, settings.groups, *settings.drop))}
        texts = set(range(width)) if all_text else {n for n, name in enumerate(names or []) if key_of(name) in keys}
        cells = (cell for row in rows[start:] for place, cell in enumerate(row) if place not in texts)
        marked = islice((cell for cell in cells if "." in cell or "," in cell), SNIFFED_CELLS)
        mark = MARKS.get(settings.decimal) or decimal_mark(marked, file, separator == ";")
        layout = _Layout(separator, mark or ".", start, width, texts)
        if (
            separator == " "
            or file.plain != file.path
            or (frame := _regular(file, layout, bool(settings.impute))) is None
        ):
            frame = _irregular(file, layout)
    except UnicodeDecodeError as error:
        raise CorrNetLabError(f"{file} is not UTF-8 text ({error.reason}). Save it as UTF-8.") from error
    except (pd.errors.ParserError, csv.Error, EOFError, LZMAError, zlib.error) as error:
        raise CorrNetLabError(f"{file} is not a table: {str(error).rpartition('C error: ')[2].strip()}.") from error

    def written(row: int, place: int) -> str:
        cells = next(islice(_rows(read_lines(file.path, newline=None), separator), row - 1, None))
        return "".join(cells[place : place + 1])

    return Sheet(frame.set_axis(frame.index + start + 1), names, mark, written)


def _rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    # NumPy writes "# " before a header.
    plain = (" ".join(line.split()) if separator == " " else line for line in lines)
    reader = csv.reader((f"{line.removeprefix('# ')}\n" for line in plain), delimiter=separator, skipinitialspace=True)
    return (list(map(str.strip, row)) for row in reader)


def _regular(file: File, layout: _Layout, with_gaps: bool) -> pd.DataFrame | None:
    """Arrow reads full rows of plain numbers on all cores. For any other file this gives None."""
    names = list(map(str, range(layout.width)))
    kinds = {name: pyarrow.string() if n in layout.texts else pyarrow.float64() for n, name in enumerate(names)}
    try:
        # Arrow's threads can abort the process at its exit if they hold a Python file.
        with pyarrow.OSFile(str(file.path)) as source:
            columns = pyarrow.csv.read_csv(
                source,
                pyarrow.csv.ReadOptions(
                    column_names=names, skip_rows=layout.start, block_size=2**21 + 2000 * layout.width
                ),
                pyarrow.csv.ParseOptions(delimiter=layout.separator, ignore_empty_lines=False),
                pyarrow.csv.ConvertOptions(
                    column_types=kinds, null_values=list(MISSING) if with_gaps else [""], decimal_point=layout.decimal
                ),
            ).columns
    except pyarrow.ArrowInvalid:
        return None
    if not len(columns[0]):
        return None
    places = [place for place in range(layout.width) if place not in layout.texts]
    numbers = np.empty((len(places), len(columns[0])))
    for row, place in zip(numbers, places, strict=True):
        np.concatenate([chunk.to_numpy(zero_copy_only=False) for chunk in columns[place].chunks], out=row)
    frame = pd.DataFrame(numbers.T, columns=places, copy=False)
    for place in sorted(layout.texts):
        frame.insert(place, place, columns[place].to_pandas().replace("", np.nan))
    return frame


def _irregular(file: File, layout: _Layout) -> pd.DataFrame:
    gaps = {place: [""] if place in layout.texts else MISSING for place in range(layout.width)}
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
    filled = [line[:SNIFFED_CHARACTERS] for line in lines if line.strip()]
    whole = [line.rpartition('"')[0] if line.count('"') % 2 else line for line in filled]
    # DuckDB would split at the decimal commas between semicolons or tabs, since that gives more columns.
    sample = [_COMMA_NUMBER.sub("0", line) if re.search("[;\t]", line) else line for line in whole]
    present = [mark for mark in ",;\t|" if any(mark in line for line in sample)] or [","]
    found = _sniffed(sample) if len(present) > 1 else present[0]
    fields = sample[-1].replace('"', "").split() if sample and found not in sample[-1] else []
    return " " if len(fields) > 1 and 2 * sum(map(is_number, fields)) >= len(fields) else found


def _sniffed(lines: list[str]) -> str:
    """The header and the rows should agree. Failing that, short rows are allowed."""
    import duckdb

    with tempfile.TemporaryDirectory() as folder, duckdb.connect() as database:
        (path := Path(folder, "sample.csv")).write_text("\n".join(lines) + "\n", encoding="utf-8")
        query = "select Delimiter, len(Columns) from sniff_csv(?, all_varchar=true, null_padding=?)"
        for padded in (False, True):
            with suppress(duckdb.Error):
                separator, width = database.execute(query, [str(path), padded]).fetchall()[0]
                if width > 1:
                    return separator
    return ","
