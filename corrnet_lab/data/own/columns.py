"""Sorting a sheet's columns into ids, labels, groups and features."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from corrnet_lab.data.own.files import MARKS, File, Files
from corrnet_lab.data.own.headers import key_of
from corrnet_lab.data.own.numerals import as_numbers, decimal_mark, is_number, strings_in
from corrnet_lab.data.own.sheets import INDEX, Sheet, text_of
from corrnet_lab.data.own.table import Table, refuse_gaps
from corrnet_lab.errors import CorrNetLabError, suggest

# What pandas, R and their users call row labels once a file has been saved twice.
_SAVED_INDEX = re.compile(r"(?i)|index|level_0|unnamed: ?\d+(\.\d+)*|__index_level_\d+__|\.\.\.1|row\.?names?")
_ID_NAME = re.compile(r"(?i:(.*[ _.-])?id)|.*[a-z](ID|Id)")
_TOTAL = re.compile(r"(?i)(grand |sub)?totals?:?|sum|mean|average")
_R_INDEX = re.compile(r"X(\.\d+)?")
MIN_COUNTED_ROWS, SUMMARY_ROWS = 8, 5


def table_of(sheet: Sheet, file: File, settings: Files, wanted: list[str] | None = None) -> Table:
    """With `wanted`, the features are those columns, and any others may hold anything."""
    frame, names = named_columns(sheet, file)
    ids = take_ids(frame, names, file, settings)
    places = {key_of(name): place for place, name in names.items()}
    sides = {setting: key_of(name) for setting in ("labels", "groups") if (name := getattr(settings, setting))}
    own = {setting: texts(frame[places[key]]) for setting, key in sides.items() if key in places}
    table, aside = Table(file, None, ids, sides=own, keys=set(places)), {*sides.values(), *map(key_of, settings.drop)}
    table.blanks = np.repeat(range(1, len(frame)), np.diff(frame.index) - 1).tolist() if ids is None else []
    if table.blanks:
        table.notes.append(f"{file} has blank rows among its data, which are passed over and not counted.")
    if not sheet.names:
        table.notes.append(
            f"{file} is read with no header. If its first row names the columns, set dataset.header=true."
        )
    elif settings.header is not True and all(map(is_number, names.values())):
        table.notes.append(
            f"The numbers in the first row of {file} are read as names. If they are data, set dataset.header=false."
        )
    others = {place: name for place, name in names.items() if key_of(name) not in aside}
    matched = _matched(names, wanted, file) if wanted and sheet.names else {}
    for place in _row_label_places(frame, {n: name for n, name in others.items() if n not in matched}, sheet):
        table.row_labels = texts(frame[place]) if table.row_labels is None else table.row_labels
        table.notes.append(f"The column {others.pop(place)!r} of {file} labels the rows, so it is no feature.")
    if not matched:
        _check_names(list(others.values()), file)
    matrix = _matrix(frame, features := matched or others, file, settings, sheet)
    table.view = pd.DataFrame(matrix, columns=list(features.values()), copy=False) if sheet.names else matrix
    return table


def named_columns(sheet: Sheet, file: File) -> tuple[pd.DataFrame, dict[int, str]]:
    """The rows that hold anything, and the name of each column that has one or holds anything."""
    filled = sheet.frame.notna().to_numpy()
    if not (used := filled.any(axis=1) | (sheet.n_index is not None)).any():
        raise CorrNetLabError(f"{file} has no rows of data.")
    given, names = dict(enumerate(sheet.names or [])), {}
    for place, holds_any in enumerate(filled.any(axis=0)):
        if given.get(place):
            names[place] = given[place]
        elif holds_any and sheet.names and names:
            row = sheet.frame[place].first_valid_index()
            raise CorrNetLabError(
                f"{file}, row {row}, has {text_of(sheet.frame[place][row])!r} in column {place + 1}, which has no name."
            )
        elif holds_any:
            names[place] = INDEX if sheet.names else f"number {place + 1}"
    return (sheet.frame if used.all() else sheet.frame[used]), names


def take_ids(frame: pd.DataFrame, names: dict[int, str], file: File, settings: Files) -> pd.Index | None:
    """The ids, whose column then leaves `names`."""
    if settings.id_column is None:
        return None
    places = [place for place, name in names.items() if key_of(name) == key_of(settings.id_column)]
    if not places:
        remedy = suggest(str(settings.id_column), list(names.values())[:8])
        raise CorrNetLabError(f"{file} has no column {str(settings.id_column)!r}. {remedy}")
    ids, name = texts(frame[places[0]]), names[places[0]]
    for place in places:
        del names[place]
    for row, value in zip(frame.index[-SUMMARY_ROWS:], ids[-SUMMARY_ROWS:], strict=True):
        if _TOTAL.fullmatch(value):
            raise CorrNetLabError(f"{file}, row {row}, column {name!r}: {value!r} is no item. Remove the row.")
    return checked_ids(ids, frame.index, file, name)


def checked_ids(ids: pd.Index, rows: pd.Index, file: File, column: str) -> pd.Index:
    if (blank := ids == "").any():
        raise CorrNetLabError(f"{file}, row {rows[blank.argmax()]}, column {column!r}: the id is missing.")
    if len(ids.array.unique()) < len(ids):  # in half the time of `duplicated`
        repeated = ids.duplicated()
        value = ids[repeated.argmax()]
        raise CorrNetLabError(
            f"{file}, row {rows[repeated.argmax()]}, column {column!r}: the id {value!r} is a duplicate of row "
            f"{rows[(ids == value).argmax()]}. Each item needs one row."
        )
    return ids


def texts(column: pd.Series) -> pd.Index:
    if isinstance(column.dtype, pd.StringDtype) or column.dtype.kind in "iu":
        words = column.astype("string").fillna("").str.strip()
    else:
        words = column.astype(object).map(text_of).astype("string")
    return pd.Index(words if words.str.isascii().all() else words.str.normalize("NFC"))


def _row_label_places(frame: pd.DataFrame, names: dict[int, str], sheet: Sheet) -> list[int]:
    """The columns that are a saved index by their name, or by whole numbers that rise with every row."""
    named = [place for place, name in names.items() if place < (sheet.n_index or 0) or _SAVED_INDEX.fullmatch(name)]
    if len(frame) < MIN_COUNTED_ROWS:
        return named
    kinds, head = frame.dtypes.to_dict(), frame.head(MIN_COUNTED_ROWS)
    numeric = [place for place in names if place not in named and kinds[place].kind in "iuf"]
    starts = np.diff(head[numeric].to_numpy(float, na_value=np.nan), axis=0).min(axis=0, initial=1) > 0
    counting = [
        place
        for place, rises in zip(numeric, starts, strict=True)
        if (rises and frame[place].is_monotonic_increasing) or _R_INDEX.fullmatch(names[place])
        if frame[place].is_unique and (frame[place] % 1 == 0).all()
    ]
    # Where every column rises, that is what the data does.
    return named + counting * (len(counting) < len(numeric))


def _check_names(names: list[str], file: File) -> None:
    if not names:
        raise CorrNetLabError(f"{file} has no column of features.")
    for name, count in Counter(names).items():
        if count > 1:
            raise CorrNetLabError(f"{file} has {count} columns named {name!r}. Rename them, or set dataset.drop.")
        if _ID_NAME.fullmatch(name):
            raise CorrNetLabError(
                f"The column {name!r} of {file} looks like an id, which must not be a feature. Set "
                f"dataset.id_column to join on it, add it to dataset.drop, or rename it."
            )


def _matched(names: dict[int, str], wanted: list[str], file: File) -> dict[int, str]:
    exact: dict[str, list[int]] = {}
    loose: dict[str, list[int]] = {}
    for place, name in names.items():
        exact.setdefault(name, []).append(place)
        loose.setdefault(key_of(name), []).append(place)
    matched = {}
    for name in wanted:
        places = [place for place in exact.get(name) or loose.get(key_of(name), []) if place not in matched]
        if len(places) != 1:
            problem = f"has {len(places)} columns named" if places else "lacks the column"
            raise CorrNetLabError(f"{file} {problem} {name!r}, which the model was fitted on.")
        matched[places[0]] = name
    return matched


def _matrix(frame: pd.DataFrame, names: dict[int, str], file: File, settings: Files, sheet: Sheet) -> np.ndarray:
    kinds = frame.dtypes.to_dict()
    written = [place for place in names if kinds[place].kind not in "biuf"]
    cells = (cell for place in written for cell in strings_in(frame[place].head(1000)))
    mark = sheet.decimal or MARKS.get(settings.decimal) or decimal_mark(cells, file) or "."
    numbers = frame[list(names)]
    for place in written:
        numbers[place], unreadable = as_numbers(frame[place], mark)
        if unreadable.any():
            row = frame.index[unreadable.argmax()]
            raise CorrNetLabError(
                f"{file}, row {row}, column {names[place]!r}: {text_of(frame[place][row])[:40]!r} is not a number. "
                "If the column is no feature, name it in dataset.id_column, .labels, .groups or .drop."
            )
    matrix, places = numbers.to_numpy(np.float64, na_value=np.nan), list(names)

    def describe(row: int, column: int) -> str:
        number, place = frame.index[row], places[column]
        value = sheet.written(number, place) if sheet.written else text_of(frame[place][number])
        return f"row {number}, column {names[place]!r}: {repr(value) if value else 'an empty cell'}"

    refuse_gaps(matrix, file, settings, describe)
    return matrix
