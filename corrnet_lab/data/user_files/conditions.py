"""The condition as one more table, whether it has a file or is made of columns."""

from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from corrnet_lab.data.user_files.gaps import check_values
from corrnet_lab.data.user_files.joining import Items
from corrnet_lab.data.user_files.names import INDEX, match_key
from corrnet_lab.data.user_files.per_file import of_file
from corrnet_lab.data.user_files.settings import ALL, CONDITION, File, FileSettings
from corrnet_lab.data.user_files.sheets import Sheet
from corrnet_lab.data.user_files.sides import side_of
from corrnet_lab.data.user_files.tabulating import table_of
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.text.corpus import Corpus


def with_condition(items: Items, settings: FileSettings, wanted: list[str] | None = None) -> Items:
    """With a last table, of the columns that `condition` lists. A fitted model has those that are `wanted`."""
    if settings.condition_file and isinstance((last := items.tables[-1]).view, Corpus):
        raise CorrNetLabError(
            f"{last.file} is no table. If it has a category on each line, "
            f"set 'dataset.condition=[{last.file.path.name}]'."
        )
    if not (sides := [side for side in settings.sides if side.startswith(CONDITION)]):
        return items
    columns, notes = zip(*(side_of(side, items, settings) for side in sides), strict=True)
    names = [INDEX, *map(settings.column_name, sides)]
    frame = pd.DataFrame(
        dict(enumerate([items.ids.astype(str), *columns])), pd.RangeIndex(1, len(items.ids) + 1), dtype=str
    )
    sheet = Sheet(File(Path("dataset.condition")), frame, names, list(chain(*notes)), n_index=1, id_place=0)
    plain: dict[str, Any] = dict.fromkeys(["labels", "groups", "time", CONDITION]) | {"drop": [], "totals": "keep"}
    # These columns were named one by one, so none is an id or a counter by mistake.
    for_columns = of_file(settings, 0).changed(**plain, keep=ALL, categorical=settings.categorical_in_condition)
    table = table_of(sheet, for_columns, wanted)
    kept = set(map(match_key, settings.keep))
    vouched = [n for n, name in enumerate(table.view.columns) if settings.keep == ALL or match_key(name) in kept]

    def describe(row: int, column: int) -> str:
        return f"item {items.ids[row]!r}, column {table.view.columns[column]!r}: {table.view.iat[row, column]:g}"

    check_values(table.view.to_numpy(), table.empty, vouched, table.file, for_columns, describe)
    table.ids = items.ids if items.named else None
    return replace(items, tables=[*items.tables, table], places=[*items.places, np.arange(len(items.ids))])


def condition_for(items: Items, view: int) -> pd.DataFrame:
    """The last table's row for each row of this view's table, with NaN where it has none."""
    rows = items.rows()[-1][items.places[view]]
    table = items.tables[-1].view
    frame = pd.DataFrame(table.toarray() if hasattr(table, "toarray") else table, dtype=float)
    return frame.reindex(rows).reset_index(drop=True)
