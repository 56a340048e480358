"""Reading the user's files as paired views."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from corrnet_lab.data.user_files.conditions import with_condition
from corrnet_lab.data.user_files.copies import refuse_copied_columns
from corrnet_lab.data.user_files.ids import near_misses
from corrnet_lab.data.user_files.joining import Items, join
from corrnet_lab.data.user_files.names import counted, listed
from corrnet_lab.data.user_files.raw_views import with_features
from corrnet_lab.data.user_files.settings import SIDES, FileSettings
from corrnet_lab.data.user_files.sides import side_of
from corrnet_lab.data.user_files.table import Table, taken
from corrnet_lab.data.user_files.times import as_times
from corrnet_lab.data.user_files.together import read_tables
from corrnet_lab.declaring import settings_of
from corrnet_lab.errors import CorrNetLabError

MIN_PAIRED = 10


@dataclass(frozen=True)
class Unpaired:
    """One view's rows that some other view lacks. A row that has no group has "" there."""

    view: Any
    ids: pd.Index
    groups: np.ndarray | None


class PairedViews(list[Any]):
    """A list of views whose rows are the same items, in the first file's order. Any model takes it.

    `cross_validate` and `association_test` also use what it knows of those items. Any condition is the last entry.

    Attributes:
        ids: Of the paired rows. Without an id column they are the rows' numbers, from 1.
        labels, groups, time: A value for each paired row, or None. A row that has no label has "".
        unpaired: For each view, the rows that another lacks.
        notes: How many rows paired, which did not, and what was left out and why.
        tables: Each file whole, in its own order.
        items: Which rows of those tables are the same item.
        file_rows: For each view, the paired rows' places in its table.
    """

    ids: pd.Index
    labels: np.ndarray | None
    groups: np.ndarray | None
    time: np.ndarray | None
    unpaired: list[Unpaired]
    notes: list[str]
    tables: list[Table]
    items: Items
    file_rows: np.ndarray
    settings: FileSettings

    @property
    def views(self) -> list[Any]:
        return list(self)


def read_views(paths: Sequence[str | Path], **settings: Any) -> PairedViews:
    """Read two or more files about the same items, and pair their rows.

    The settings are those of `dataset=files`, such as `id_column`, `labels` and `drop`. A file that could be read in
    two ways raises `CorrNetLabError`, which names the setting that settles it. With impute="mean", gaps are NaN.
    """
    if unknown := sorted(settings.keys() - settings_of(FileSettings).keys()):
        raise CorrNetLabError(f"read_views has no setting {unknown[0]!r}.")
    if isinstance(paths, str | Path):
        paths = [paths]
    given: dict[str, Any] = {
        name: list(value) if isinstance(value, tuple) else value for name, value in settings.items()
    }
    files = FileSettings(views=list(paths), **given)
    given_items = join(read_tables(files), files)
    items = with_condition(given_items, files)
    rows = items.rows()
    complete = np.flatnonzero(in_all := (rows >= 0).all(axis=0))
    _check_enough(items, len(complete))
    sides = {side: side_of(side, given_items, files) for side in SIDES if side in files.sides}
    # Encoding may take long, so it comes after the files' faults.
    items = replace(items, tables=[with_features(table, files.encoder(n)) for n, table in enumerate(items.tables)])
    everything = len(complete) == len(items.ids)
    ids, file_rows = (items.ids, rows) if everything else (items.ids[complete], rows[:, complete])
    paired = PairedViews(
        _labelled(taken(table.view, in_table), ids) for table, in_table in zip(items.tables, file_rows, strict=True)
    )
    if measured := [view for view in range(len(files.views)) if not files.encoder(view)]:
        refuse_copied_columns([paired[n] for n in measured], [items.tables[n].file for n in measured], files)
    paired.ids, paired.tables, paired.items = ids, items.tables, items
    paired.file_rows, paired.settings = file_rows, files

    for side in SIDES:
        values = sides[side][0][complete] if side in sides else None
        if values is not None and side != "labels" and (lacking := values == "").any():
            noun = side.removesuffix("s")
            raise CorrNetLabError(f"The row {ids[lacking.argmax()]!r} has no {noun}. Every paired row needs one.")
        setattr(paired, side, as_times(values, files) if side == "time" and values is not None else values)
    paired.unpaired = []
    for table, in_table in zip(items.tables, rows, strict=True):
        alone = np.flatnonzero((in_table >= 0) & ~in_all)
        groups = sides["groups"][0][alone] if "groups" in sides else None
        paired.unpaired.append(Unpaired(taken(table.view, in_table[alone]), items.ids[alone], groups))
    paired.notes = [*_pairing_notes(items, paired), *(note for _, notes in sides.values() for note in notes)]
    return paired


def _labelled(view: Any, ids: pd.Index) -> Any:
    return view.set_axis(ids) if isinstance(view, pd.DataFrame) else view


def _check_enough(items: Items, n_paired: int) -> None:
    if n_paired < MIN_PAIRED:
        firsts = [f"{table.file} starts with {table.ids[0]!r}" for table in items.tables if table.ids is not None]
        raise CorrNetLabError(
            f"Only {n_paired} rows are in every view, and at least {MIN_PAIRED} are needed."
            + (f" Ids must match as text: {', and '.join(firsts)}." if firsts and n_paired < len(items.ids) else "")
        )


def _pairing_notes(items: Items, paired: PairedViews) -> list[str]:
    joined = all(table.ids is not None for table in items.tables)
    notes = [f"{len(paired.ids):,} rows are paired, by {'their ids' if joined else 'position'}."]
    for table, places, alone in zip(items.tables, items.places, paired.unpaired, strict=True):
        if len(alone.ids):
            notes.append(f"Not paired: {counted(len(alone.ids), 'row')} of {table.file} ({listed(alone.ids)}).")
        if len(empty := items.ids[places[table.empty]]):
            notes.append(f"Left out of {table.file}: {counted(len(empty), 'row')} with no value ({listed(empty)}).")
    lonely = paired.unpaired[0].ids.append([alone.ids for alone in paired.unpaired[1:]]).unique()
    notes += items.notes + (near_misses(lonely) if joined else [])
    return notes + [note for table in items.tables for note in table.notes]
