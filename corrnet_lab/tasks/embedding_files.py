"""Embeddings and reconstructions as CSV files."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow
from pyarrow import csv

from corrnet_lab.data.user_files.per_file import of_file
from corrnet_lab.data.user_files.settings import File, FileSettings
from corrnet_lab.data.user_files.table import Table
from corrnet_lab.files import atomic_file, spreadsheet_safe
from corrnet_lab.models.views import rows_of
from corrnet_lab.numerics.blocks import row_blocks
from corrnet_lab.text.corpus import Corpus

BLOCK_ROWS = 2000


def view_names(files: Sequence[File | None]) -> list[str]:
    """Each file's stem, with the view's number where two would otherwise have one name."""
    names = [file.plain.stem if file else "" for file in files]
    while any((counts := Counter(map(str.casefold, filter(None, names))))[name.casefold()] > 1 for name in names):
        names = [f"{name}_{number}" if counts[name.casefold()] > 1 else name for number, name in enumerate(names, 1)]
    return names


def write_embedding(model: Any, table: Table, view: int, name: str, settings: FileSettings, folder: Path) -> str:
    def codes(rows: Any) -> np.ndarray:
        return model.transform_view(rows, view)

    path = folder / f"embedding_{name}.csv"
    return write_rows(path, table, of_file(settings, view), codes, imputes=bool(model.fill_values_))


def write_rows(
    path: Path,
    table: Table,
    settings: FileSettings,
    function: Callable[[Any], np.ndarray],
    columns: list[str] | None = None,
    imputes: bool = False,
) -> str:
    """`function` of all the table's rows, in the file's order, each after its id. Returns the file's name.

    A row that has no value gets empty cells, unless the function `imputes`.
    """
    ids = table.ids if table.ids is not None else table.row_labels
    ids = table.numbers.astype(str) if ids is None else ids
    risky = ids.str.match(r"\s*[-=+@]")
    ids = ids.where(~risky, ids.map(spreadsheet_safe)) if risky.any() else ids
    id_name = str(settings.id_column or ("row" if table.ids is None else "id"))
    sources, blank = np.arange(table.n_rows), np.zeros(table.n_rows, bool)
    if not (imputes or isinstance(table.view, Corpus)):
        blank[table.empty] = True
        sources[blank] = blank.argmin()  # any row with values can stand in, since its results are masked
    with atomic_file(path) as file:
        for rows in row_blocks(table.n_rows, len(columns or []) or table.view.shape[1] // 10, BLOCK_ROWS):
            values = function(rows_of(table.view, sources[rows]))
            names = columns or [f"component_{number}" for number in range(1, values.shape[1] + 1)]
            mask = blank[rows] if blank[rows].any() else None
            arrays = [pyarrow.array(ids[rows]), *(pyarrow.array(column, mask=mask) for column in values.T.copy())]
            block = pyarrow.table(arrays, names=list(map(spreadsheet_safe, [id_name, *names])))
            csv.write_csv(block, file, csv.WriteOptions(include_header=not rows.start))
    return path.name
