"""Pairing the rows of the views."""

from dataclasses import dataclass
from functools import reduce
from itertools import combinations

import numpy as np
import pandas as pd

from corrnet_lab.data.own.files import File, Files
from corrnet_lab.data.own.formats import read_side, read_table
from corrnet_lab.data.own.headers import key_of
from corrnet_lab.data.own.table import Table
from corrnet_lab.errors import CorrNetLabError

MIN_PAIRED = 10


@dataclass(frozen=True)
class Joined:
    """For each table, `paired` has the rows of the items that all tables have, and `alone` the others.

    Both are in the order of the ids, so that no result depends on that of a file. `items[t][row]` numbers a row's
    item. `sides` has the items' labels and groups, with "" where there is none.
    """

    tables: list[Table]
    paired: list[np.ndarray]
    alone: list[np.ndarray]
    items: list[np.ndarray]
    sides: dict[str, np.ndarray]
    notes: list[str]


def join(settings: Files) -> Joined:
    if None in (files := settings.files()):
        raise CorrNetLabError("Training needs every view; null is for task=apply.")
    tables = [read_table(file, settings) for file in files if file]
    for name in settings.drop:
        if not any(key_of(name) in table.keys for table in tables):
            raise CorrNetLabError(f"No file has the column {str(name)!r}, which dataset.drop names.")
    notes = [note for table in tables for note in table.notes] + _shared_columns(tables, settings)
    everything, items = _items(tables)
    complete = np.bincount(np.concatenate(items)) == len(tables)
    if complete.sum() < MIN_PAIRED:
        firsts = [f"{table.file} starts with {table.ids[0]!r}" for table in tables if table.ids is not None]
        raise CorrNetLabError(
            f"Only {complete.sum()} rows are in every view, and at least {MIN_PAIRED} are needed."
            + (f" Ids must match as text: {', and '.join(firsts)}." if firsts and not complete.all() else "")
        )
    orders = [np.argsort(own) for own in items]
    paired, alone = (
        [order[wanted[own[order]]] for own, order in zip(items, orders, strict=True)]
        for wanted in (complete, ~complete)
    )
    wanted = [setting for setting in ("labels", "groups") if getattr(settings, setting) is not None]
    sides = {setting: _side(setting, settings, tables, items, everything) for setting in wanted}
    if "groups" in sides and (lacking := complete & (sides["groups"] == "")).any():
        raise CorrNetLabError(f"The row {everything[lacking.argmax()]!r} has no group. Every paired row needs one.")
    return Joined(tables, paired, alone, items, sides, notes + _near_misses(everything[~complete]))


def _items(tables: list[Table]) -> tuple[pd.Index, list[np.ndarray]]:
    """All ids in order, and each row's place among them. A table without ids takes those of the others."""
    named = [table.ids for table in tables if table.ids is not None]
    if len(named) < len(tables):
        _check_positions([(table.file, table.n_rows, table.ids) for table in tables])
        _check_positions([(table.file, table.n_rows, table.row_labels) for table in tables], saved=True)
        if not named:
            return pd.RangeIndex(1, tables[0].n_rows + 1), [np.arange(tables[0].n_rows)] * len(tables)
        named = named[:1] * len(tables)
    places, everything = pd.factorize(reduce(pd.Index.append, named), sort=True)
    return everything, np.split(places, np.cumsum([len(ids) for ids in named[:-1]]))


def _check_positions(files: list[tuple[File, int, pd.Index | None]], saved: bool = False) -> None:
    """Rows that pair by position must be as many, and any ids or saved row labels must not say otherwise."""
    for (first, count, ours), (second, other_count, theirs) in combinations(files, 2):
        if count != other_count:
            raise CorrNetLabError(
                f"{first} has {count:,} rows and {second} has {other_count:,}. Rows without ids pair by position, "
                "so give both an id column and set dataset.id_column, or make the rows match."
            )
        if ours is not None and theirs is not None and (differs := np.asarray(ours != theirs)).any():
            row = differs.argmax()
            if not saved or ours[differs].isin(theirs).any():
                remedy = "Name their column in dataset.id_column or in dataset.drop. A column with no name is 'index'."
                raise CorrNetLabError(
                    f"Item {row + 1} is {ours[row]!r} in {first} and {theirs[row]!r} in {second}. "
                    + (remedy if saved else "A file that has no ids could follow either order; sort them alike.")
                )


def _side(setting: str, settings: Files, tables: list[Table], items: list[np.ndarray], ids: pd.Index) -> np.ndarray:
    given = [
        (own, table.sides[setting], table.file)
        for table, own in zip(tables, items, strict=True)
        if setting in table.sides
    ]
    if file := settings.side_file(setting):
        own_ids, values = read_side(file, settings)
        if own_ids is None:
            _check_positions([(file, len(values), None), *((each.file, each.n_rows, each.ids) for each in tables)])
        places = items[0] if own_ids is None else ids.astype("string").get_indexer(own_ids)
        given = [(places[places >= 0], values[places >= 0], file)]
    if not given:
        raise CorrNetLabError(
            f"No file has the column {str(getattr(settings, setting))!r}, which dataset.{setting} names."
        )
    known = np.full(len(ids), "", object)
    for places, values, file in given:
        before, new = known[places], values.to_numpy(object)
        if (clash := (before != "") & (new != "") & (before != new)).any():
            row = clash.argmax()
            raise CorrNetLabError(
                f"The {setting} of {ids[places[row]]!r} disagree: {new[row]!r} in {file}, {before[row]!r} before."
            )
        known[places] = np.where(new == "", before, new)
    return known


def _shared_columns(tables: list[Table], settings: Files) -> list[str]:
    """A column that two views both have, and that tells rows apart, is an id that the user has not named."""
    copies = []
    for first, second in combinations([table for table in tables if isinstance(table.view, pd.DataFrame)], 2):
        ours, theirs = ({key_of(name): name for name in table.view.columns} for table in (first, second))
        for key in [key for key in ours if key in theirs][:100]:
            one, other = first.view[ours[key]], second.view[theirs[key]]
            whole = one.is_unique and bool((one % 1 == 0).all())
            if settings.id_column is None and whole and one.isin(other).mean() > 0.5:
                raise CorrNetLabError(
                    f"{first.file} and {second.file} both have the column {ours[key]!r}, which looks like an id. "
                    "Set dataset.id_column to join on it, or add it to dataset.drop."
                )
            if one.nunique() > 1 and _agree(one, first.ids, other, second.ids):
                copies.append(repr(ours[key]))
    listed = ", ".join(copies[:5])
    return [f"Two views have the same values in {listed}, which correlate with themselves."] if copies else []


def _agree(one: pd.Series, ids: pd.Index | None, other: pd.Series, other_ids: pd.Index | None) -> bool:
    if ids is not None and other_ids is not None:
        one, other = one.set_axis(ids).align(other.set_axis(other_ids), join="inner")
    return len(one) >= MIN_PAIRED and one.equals(other)


def _near_misses(unpaired: pd.Index) -> list[str]:
    loose = unpaired.astype("string").str.lower().str.lstrip("0").str.removesuffix(".0")
    if not (again := loose.duplicated()).any():
        return []
    first, second = unpaired[loose == loose[again.argmax()]][:2]
    return [f"Ids are text, so {first!r} and {second!r} are two items; {again.sum():,} ids have such a near twin."]
