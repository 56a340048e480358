"""From a stored matrix, with any names of its rows and columns, to a table."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from corrnet_lab.data.user_files.gaps import check_values, empty_rows, with_marks_missing
from corrnet_lab.data.user_files.ids import check_ids
from corrnet_lab.data.user_files.lookup import Lookup
from corrnet_lab.data.user_files.names import listed, match_key, places_of
from corrnet_lab.data.user_files.orientation import numbered_repeats
from corrnet_lab.data.user_files.settings import ALL, File, FileSettings
from corrnet_lab.data.user_files.sheets import texts
from corrnet_lab.data.user_files.table import Table
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.numerics.named import named


@dataclass
class Stored:
    """`matrix` has a row for each item. `about` has what else the file knows of them."""

    matrix: Any
    ids: Any = None
    columns: Any = None
    about: Mapping[str, Any] = field(default_factory=dict)
    id_name: str = "id"
    notes: list[str] = field(default_factory=list)


def array_table(file: File, stored: Stored, settings: FileSettings, wanted: list[str] | None = None) -> Table:
    matrix = sparse.csr_array(stored.matrix) if sparse.issparse(stored.matrix) else np.asarray(stored.matrix)
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf" or 0 in matrix.shape:
        raise CorrNetLabError(f"{file} needs a table of numbers; it has {matrix.dtype} in the shape {matrix.shape}.")
    names = None if stored.columns is None else numbered_repeats(as_texts(stored.columns))
    keys, notes = set(map(match_key, [*(names or []), *stored.about])), stored.notes
    if names is not None and len(kept := _features(names, file, settings, wanted)) < len(names):
        dropped = np.delete(names, kept).tolist()
        notes = [*notes, *[f"Left out of {file}: {listed(dropped)}, which dataset.drop names."] * (not wanted)]
        matrix, names = matrix[:, kept], [names[place] for place in kept]

    def describe(row: int, column: int) -> str:
        return f"row {row + 1}, column {repr(names[column]) if names else column + 1}: {matrix[row, column]}"

    matrix = with_marks_missing(matrix, settings)
    vouched = [n for places in places_of(settings.keep, dict(enumerate(names or []))) for n in places]
    vouched = list(range(matrix.shape[1])) if settings.keep == ALL else vouched
    check_values(matrix, empty := empty_rows(matrix), vouched, file, settings, describe)
    if (ids := None if stored.ids is None else as_texts(stored.ids)) is not None:
        if len(ids) != matrix.shape[0]:
            raise CorrNetLabError(f"{file} has {len(ids):,} ids for {matrix.shape[0]:,} rows.")
        numbers = pd.RangeIndex(1, len(ids) + 1)
        check_ids(Lookup(ids), lambda row: f"{file}, row {row + 1}, column {stored.id_name!r}", numbers)
    about = dict(enumerate(stored.about))
    found = zip(settings.sides, places_of(settings.sides.values(), about), strict=True)
    sides = {side: as_texts(stored.about[about[places[0]]]) for side, places in found if places}
    return Table(file, named(matrix, names), ids, sides, keys=keys, empty=empty, notes=notes)


def as_texts(values: Any) -> pd.Index:
    values = np.asarray(values).ravel()
    return texts(pd.Series(np.strings.decode(values, errors="replace") if values.dtype.kind == "S" else values))


def _features(names: list[str], file: File, settings: FileSettings, wanted: list[str] | None) -> list[int]:
    found = places_of(wanted or settings.drop, dict(enumerate(names)))
    if not wanted:
        return np.delete(np.arange(len(names)), np.fromiter(chain(*found), int)).tolist()
    for name, places in zip(wanted, found, strict=True):
        if len(places) != 1:
            raise CorrNetLabError(f"{file} lacks the column {name!r}, which the model was fitted on.")
        names[places[0]] = name
    return sorted(places[0] for places in found)
