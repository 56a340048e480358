"""Pairing rows by position, and the signs that this would be wrong."""

from collections.abc import Sequence
from itertools import combinations, permutations, product

import numpy as np
import pandas as pd

from corrnet_lab.checks import AUTO
from corrnet_lab.data.user_files.names import counted, match_key
from corrnet_lab.data.user_files.per_file import remedy
from corrnet_lab.data.user_files.settings import FileSettings
from corrnet_lab.data.user_files.table import Table
from corrnet_lab.errors import CorrNetLabError

COMPARED_COLUMNS = 20


def aligned(tables: list[Table], settings: FileSettings, places: Sequence[int]) -> list[Table]:
    """Equally long tables. Rows that hold nothing are items or mere spacing, whichever makes the counts agree.

    `places` has each table's place among the files of `settings`.
    """
    trimmed, as_spacing = list(map(_trimmed, tables)), [table.without(table.spacers) for table in tables]
    as_items = [_cut_or_padded(table, max(each.n_rows for each in trimmed)) for table in tables]
    plainly_items = _agree(tables) or _agree(trimmed)
    if settings.empty_rows == AUTO and _agree(as_spacing) and _agree(as_items):
        # In parallel text, it is the custom that each line is an item.
        if not (plainly_items and not any(table.is_numeric for table in as_items if len(table.spacers))):
            _refuse_other_places(as_items)
        result = as_items
    elif settings.empty_rows == "items" or (settings.empty_rows == AUTO and plainly_items):
        result = as_items
    else:
        result = as_spacing
    if not _agree(result):
        raise CorrNetLabError(_unequal(trimmed if settings.empty_rows == AUTO else result, places, settings))
    for before, table in zip(tables, result, strict=True):
        if (count := _trimmed(before).n_rows - table.n_rows) > 0:
            table.notes = [*table.notes, f"Left out of {table.file}: {counted(count, 'blank row')} among the data."]
    if settings.pairing != "position":
        for first, second in combinations(result, 2):
            _check_order(first, second)
    return result


def _agree(tables: list[Table]) -> bool:
    return len({table.n_rows for table in tables}) == 1


def _cut_or_padded(table: Table, n_rows: int) -> Table:
    if table.open_ended and table.n_rows < n_rows:
        return table.padded(n_rows)
    return table.without(np.arange(n_rows, table.n_rows))


def _trimmed(table: Table) -> Table:
    """Without the spacers at its end."""
    last = table.spacers == np.arange(table.n_rows - len(table.spacers), table.n_rows)
    return table.without(table.spacers[last])


def _unequal(tables: list[Table], places: Sequence[int], settings: FileSettings) -> str:
    other = next(number for number, table in enumerate(tables) if table.n_rows != tables[0].n_rows)
    first, second = tables[0], tables[other]
    message = (
        f"{first.file} has {first.n_rows:,} rows and {second.file} has {second.n_rows:,}. Rows without ids pair by "
        "position, so give both an id column and set dataset.id_column, or make the rows match."
    )
    if len(first.view.shape) == 2 and (
        first.view.shape[1] in second.view.shape or second.view.shape[1] == first.n_rows
    ):
        message += " If a file has its samples in columns, set dataset.samples_in."
    if abs(first.n_rows - second.n_rows) == 1:
        longer, shorter = (0, other) if first.n_rows > second.n_rows else (other, 0)
        if tables[longer].is_numeric and not isinstance(tables[longer].view, pd.DataFrame):
            setting = remedy(settings, places[longer], "header", "true")
            message += f" If the first row of {tables[longer].file} has names, set {setting}."
        if isinstance(tables[shorter].view, pd.DataFrame | pd.Index):
            setting = remedy(settings, places[shorter], "header", "false")
            message += f" If {tables[shorter].file} has no header, set {setting}."
    return message + "".join(f" {note}" for table in (first, second) for note in table.notes if "of totals" in note)


def _refuse_other_places(tables: list[Table]) -> None:
    for first, second in combinations(tables, 2):
        for ours, theirs in zip(first.spacers, second.spacers, strict=True):
            if ours != theirs:
                at_end = any(t.open_ended and t.n_rows - 1 in t.spacers for t in (first, second))
                has, unseen = ("may have", " A workbook shows no blank rows at its end.") if at_end else ("has", "")
                raise CorrNetLabError(
                    f"{first.file} {has} a blank row after item {ours} and {second.file} after item {theirs}, which "
                    f"decides how the rows between pair.{unseen} If those are items with no values, set "
                    "dataset.empty_rows=items; if they only space the files, dataset.empty_rows=skip."
                )


def _check_order(first: Table, second: Table) -> None:
    """No ids, saved row labels or dropped columns may pair the rows otherwise."""
    if first.ids is not None and second.ids is not None and (differs := first.ids != second.ids).any():
        advice = "A file that has no ids could follow either order; sort them alike."
        raise CorrNetLabError(_contradiction(first, second, first.ids, second.ids, differs, advice))
    for ours, theirs in product(_identifiers(first), _identifiers(second)):
        if (differs := ours != theirs).any() and ours[differs].isin(theirs).any():
            advice = (
                "To join on that column, name it in dataset.id_column; one with no name is 'index'. If the rows do "
                "pair as they stand, set dataset.pairing=position."
            )
            raise CorrNetLabError(_contradiction(first, second, ours, theirs, differs, advice))


def _identifiers(table: Table) -> list[pd.Index]:
    distinct = [values for values in list(table.dropped.values())[:COMPARED_COLUMNS] if _could_be_ids(values)]
    return [values for values in (table.ids, table.row_labels, *distinct) if values is not None]


def _could_be_ids(values: pd.Index) -> bool:
    fractions = values.str.fullmatch(r"-?\d*[.,]\d*[1-9]\d*")
    return not fractions.any() and values.nunique() > 0.9 * len(values)


def _contradiction(
    first: Table, second: Table, ours: pd.Index, theirs: pd.Index, differs: np.ndarray, advice: str
) -> str:
    row = differs.argmax()
    return f"Item {row + 1} is {ours[row]!r} in {first.file} and {theirs[row]!r} in {second.file}. {advice}"


def refuse_unnamed_ids(tables: list[Table], settings: FileSettings) -> None:
    """A feature that tells rows apart is an id if another file has it too, as a feature or as its row labels."""
    kept = set(map(match_key, settings.keep))
    for first, second in permutations([table for table in tables if isinstance(table.view, pd.DataFrame)], 2):
        theirs = {match_key(name): name for name in second.view.columns}
        shared = second.keys - kept
        for name in [name for name in first.view.columns if match_key(name) in shared][:COMPARED_COLUMNS]:
            if (column := first.view[name].dropna()).is_unique and (column % 1 == 0).all():
                key = match_key(name)
                if key not in theirs or column.isin(second.view[theirs[key]]).mean() > 0.5:
                    raise CorrNetLabError(
                        f"{first.file} and {second.file} both have the column {name!r}, which looks like an id. Set "
                        "dataset.id_column to join on it. If it is a measurement, set dataset.keep."
                    )
