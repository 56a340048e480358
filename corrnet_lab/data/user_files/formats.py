"""Opening a file of any supported format."""

import re

import numpy as np

from corrnet_lab.checks import AUTO
from corrnet_lab.data.reading import decoding
from corrnet_lab.data.user_files.arrays import array_table
from corrnet_lab.data.user_files.content import Content
from corrnet_lab.data.user_files.delimited import read_delimited
from corrnet_lab.data.user_files.matrices import read_matrix
from corrnet_lab.data.user_files.numerals import is_number
from corrnet_lab.data.user_files.orientation import has_features_down_the_side, turned_sheet
from corrnet_lab.data.user_files.settings import MATRICES, PARQUET, TABLES, WORKBOOKS, File, FileSettings
from corrnet_lab.data.user_files.sheets import Sheet, read_parquet, read_workbook, text_of
from corrnet_lab.data.user_files.table import Table
from corrnet_lab.data.user_files.tabulating import table_of
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.text.corpus import Corpus

UNREAD = (".pkl", ".pickle", ".pt", ".pth", ".joblib", ".rds", ".rdata", ".h5", ".json", ".jsonl")


def read_table(
    file: File, settings: FileSettings, wanted: list[str] | None = None, is_text: bool | None = None
) -> Table:
    """One file by itself. A fitted model knows whether its columns are words, and their names, which may be []."""
    if isinstance(source := read_source(file, settings, wanted, is_text), Table):
        return source
    if wanted and not source.names and settings.header == AUTO and _starts_with(source, wanted):
        source = read_sheet(file, settings := settings.changed(header=True))
    wish = settings.samples_in
    if wish == "columns" or (wish != "rows" and wanted and has_features_down_the_side(source, wanted, settings)):
        source = turned_sheet(source, settings)
    return table_of(source, settings, wanted)


def read_source(
    file: File, settings: FileSettings, wanted: list[str] | None = None, is_text: bool | None = None
) -> Sheet | Table:
    """Arrays and text are a table at once. What a sheet's rows and columns are may depend on the other files."""
    if file.holds_pictures:
        raise CorrNetLabError(
            f"{file} holds pictures, which need an encoder, such as facebook/dinov2-small. List one or null for each "
            "view, in dataset.encoders."
        )
    if file.suffix in UNREAD:
        raise CorrNetLabError(f"{file} is not read. Save it as CSV, Parquet, xlsx, .npy, .npz, .h5ad, .mtx or .mat.")
    if file.suffix in MATRICES:
        return array_table(file, read_matrix(file, settings), settings, wanted)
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
    if file.suffix in PARQUET:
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
