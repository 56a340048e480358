"""Named columns of whatever they hold, and reading those from workbooks and Parquet."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow

from corrnet_lab.data.own.files import File, Files
from corrnet_lab.data.own.headers import FIRST_ROWS, find_header, key_of
from corrnet_lab.data.own.numerals import is_number
from corrnet_lab.errors import CorrNetLabError, suggest

# The name of a first column that has none, where pandas and R put row labels.
INDEX = "index"


class Sheet(NamedTuple):
    """The frame's index has each row's number in the file. Its columns are numbered, and `names` names them.

    `written(row, column)` gives a cell as the file has it, where the frame may not. A format that stores an index
    has it in the first `n_index` columns, and has no blank rows.
    """

    frame: pd.DataFrame
    names: list[str] | None
    decimal: str | None = None
    written: Callable[[int, int], str] | None = None
    n_index: int | None = None


def text_of(value: Any) -> str:
    """A cell as it shows. A spreadsheet keeps the whole number 7 as 7.0, and a date as its midnight."""
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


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
    return Sheet(rows, list(map(text_of, frame.columns)), n_index=n_index)


def _spread(column: pd.Series) -> pd.Series | pd.DataFrame:
    """A column of equally long lists, such as embeddings, becomes one for each entry."""
    if column.dtype != object or not all(isinstance(value, np.ndarray) for value in column):
        return column
    if len({value.shape for value in column}) != 1:
        return column
    return pd.DataFrame(np.stack(column.tolist())).add_prefix(f"{column.name}_")


def read_workbook(file: File, settings: Files) -> Sheet:
    from python_calamine import CalamineError

    options = {"header": None, "dtype": object, "keep_default_na": False, "na_values": [""]}
    try:
        with pd.ExcelFile(file.path, engine="calamine") as book:
            names = [name for name in book.sheet_names if key_of(file.part or name) == key_of(name)]
            if not names:
                raise CorrNetLabError(
                    f"{file} is no sheet of its workbook. {suggest(file.part or '', book.sheet_names)}"
                )
            sheets = pd.read_excel(book, names, **options)
    except CalamineError as error:
        raise CorrNetLabError(f"{file} is damaged, has a password, or is not a workbook.") from error
    # A sheet of a few notes is no rival to the data.
    tables = [
        name for name, cells in sheets.items() if cells.head(FIRST_ROWS).map(text_of).map(is_number).sum().sum() > 2
    ]
    if len(tables) > 1:
        raise CorrNetLabError(f"{file} has the sheets {', '.join(tables)}. Name one: {file.path.name}:{tables[0]}.")
    cells = sheets[(tables or names)[0]]
    header = find_header(cells.head(FIRST_ROWS).map(text_of).to_numpy().tolist(), file, settings)
    return Sheet(cells.set_axis(cells.index + 1).iloc[header.start :].infer_objects(), header.names)
