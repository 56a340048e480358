"""Which rows of the views are the same item."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from corrnet_lab.data.user_files.ids import places_in
from corrnet_lab.data.user_files.lookup import Lookup
from corrnet_lab.data.user_files.positions import aligned, refuse_unnamed_ids
from corrnet_lab.data.user_files.settings import ALL, FileSettings
from corrnet_lab.data.user_files.table import Table


@dataclass(frozen=True)
class Items:
    """`ids` has every item, the first file's first. `places[t][row]` is the place there of that table's row.

    Unless they are `named`, the ids count the rows.
    """

    tables: list[Table]
    ids: pd.Index
    places: list[np.ndarray]
    named: bool
    notes: list[str]

    def rows(self) -> np.ndarray:
        """For each table and item, the row that has its values, or -1."""
        rows = np.full((len(self.tables), len(self.ids)), -1)
        for in_table, table, places in zip(rows, self.tables, self.places, strict=True):
            in_table[places] = np.arange(len(places))
            in_table[places[table.empty]] = -1
        return rows


def join(tables: list[Table], settings: FileSettings) -> Items:
    """A table without ids takes those of the others, by position."""
    if any(table.ids is None for table in tables):
        if settings.id_column is None and settings.keep != ALL:
            refuse_unnamed_ids(tables, settings)
        tables = aligned(tables, settings, range(len(tables)))
        known = [ids for table in tables if (ids := table.ids) is not None]
        ids = known[0] if known else tables[0].numbers
        return Items(tables, ids, [np.arange(len(ids))] * len(tables), bool(known), [])
    known_ids, places, notes = tables[0].lookup, [np.arange(tables[0].n_rows)], []
    for table in tables[1:]:
        found, remarks = places_in(known_ids, table.lookup, table.file, settings)
        if (new := found < 0).any():
            found[new] = len(known_ids.texts) + np.arange(new.sum())
            known_ids = Lookup(known_ids.texts.append(table.lookup.texts[new]))
        places.append(found)
        notes += remarks
    return Items(tables, known_ids.texts, places, True, notes)
