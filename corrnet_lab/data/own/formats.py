"""Reading a view, or its labels, from a file of any supported format."""

import re
import zipfile

import numpy as np
import pandas as pd
from scipy import sparse

from corrnet_lab.data.own.columns import checked_ids, named_columns, table_of, take_ids, texts
from corrnet_lab.data.own.delimited import first_lines, read_delimited
from corrnet_lab.data.own.files import TABLES, WORKBOOKS, File, Files
from corrnet_lab.data.own.headers import key_of
from corrnet_lab.data.own.numerals import is_number
from corrnet_lab.data.own.sheets import INDEX, Sheet, read_parquet, read_workbook
from corrnet_lab.data.own.table import Table, refuse_gaps
from corrnet_lab.data.reading import read_arrays, read_lines
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.text.corpus import Corpus

UNREAD = (".pkl", ".pickle", ".pt", ".pth", ".joblib", ".rds", ".rdata", ".h5", ".h5ad", ".mat", ".json", ".jsonl")


def read_table(file: File, settings: Files, wanted: list[str] | None = None, is_text: bool | None = None) -> Table:
    """A fitted model knows its `wanted` columns, and whether they are words."""
    if file.suffix in UNREAD:
        raise CorrNetLabError(f"{file} is not read. Save it as CSV, Parquet, xlsx, .npy or .npz.")
    if file.suffix in (".npy", ".npz"):
        return _arrays(file, settings)
    if file.suffix in TABLES or (_is_table(file) if is_text is None else not is_text):
        return table_of(_sheet(file, settings), file, settings, wanted)
    corpus = Corpus.from_texts(read_lines(file.path))
    if not corpus.words:
        raise CorrNetLabError(f"{file} has no words.")
    return Table(file, corpus, notes=[f"{file} is read as text, with a row for each line."])


def read_side(file: File, settings: Files) -> tuple[Table, pd.Index]:
    """A file of labels or groups, and its values. A .txt file has no header, and a value on each line."""
    if file.suffix in (".txt", ".npy"):
        lines = filter(str.strip, read_lines(file.path, newline=None))
        values = texts(pd.Series(list(lines) if file.suffix == ".txt" else read_arrays(file.path)["array"].ravel()))
        return Table(file, values), values
    frame, names = named_columns(_sheet(file, settings, all_text=True), file)
    ids, column = take_ids(frame, names, file, settings), file.suffix not in WORKBOOKS and file.part
    places = [place for place, name in names.items() if (key_of(name) == key_of(column) if column else name != INDEX)]
    if len(places) != 1:
        raise CorrNetLabError(f"{file} has the columns {', '.join(names.values())}. Keep one, or name it: FILE:COLUMN.")
    row_labels = next((texts(frame[place]) for place, name in names.items() if name == INDEX), None)
    return Table(file, values := texts(frame[places[0]]), ids, row_labels=row_labels), values


def _sheet(file: File, settings: Files, all_text: bool = False) -> Sheet:
    if file.suffix in (".parquet", ".pq"):
        return read_parquet(file)
    return read_workbook(file, settings) if file.suffix in WORKBOOKS else read_delimited(file, settings, all_text)


def _is_table(file: File) -> bool:
    """Spreadsheets and NumPy save tables as .txt too. Those have tabs in most lines, or are mostly numbers."""
    lines = [line for line in first_lines(file) if line.strip()]
    fields = [field.strip('"') for line in lines[1:] for field in re.findall(r"[^\s,;|]+", line)[:100]]
    numbers = sum(is_number(field) or field == "NA" for field in fields)
    return 2 * numbers >= len(fields) > 0 or 2 * sum("\t" in line for line in lines) > len(lines)


def _arrays(file: File, settings: Files) -> Table:
    arrays, ids = read_arrays(file.path), None
    wanted = key_of(settings.id_column or "ids")
    id_names = [name for name in arrays if key_of(name) == wanted or re.fullmatch("(?i)(.*_)?ids?", name)]
    id_names.sort(key=lambda name: key_of(name) != wanted)
    if {"format", "shape", "data"} <= arrays.keys():
        matrix = _sparse(file)
    else:
        tables = [name for name, array in arrays.items() if name not in id_names and array.ndim == 2]
        if len(candidates := tables or [name for name in arrays if name not in id_names]) != 1:
            raise CorrNetLabError(f"{file} needs one table of numbers; it has the arrays {', '.join(arrays)}.")
        matrix = arrays[candidates[0]]
        matrix = matrix[:, None] if matrix.ndim == 1 else matrix
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf" or 0 in matrix.shape:
        raise CorrNetLabError(f"{file} needs a table of numbers; it has {matrix.dtype} in the shape {matrix.shape}.")
    refuse_gaps(
        matrix, file, settings, lambda row, column: f"row {row + 1}, column {column + 1}: {matrix[row, column]}"
    )
    if id_names:
        stored = arrays[id_names[0]].ravel()
        ids = texts(pd.Series(np.strings.decode(stored, errors="replace") if stored.dtype.kind == "S" else stored))
        if len(ids) != matrix.shape[0]:
            raise CorrNetLabError(f"{file} has {len(ids):,} ids for {matrix.shape[0]:,} rows.")
        ids = checked_ids(ids, pd.RangeIndex(1, len(ids) + 1), file, id_names[0])
    return Table(file, matrix, ids)


def _sparse(file: File) -> sparse.csr_array:
    try:
        matrix = sparse.load_npz(file.path)
        getattr(matrix, "check_format", lambda: None)()
        return sparse.csr_array(matrix)
    except (ValueError, KeyError, NotImplementedError, zipfile.BadZipFile) as error:
        raise CorrNetLabError(f"{file} is a damaged sparse matrix: {error}.") from error
