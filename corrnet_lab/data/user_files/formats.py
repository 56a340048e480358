"""Opening a file of any supported format."""

import re
import zipfile

import numpy as np
import pandas as pd
from scipy import sparse

from corrnet_lab.checks import AUTO
from corrnet_lab.data.reading import decoding, read_arrays
from corrnet_lab.data.user_files.content import Content
from corrnet_lab.data.user_files.delimited import read_delimited
from corrnet_lab.data.user_files.gaps import check_values, empty_rows, with_marks_missing
from corrnet_lab.data.user_files.ids import check_ids
from corrnet_lab.data.user_files.lookup import Lookup
from corrnet_lab.data.user_files.names import match_key
from corrnet_lab.data.user_files.numerals import is_number
from corrnet_lab.data.user_files.orientation import has_features_down_the_side, turned_sheet
from corrnet_lab.data.user_files.settings import ALL, TABLES, WORKBOOKS, File, FileSettings
from corrnet_lab.data.user_files.sheets import Sheet, read_parquet, read_workbook, text_of, texts
from corrnet_lab.data.user_files.table import Table
from corrnet_lab.data.user_files.tabulating import table_of
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.text.corpus import Corpus

UNREAD = (".pkl", ".pickle", ".pt", ".pth", ".joblib", ".rds", ".rdata", ".h5", ".h5ad", ".mat", ".json", ".jsonl")


def read_table(
    file: File, settings: FileSettings, wanted: list[str] | None = None, is_text: bool | None = None
) -> Table:
    """One file by itself. A fitted model knows whether its columns are words, and their names, which may be []."""
    if isinstance(source := read_source(file, settings, is_text), Table):
        return source
    if wanted and not source.names and settings.header == AUTO and _starts_with(source, wanted):
        source = read_sheet(file, settings := settings.changed(header=True))
    wish = settings.samples_in
    if wish == "columns" or (wish != "rows" and wanted and has_features_down_the_side(source, wanted, settings)):
        source = turned_sheet(source, settings)
    return table_of(source, settings, wanted)


def read_source(file: File, settings: FileSettings, is_text: bool | None = None) -> Sheet | Table:
    """Arrays and text are a table at once. What a sheet's rows and columns are may depend on the other files."""
    if file.suffix in UNREAD:
        raise CorrNetLabError(f"{file} is not read. Save it as CSV, Parquet, xlsx, .npy or .npz.")
    if file.suffix in (".npy", ".npz"):
        return _arrays(file, settings, settings.samples_in == "columns")
    if file.suffix in TABLES:
        return read_sheet(file, settings)
    content = Content(file)
    with decoding(file.path.name):
        if _is_table(content.sample()) if is_text is None else not is_text:
            return read_sheet(file, settings)
        corpus = Corpus.from_texts(content.lines())
    if not corpus.words:
        raise CorrNetLabError(f"{file} has no words.")
    empty, notes = np.flatnonzero(corpus.lengths == 0), [f"{file} is read as text, with a row for each line."]
    return Table(file, corpus, empty=empty, spacers=empty, notes=notes + content.notes)


def read_sheet(file: File, settings: FileSettings, all_text: bool = False) -> Sheet:
    if file.suffix in (".parquet", ".pq"):
        return read_parquet(file)
    return read_workbook(file, settings) if file.suffix in WORKBOOKS else read_delimited(file, settings, all_text)


def _starts_with(sheet: Sheet, names: list[str]) -> bool:
    """Names that are numbers may have passed for data."""
    row = sheet.frame.dropna(how="all").index[:1]
    cells = sheet.written(row)[0] if sheet.written and len(row) else map(text_of, sheet.frame.loc[row].to_numpy().flat)
    return set(names) <= set(cells)


def _is_table(lines: list[str]) -> bool:
    """Spreadsheets and NumPy save tables as .txt too. Those have tabs in most lines, or are mostly numbers."""
    fields = [field.strip('"') for line in lines[1:] for field in re.findall(r"[^\s,;|]+", line[:2000])[:100]]
    numbers = sum(is_number(field) or field == "NA" for field in fields)
    return 2 * numbers >= len(fields) > 0 or 2 * sum("\t" in line.strip() for line in lines) > len(lines)


def _arrays(file: File, settings: FileSettings, turned: bool) -> Table:
    arrays, ids = read_arrays(file.path), None
    wanted = match_key(settings.id_column or "ids")
    id_names = [name for name in arrays if match_key(name) == wanted or re.fullmatch("(?i)(.*_)?ids?", name)]
    id_names.sort(key=lambda name: match_key(name) != wanted)
    if {"format", "shape", "data"} <= arrays.keys():
        matrix = _sparse(file, turned)
    else:
        tables = [name for name, array in arrays.items() if name not in id_names and array.ndim == 2]
        if len(candidates := tables or [name for name in arrays if name not in id_names]) != 1:
            raise CorrNetLabError(f"{file} needs one table of numbers; it has the arrays {', '.join(arrays)}.")
        matrix = arrays[candidates[0]]
        matrix = matrix[:, None] if matrix.ndim == 1 else matrix.T if turned else matrix
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf" or 0 in matrix.shape:
        raise CorrNetLabError(f"{file} needs a table of numbers; it has {matrix.dtype} in the shape {matrix.shape}.")

    def describe(row: int, column: int) -> str:
        return f"row {row + 1}, column {column + 1}: {matrix[row, column]}"

    matrix = with_marks_missing(matrix, settings)
    vouched = list(range(matrix.shape[1])) if settings.keep == ALL else []
    check_values(matrix, empty := empty_rows(matrix), vouched, file, settings, describe)
    if id_names:
        stored = arrays[id_names[0]].ravel()
        ids = texts(pd.Series(np.strings.decode(stored, errors="replace") if stored.dtype.kind == "S" else stored))
        if len(ids) != matrix.shape[0]:
            raise CorrNetLabError(f"{file} has {len(ids):,} ids for {matrix.shape[0]:,} rows.")
        check_ids(
            Lookup(ids), lambda row: f"{file}, row {row + 1}, column {id_names[0]!r}", pd.RangeIndex(1, len(ids) + 1)
        )
    return Table(file, matrix, ids, empty=empty)


def _sparse(file: File, turned: bool) -> sparse.csr_array:
    try:
        matrix = sparse.load_npz(file.path)
        getattr(matrix, "check_format", lambda: None)()
        return sparse.csr_array(matrix.T if turned else matrix)
    except (ValueError, KeyError, NotImplementedError, zipfile.BadZipFile) as error:
        raise CorrNetLabError(f"{file} is a damaged sparse matrix: {error}.") from error
