"""Pairing the rows of the views."""

from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd

from corrnet_lab.data.own.files import Files
from corrnet_lab.data.own.formats import read_side, read_table
from corrnet_lab.data.own.headers import key_of
from corrnet_lab.data.own.suspicions import check_positions, copied_columns, near_misses, refuse_unnamed_ids
from corrnet_lab.data.own.table import Table
from corrnet_lab.errors import CorrNetLabError

MIN_PAIRED = 10
UNKNOWN = ("NA", "N/A", "#N/A", "NaN", "nan")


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
    if settings.id_column is None:
        refuse_unnamed_ids(tables)
    notes = [note for table in tables for note in table.notes] + copied_columns(tables)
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
    return Joined(tables, paired, alone, items, sides, notes + near_misses(everything[~complete]))


def _items(tables: list[Table]) -> tuple[pd.Index, list[np.ndarray]]:
    """All ids in order, and each row's place among them. A table without ids takes those of the others."""
    named = [table.ids for table in tables if table.ids is not None]
    if len(named) < len(tables):
        check_positions(tables)
        if not named:
            return pd.RangeIndex(1, tables[0].n_rows + 1), [np.arange(tables[0].n_rows)] * len(tables)
        named = named[:1] * len(tables)
    places, everything = pd.factorize(reduce(pd.Index.append, named), sort=True)
    return everything, np.split(places, np.cumsum([len(ids) for ids in named[:-1]]))


def _side(setting: str, settings: Files, tables: list[Table], items: list[np.ndarray], ids: pd.Index) -> np.ndarray:
    given = [
        (own, table.sides[setting], table.file)
        for table, own in zip(tables, items, strict=True)
        if setting in table.sides
    ]
    if file := settings.side_file(setting):
        side, values = read_side(file, settings)
        if side.ids is None:
            check_positions([side, *tables])
        places = items[0] if side.ids is None else ids.astype("string").get_indexer(side.ids)
        if (places < 0).all():
            raise CorrNetLabError(f"{file} has none of the views' ids, such as {ids[0]!r}.")
        given = [(places[places >= 0], values[places >= 0], file)]
    if not given:
        raise CorrNetLabError(
            f"No file has the column {str(getattr(settings, setting))!r}, which dataset.{setting} names."
        )
    known = np.full(len(ids), "", object)
    for places, values, file in given:
        before, new = known[places], np.where(values.isin(UNKNOWN), "", values.to_numpy(object))
        if (clash := (before != "") & (new != "") & (before != new)).any():
            row = clash.argmax()
            raise CorrNetLabError(
                f"The {setting} of {ids[places[row]]!r} disagree: {new[row]!r} in {file}, {before[row]!r} before."
            )
        known[places] = np.where(new == "", before, new)
    return known
