"""Pairing rows by position, and the signs that this would be wrong."""

from itertools import combinations, permutations, product

import numpy as np
import pandas as pd

from corrnet_lab.data.own.files import Files
from corrnet_lab.data.own.names import counted, key_of
from corrnet_lab.data.own.table import Table
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.text.corpus import Corpus

COMPARED_COLUMNS = 20


def aligned(tables: list[Table], settings: Files) -> list[Table]:
    """Equally long tables. Rows that hold nothing are items or mere spacing, whichever makes the counts agree."""
    as_items = tables if len({table.n_rows for table in tables}) == 1 else list(map(_trimmed, tables))
    as_spacing = [table.without(table.spacers) for table in tables]
    readings = {"items": as_items, "skip": as_spacing}
    possible = [
        name
        for name, reading in readings.items()
        if settings.empty_rows in ("auto", name) and len({table.n_rows for table in reading}) == 1
    ]
    if not possible:
        first, *others = readings.get(settings.empty_rows, as_items)
        raise CorrNetLabError(_unequal(first, next(table for table in others if table.n_rows != first.n_rows)))
    if len(possible) == 2 and not all(isinstance(table.view, Corpus) for table in as_items if len(table.spacers)):
        _refuse_other_places(as_items)
    result = readings[possible[0]]
    if possible[0] == "items" and len({_trimmed(table).n_rows for table in result}) == 1:
        result = list(map(_trimmed, result))
    for before, table in zip(tables, result, strict=True):
        if (count := _trimmed(before).n_rows - table.n_rows) > 0:
            table.notes = [*table.notes, f"Left out of {table.file}: {counted(count, 'blank row')} among the data."]
    if settings.pairing != "position":
        for first, second in combinations(result, 2):
            _check_order(first, second)
    return result


def _trimmed(table: Table) -> Table:
    """Without the spacers at its end."""
    last = table.spacers == np.arange(table.n_rows - len(table.spacers), table.n_rows)
    return table.without(table.spacers[last])


def _unequal(first: Table, second: Table) -> str:
    remedy = "give both an id column and set dataset.id_column, or make the rows match."
    if len(first.view.shape) == len(second.view.shape) == 2:
        if first.view.shape[1] in second.view.shape or second.view.shape[1] == first.n_rows:
            remedy += " If a file has its samples in columns, set dataset.samples_in."
        if abs(first.n_rows - second.n_rows) == 1:
            remedy += " If a first row is mistaken for names, or names for data, set dataset.header."
    return (
        f"{first.file} has {first.n_rows:,} rows and {second.file} has {second.n_rows:,}. Rows without ids pair by "
        f"position, so {remedy}"
    )


def _refuse_other_places(tables: list[Table]) -> None:
    for first, second in combinations(tables, 2):
        for ours, theirs in zip(first.spacers, second.spacers, strict=True):
            if ours != theirs:
                raise CorrNetLabError(
                    f"{first.file} has a blank row after item {ours} and {second.file} after item {theirs}, which "
                    "decides how the rows between pair. If those are items with no values, set "
                    "dataset.empty_rows=items; if they only space the files, dataset.empty_rows=skip."
                )


def _check_order(first: Table, second: Table) -> None:
    """No ids, saved row labels or dropped columns may pair the rows otherwise."""
    if first.ids is not None and second.ids is not None and (differs := first.ids != second.ids).any():
        remedy = "A file that has no ids could follow either order; sort them alike."
        raise CorrNetLabError(_contradiction(first, second, first.ids, second.ids, differs, remedy))
    for ours, theirs in product(_identifiers(first), _identifiers(second)):
        if (differs := ours != theirs).any() and ours[differs].isin(theirs).any():
            remedy = (
                "To join on that column, name it in dataset.id_column; one with no name is 'index'. If the rows do "
                "pair as they stand, set dataset.pairing=position."
            )
            raise CorrNetLabError(_contradiction(first, second, ours, theirs, differs, remedy))


def _identifiers(table: Table) -> list[pd.Index]:
    distinct = [values for values in list(table.dropped.values())[:COMPARED_COLUMNS] if _could_be_ids(values)]
    return [values for values in (table.ids, table.row_labels, *distinct) if values is not None]


def _could_be_ids(values: pd.Index) -> bool:
    fractions = values.str.fullmatch(r"-?\d*[.,]\d*[1-9]\d*")
    return not fractions.any() and values.nunique() > 0.9 * len(values)


def _contradiction(
    first: Table, second: Table, ours: pd.Index, theirs: pd.Index, differs: np.ndarray, remedy: str
) -> str:
    row = differs.argmax()
    return f"Item {row + 1} is {ours[row]!r} in {first.file} and {theirs[row]!r} in {second.file}. {remedy}"


def refuse_unnamed_ids(tables: list[Table], settings: Files) -> None:
    """A feature that tells rows apart is an id if another file has it too, as a feature or as its row labels."""
    kept = set(map(key_of, settings.keep))
    for first, second in permutations([table for table in tables if isinstance(table.view, pd.DataFrame)], 2):
        theirs = {key_of(name): name for name in second.view.columns}
        shared = second.keys - kept
        for name in [name for name in first.view.columns if key_of(name) in shared][:COMPARED_COLUMNS]:
            if (column := first.view[name].dropna()).is_unique and (column % 1 == 0).all():
                key = key_of(name)
                if key not in theirs or column.isin(second.view[theirs[key]]).mean() > 0.5:
                    raise CorrNetLabError(
                        f"{first.file} and {second.file} both have the column {name!r}, which looks like an id. Set "
                        "dataset.id_column to join on it. If it is a measurement, set dataset.keep."
                    )
