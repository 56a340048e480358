"""Named columns of whatever they hold, and reading those from workbooks and Parquet."""

from typing import NamedTuple

import pandas as pd

from corrnet_lab.data.own.files import File, Files
from corrnet_lab.data.own.headers import FIRST_ROWS, find_header, key_of
from corrnet_lab.data.own.numerals import is_number
from corrnet_lab.errors import CorrNetLabError, suggest

# The name of a first column that has none, where pandas and R put row labels.
INDEX = "index"


class Sheet(NamedTuple):
    """The frame's index has each row's number in the file. Its columns are numbered, and `names` names them."""

    frame: pd.DataFrame
    names: list[str] | None
    decimal: str | None = None


def text_of(value: object) -> str:
    """A cell as it shows. A spreadsheet keeps the whole number 7 as 7.0."""
    if pd.isna(value):
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def read_parquet(file: File) -> Sheet:
    try:
        with file.path.open("rb") as source:
            frame = pd.read_parquet(source)
    except (ValueError, OSError) as error:
        raise CorrNetLabError(f"{file} is damaged, or is not a Parquet file.") from error
    if frame.index.name or not frame.index.equals(pd.RangeIndex(len(frame))):
        frame = frame.reset_index(allow_duplicates=True)
    rows = frame.set_axis(range(1, len(frame) + 1)).set_axis(range(frame.shape[1]), axis=1)
    return Sheet(rows, list(map(text_of, frame.columns)))


def read_workbook(file: File, settings: Files) -> Sheet:
    from python_calamine import CalamineError

    options = {"header": None, "dtype": object, "keep_default_na": False, "na_values": [""]}
    try:
        with pd.ExcelFile(file.path, engine="calamine") as book:
            names = [name for name in book.sheet_names if key_of(file.sheet or name) == key_of(name)]
            if not names:
                raise CorrNetLabError(
                    f"{file} is no sheet of its workbook. {suggest(file.sheet or '', book.sheet_names)}"
                )
            sheets = pd.read_excel(book, names, **options)
    except CalamineError as error:
        raise CorrNetLabError(f"{file} is damaged, has a password, or is not a workbook.") from error
    # A sheet of a few notes is no rival to the data.
    tables = [
        name for name, cells in sheets.items() if cells.map(text_of).head(FIRST_ROWS).map(is_number).sum().sum() > 2
    ]
    if len(tables) > 1:
        raise CorrNetLabError(f"{file} has the sheets {', '.join(tables)}. Name one: {file.path.name}:{tables[0]}.")
    cells = sheets[(tables or names)[0]]
    header = find_header(cells.head(FIRST_ROWS).map(text_of).to_numpy().tolist(), file, settings.id_column)
    return Sheet(cells.set_axis(cells.index + 1).iloc[header.start :].infer_objects(), header.names)
