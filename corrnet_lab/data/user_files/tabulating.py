"""From a sheet's cells to a table of numbers."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from corrnet_lab.data.categories import levels_by_column
from corrnet_lab.data.user_files.categorical import with_categories
from corrnet_lab.data.user_files.columns import Roles, refuse_counters, roles_of
from corrnet_lab.data.user_files.gaps import check_values, empty_rows, with_marks_missing
from corrnet_lab.data.user_files.ids import check_ids
from corrnet_lab.data.user_files.names import counted, listed, match_key
from corrnet_lab.data.user_files.numerals import MISSING, decimal_mark, is_number, parse_cells, strings_in
from corrnet_lab.data.user_files.settings import MARKS, WORKBOOKS, FileSettings
from corrnet_lab.data.user_files.sheets import Sheet, text_of, texts
from corrnet_lab.data.user_files.table import Table
from corrnet_lab.data.user_files.totals import summary_columns, summary_rows
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.numerics.blocks import row_blocks

MANY_ROWS = 10_000


def table_of(sheet: Sheet, settings: FileSettings, wanted: list[str] | None = None) -> Table:
    """With `wanted`, the features are those columns, and any others may hold anything. [] takes them as they come."""
    if wanted == [] and _has_doubtful_names(sheet, settings) and not _counts_columns(sheet):
        raise CorrNetLabError(
            f"The first row of {sheet.file} has numbers that may name its columns. If they do, set "
            "dataset.header=true; if they are an item, dataset.header=false."
        )
    headers = set(map(match_key, sheet.names or [])) if wanted else set()
    known = levels_by_column(wanted or [], lambda name: match_key(name) in headers)
    roles = roles_of(sheet, settings, wanted and list(known))
    sheet = sheet if wanted == [] else with_categories(sheet, roles, settings, known)
    file, frame = sheet.file, sheet.frame
    matrix = with_marks_missing(_matrix(sheet, roles.features, settings), settings)
    table = Table(file, matrix, keys=set(map(match_key, roles.names.values())), empty=empty_rows(matrix))
    if len(table.empty) == len(frame):
        raise CorrNetLabError(f"{file} has no rows of data.")
    table.ids = None if roles.id is None else texts(frame[roles.id])
    table.row_labels = texts(frame[roles.row_labels[0]]) if roles.row_labels else None
    table.sides = {side: texts(frame[place]) for side, place in roles.sides.items()}
    table.dropped = {roles.names[place]: texts(frame[place]) for place in roles.dropped}
    table.notes = [*sheet.notes, *_header_notes(sheet, settings), *_column_notes(sheet, roles)]
    labels = table.row_labels if table.ids is None else table.ids

    table.spacers, blank = _spacers(sheet, table.empty, [*roles.features], labelled=labels is not None)
    table.open_ended = file.suffix in WORKBOOKS and labels is None and not sheet.turned
    table, numbers = table.without(blank), frame.index.delete(blank)
    labels = table.row_labels if table.ids is None else table.ids
    if totals := summary_rows(table.view, labels, numbers, file, settings):
        names = numbers[totals].tolist() if labels is None else [labels[row] or int(numbers[row]) for row in totals]
        table.notes.append(
            f"Left out of {file}: {counted(len(totals), 'row')} of totals or the like ({listed(names)})."
        )
        table, numbers = table.without(totals, counted=True), numbers.delete(totals)
    if roles.id is not None:
        check_ids(table.lookup, lambda row: f"{file}, {sheet.at(numbers[row], roles.names[roles.id or 0])}", numbers)
    if wanted is None:
        candidates = np.flatnonzero(np.isnan(table.view[0]))
        _leave_out(table, roles, candidates[np.isnan(table.view[:, candidates]).all(axis=0)], "with no value")
        if sheet.turned:
            _leave_out(
                table, roles, summary_columns(table.view, [*roles.features.values()], settings), "of totals or the like"
            )
        refuse_counters(table.view, roles, file)
    places = list(roles.features)

    def describe(row: int, column: int) -> str:
        value = sheet.cell(numbers[row], places[column])
        return f"{sheet.at(numbers[row], roles.features[places[column]])}: {repr(value) if value else 'an empty cell'}"

    vouched = [column for column, place in enumerate(places) if place in roles.kept]
    check_values(table.view, table.empty, vouched, file, settings, describe)
    if sheet.names:
        table.view = pd.DataFrame(table.view, columns=list(roles.features.values()), copy=False)
    return table


def _matrix(sheet: Sheet, names: dict[int, str], settings: FileSettings) -> np.ndarray:
    numbers = sheet.frame[list(names)]
    written = np.flatnonzero([kind.kind not in "biuf" for kind in numbers.dtypes])
    if not len(written):
        return numbers.to_numpy(np.float64, na_value=np.nan)
    matrix, plain = np.empty(numbers.shape, order="F"), np.delete(np.arange(len(names)), written)
    matrix[:, plain] = numbers.iloc[:, plain].to_numpy(np.float64, na_value=np.nan)
    mark = sheet.decimal or MARKS.get(str(settings.decimal))
    mark = mark or decimal_mark([strings_in(numbers.iloc[:, column]) for column in written], sheet.file)
    for columns, rows, cells, codes in _written_blocks(numbers, written):
        values, unreadable, odd_units = parse_cells(cells, mark, [*MISSING, *map(str, settings.marks)])
        matrix[:, columns] = values[codes]
        for faults, fault in ((unreadable, _NO_NUMBER), (odd_units, _OTHER_UNIT)):
            if faults.any():
                row, column = np.unravel_index(faults.argmax(), faults.shape)
                place = sheet.at(rows[row], names[numbers.columns[columns[column]]])
                if is_number(cell := text_of(cells[row, column])) and fault == _NO_NUMBER:
                    fault = _OTHER_MARK.format(*(("point", "comma") if mark == "." else ("comma", "point")))
                elif is_number(cell.strip("()")) and fault == _NO_NUMBER:
                    fault = _BRACKETS
                raise CorrNetLabError(f"{sheet.file}, {place}: {cell[:40]!r} {fault}")
    return matrix


def _written_blocks(
    frame: pd.DataFrame, places: np.ndarray
) -> Iterator[tuple[np.ndarray, pd.Index, np.ndarray, np.ndarray | slice]]:
    """Columns, rows, their cells, and where each of the frame's rows is among those. Few words fill a long column."""
    if len(frame) < MANY_ROWS:
        for columns in (places[block] for block in row_blocks(len(places), len(frame))):
            yield columns, frame.index, frame.iloc[:, columns].to_numpy(object), slice(None)
        return
    for columns in places[:, None]:
        codes, distinct = frame.iloc[:, columns[0]].factorize(use_na_sentinel=False)
        firsts = np.searchsorted(np.maximum.accumulate(codes), np.arange(len(distinct)))
        yield columns, frame.index[firsts], distinct.to_numpy(object)[:, None], codes


_NO_NUMBER = (
    "is not a number. If it marks a missing value, add it to dataset.missing. If the column is no feature, name it in "
    "dataset.id_column, .labels, .groups or .drop. If it has categories, name it in dataset.categorical."
)
_OTHER_MARK = "is not a number with a decimal {0}. If the file has decimal {1}s, set dataset.decimal={1}."
_BRACKETS = "may be negative, as in accounts, or only uncertain. Save the numbers without brackets."
_OTHER_UNIT = "lacks the percent or currency sign of its column. Write all of the column's numbers in one way."


def _spacers(sheet: Sheet, empty: np.ndarray, features: list[int], labelled: bool) -> tuple[np.ndarray, np.ndarray]:
    """Of the rows with no value, those that hold nothing at all, and those of them that cannot be items."""
    if not len(empty) or sheet.n_index is not None or sheet.turned:
        return empty[:0], empty[:0]
    cells = sheet.frame.iloc[empty].drop(columns=features * labelled)
    spacers = empty[(cells.loc[:, cells.notna().any()].map(text_of) == "").all(axis=1).to_numpy(bool)]
    if labelled or not (sheet.written and len(spacers)):
        return spacers, spacers if labelled else spacers[:0]
    # A row of NA is an item. A line without even the separators is none.
    rows = sheet.written(sheet.frame.index[spacers])
    bare = [len(row) < 2 <= sheet.frame.shape[1] and not any(row) for row in rows]
    return spacers[[not any(row) for row in rows]], spacers[bare]


def _leave_out(table: Table, roles: Roles, columns: np.ndarray | list[int], why: str) -> None:
    if len(columns):
        names = [roles.features.pop(place) for place in np.array(list(roles.features))[columns].tolist()]
        table.notes.append(f"Left out of {table.file}: {counted(len(names), 'feature')} {why} ({listed(names)}).")
        table.view = np.delete(table.view, columns, axis=1)


def _has_doubtful_names(sheet: Sheet, settings: FileSettings) -> bool:
    if not sheet.names or settings.header is True or sheet.n_index is not None:
        return False
    return bool(sheet.names[0]) and all(map(is_number, filter(None, sheet.names)))


def _counts_columns(sheet: Sheet) -> bool:
    """As pandas names them by default. Above fractions, 0, 1, 2... is no item."""
    names = list(filter(None, sheet.names or []))
    return len(names) > 2 and names == list(map(str, range(len(names)))) and (sheet.frame.dtypes == "float64").all()


def _header_notes(sheet: Sheet, settings: FileSettings) -> list[str]:
    if not sheet.names:
        return [f"{sheet.file} is read with no header. If its first row names the columns, set dataset.header=true."]
    if not _has_doubtful_names(sheet, settings):
        return []
    return [
        f"The numbers in the first row of {sheet.file} are read as names. If they are data, set dataset.header=false."
    ]


def _column_notes(sheet: Sheet, roles: Roles) -> list[str]:
    reasons = ((roles.row_labels, "labels the rows"), (roles.dropped, "dataset.drop names"))
    return [
        f"Left out of {sheet.file}: {listed([roles.names[place] for place in places])}, which {reason}."
        for places, reason in reasons
        if places
    ]
