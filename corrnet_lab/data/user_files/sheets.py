"""Named columns of whatever they hold, and reading those from workbooks and Parquet."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow

from corrnet_lab.data.user_files.layout import FIRST_ROWS, Row, find_header, footer_length, usual_width
from corrnet_lab.data.user_files.lookup import one_piece
from corrnet_lab.data.user_files.names import counted, listed, match_key
from corrnet_lab.data.user_files.numerals import is_number
from corrnet_lab.data.user_files.settings import WORKBOOKS, File, FileSettings
from corrnet_lab.errors import CorrNetLabError, suggest
from corrnet_lab.numerics.blocks import limited


class Sheet(NamedTuple):
    """The frame's index has each row's number in the file. Its columns are numbered, and `names` names them.

    `written(numbers)` gives those rows as the file has them, where the frame may not. A format that stores an index
    has it in the first `n_index` columns, and has no blank rows. `id_place` overrides the setting `id_column`.
    """

    file: File
    frame: pd.DataFrame
    names: list[str] | None
    notes: list[str]
    decimal: str | None = None
    written: Callable[[Sequence[int]], list[Row]] | None = None
    n_index: int | None = None
    id_place: int | None = None
    turned: bool = False

    def cell(self, number: int, place: int) -> str:
        return (
            "".join(self.written([number])[0][place : place + 1])
            if self.written
            else text_of(self.frame[place][number])
        )

    def at(self, number: int, name: str) -> str:
        """Where a cell is in the file."""
        return f"row {name!r}, column {number}" if self.turned else f"row {number}, column {name!r}"


def text_of(value: Any) -> str:
    """A cell as it shows. A spreadsheet keeps the whole number 7 as 7.0, and a date as its midnight."""
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def texts(column: pd.Series) -> pd.Index:
    if not (isinstance(column.dtype, pd.StringDtype) or column.dtype.kind in "iuU"):
        column = column.astype(object).map(text_of)
    array = one_piece(column.astype(str).fillna(""))
    words, letters = pd.Index(array, dtype=str), np.frombuffer(array.buffers()[2] or b"", np.uint8)
    if letters.max(initial=0) > 127:
        return words.str.strip().str.normalize("NFC").str.replace("\xa0", " ")
    return words.str.strip() if letters.min(initial=127) <= ord(" ") else words


def margin_notes(file: File, title: list[str], footer: Iterable[Row]) -> list[str]:
    below = [" ".join(filter(None, row)) for row in footer if any(row)]
    return [
        f"Left out of {file}: {counted(len(lines), 'line')} {side} the data, from {listed(lines[:1])}."
        for side, lines in (("above", title), ("below", below))
        if lines
    ]


def read_parquet(file: File) -> Sheet:
    try:
        with pyarrow.OSFile(str(file.path)) as source:
            frame = pd.read_parquet(source)
    except (ValueError, OSError) as error:
        raise CorrNetLabError(f"{file} is damaged, or is not a Parquet file.") from error
    n_index = frame.index.nlevels if frame.index.name or not frame.index.equals(pd.RangeIndex(len(frame))) else 0
    frame = frame.reset_index(drop=not n_index, allow_duplicates=True)
    if (frame.dtypes == "object").any():
        frame = pd.concat([_spread(column) for _, column in frame.items()], axis=1)
    rows = frame.set_axis(range(1, len(frame) + 1)).set_axis(range(frame.shape[1]), axis=1)
    return Sheet(file, rows, list(map(text_of, frame.columns)), [], n_index=n_index)


def _spread(column: pd.Series) -> pd.Series | pd.DataFrame:
    """A column of equally long lists, such as embeddings, becomes one for each entry."""
    if column.dtype != object or not all(isinstance(value, np.ndarray) for value in column):
        return column
    if len({value.shape for value in column}) != 1:
        return column
    return pd.DataFrame(np.stack(column.tolist())).add_prefix(f"{column.name}_")


def read_workbook(file: File, settings: FileSettings) -> Sheet:
    cells = _only_table(file)
    width = usual_width(list(_rows(limited(values := cells.to_numpy(), FIRST_ROWS))))
    header = find_header(_rows(values), width, file, settings)
    end = len(cells) - footer_length(_rows(values[header.start :][::-1]), width)
    frame = cells.set_axis(cells.index + 1).iloc[header.start : end].infer_objects()
    return Sheet(file, frame, header.names, margin_notes(file, header.title, _rows(values[end:])))


def _rows(values: np.ndarray) -> Iterator[Row]:
    return (list(map(text_of, row)) for row in values)


def workbook_rows(file: File) -> list[Row]:
    """Those of its one sheet of texts."""
    return list(_rows(_only_table(file, bool).to_numpy()))


def source_and_column(file: File) -> tuple[File, str | None]:
    """A workbook's part is SHEET, COLUMN or SHEET:COLUMN."""
    if file.suffix not in WORKBOOKS or not file.part:
        return file, file.part
    sheet, _, column = file.part.partition(":")
    return (source, column) if _has_sheet(source := File(file.path, sheet)) else (File(file.path), file.part)


def _has_sheet(file: File) -> bool:
    with _opened(file) as book:
        return match_key(file.part) in map(match_key, book.sheet_names)


@contextmanager
def _opened(file: File) -> Iterator[pd.ExcelFile]:
    from python_calamine import CalamineError

    try:
        with pd.ExcelFile(file.path, engine="calamine") as book:
            yield book
    except CalamineError as error:
        raise CorrNetLabError(f"{file} is damaged, has a password, or is not a workbook.") from error


def _only_table(file: File, is_data: Callable[[str], bool] = is_number) -> pd.DataFrame:
    with _opened(file) as book:
        if not (names := [name for name in book.sheet_names if match_key(file.part or name) == match_key(name)]):
            raise CorrNetLabError(f"{file} is no sheet of its workbook. {suggest(file.part or '', book.sheet_names)}")
        sheets = pd.read_excel(book, names, header=None, dtype=object, keep_default_na=False, na_values=[""])
    # A sheet of a few notes is no rival to the data.
    samples = {name: _rows(limited(cells.to_numpy(), FIRST_ROWS)) for name, cells in sheets.items()}
    tables = [name for name, rows in samples.items() if sum(is_data(cell) for row in rows for cell in row) > 2]
    if len(tables) > 1:
        raise CorrNetLabError(f"{file} has the sheets {', '.join(tables)}. Name one: {file.path.name}:{tables[0]}.")
    return sheets[(tables or names)[0]]
