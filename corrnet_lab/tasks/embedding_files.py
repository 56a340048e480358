"""Embeddings, reconstructions and other tables as CSV files."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow
from pyarrow import csv

from corrnet_lab.data.user_files.per_file import of_file
from corrnet_lab.data.user_files.settings import File, FileSettings
from corrnet_lab.data.user_files.table import Table
from corrnet_lab.files import atomic_file, spreadsheet_safe
from corrnet_lab.models.preparing.prepared import Prepared
from corrnet_lab.models.views import rows_of
from corrnet_lab.numerics.blocks import row_blocks
from corrnet_lab.text.corpus import Corpus

BLOCK_ROWS = 2000
EMBEDDING_PREFIX, TEXTS_PREFIX = "embedding_", "texts_"


def view_names(files: Sequence[File | None]) -> list[str]:
    """Each file's stem, with the view's number where two would otherwise have one name."""
    names = [file.plain.stem if file else "" for file in files]
    while any((counts := Counter(map(str.casefold, filter(None, names))))[name.casefold()] > 1 for name in names):
        names = [f"{name}_{number}" if counts[name.casefold()] > 1 else name for number, name in enumerate(names, 1)]
    return names


def write_embedding(
    model: Any, table: Table, view: int, name: str, settings: FileSettings, folder: Path, condition: Any = None
) -> str:
    model = Prepared.of(model)

    def codes(rows: Any, condition: Any) -> np.ndarray:
        return model.transform_view(rows, view, condition)

    path, imputes = folder / f"{EMBEDDING_PREFIX}{name}.csv", bool(model.model_.fill_values_)
    return write_rows(path, table, of_file(settings, view), codes, None, imputes, condition)


def write_texts(tables: Mapping[int, Table], names: list[str], settings: FileSettings, folder: Path) -> list[str]:
    """Those that an encoder has read, by the ids of their embeddings, so that a partner can be quoted."""
    return [
        write_table(
            folder / f"{TEXTS_PREFIX}{names[view]}.csv",
            pd.DataFrame({"text": table.raw}, ids_of(table).rename(id_name(table, settings, view))),
        )
        for view, table in tables.items()
        if table.raw is not None and not table.file.holds_pictures
    ]


def write_rows(
    path: Path,
    table: Table,
    settings: FileSettings,
    function: Callable[[Any, Any], np.ndarray],
    columns: list[str] | None = None,
    imputes: bool = False,
    condition: pd.DataFrame | None = None,
) -> str:
    """`function` of all the table's rows and their `condition`, in the file's order, each after its id.

    A row that has no value gets empty cells, unless the function `imputes`. So does one that lacks its condition.
    Returns the file's name.
    """
    ids, blank = _safe(ids_of(table)), lacking_condition(condition, table.n_rows)
    if not (imputes or isinstance(table.view, Corpus)):
        blank[table.empty] = True
    sources = np.where(blank, blank.argmin(), np.arange(table.n_rows))  # any row can stand in for one that is masked
    with atomic_file(path) as file:
        for rows in row_blocks(table.n_rows, len(columns or []) or table.view.shape[1] // 10, BLOCK_ROWS):
            values = function(
                rows_of(table.view, sources[rows]), None if condition is None else condition.iloc[sources[rows]]
            )
            names = columns or [f"component_{number}" for number in range(1, values.shape[1] + 1)]
            mask = blank[rows] if blank[rows].any() else None
            arrays = [pyarrow.array(ids[rows]), *(pyarrow.array(column, mask=mask) for column in values.T.copy())]
            block = pyarrow.table(arrays, names=list(map(spreadsheet_safe, [id_name(table, settings, 0), *names])))
            csv.write_csv(block, file, csv.WriteOptions(include_header=not rows.start))
    return path.name


def write_table(path: Path, table: pd.DataFrame) -> str:
    """With its index first. Returns the file's name."""
    parts = [table.index.to_series(), *(column for _, column in table.items())]

    def array(part: pd.Series) -> pyarrow.Array:
        if part.dtype.kind in "biu":
            return pyarrow.array(part)
        return pyarrow.array(
            part.astype(np.float32) if part.dtype.kind == "f" else _safe(pd.Index(part, dtype=str)), from_pandas=True
        )

    with atomic_file(path) as file:
        csv.write_csv(
            pyarrow.table(list(map(array, parts)), [spreadsheet_safe(str(part.name)) for part in parts]), file
        )
    return path.name


def lacking_condition(condition: pd.DataFrame | None, n_rows: int) -> np.ndarray:
    return np.zeros(n_rows, bool) if condition is None else condition.isna().all(axis=1).to_numpy(copy=True)


def ids_of(table: Table) -> pd.Index:
    ids = table.ids if table.ids is not None else table.row_labels
    return table.numbers.astype(str) if ids is None else ids


def id_name(table: Table, settings: FileSettings, view: int) -> str:
    return str(of_file(settings, view).id_column or ("row" if table.ids is None else "id"))


def _safe(words: pd.Index) -> pd.Index:
    risky = np.asarray(words.str.match(r"\s*[-=+@]", na=False))
    return words.where(~risky, words.map(spreadsheet_safe)) if risky.any() else words
