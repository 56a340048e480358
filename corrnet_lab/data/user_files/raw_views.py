"""A view of texts or pictures, for a pretrained encoder."""

from dataclasses import replace

import numpy as np
import pandas as pd

from corrnet_lab.data.pretrained.encoding import encoded
from corrnet_lab.data.pretrained.hub import name_of, pinned_name
from corrnet_lab.data.reading import decoding
from corrnet_lab.data.user_files import prose
from corrnet_lab.data.user_files.columns import Roles, column_names, roles_of
from corrnet_lab.data.user_files.content import Content
from corrnet_lab.data.user_files.formats import UNREAD
from corrnet_lab.data.user_files.ids import check_ids
from corrnet_lab.data.user_files.layout import FIRST_ROWS
from corrnet_lab.data.user_files.names import listed, match_key, places_of
from corrnet_lab.data.user_files.numerals import is_number
from corrnet_lab.data.user_files.picture_folders import read_pictures
from corrnet_lab.data.user_files.settings import ALL, MATRICES, PARQUET, TABLES, WORKBOOKS, File, FileSettings
from corrnet_lab.data.user_files.sheets import Sheet, read_parquet, source_and_column, texts, workbook_rows
from corrnet_lab.data.user_files.table import Table
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.numerics.named import from_encoder

# What programs write for a missing text. "None" and "null" may be words.
NO_TEXT = ["", "NA", "N/A", "NaN", "nan", "<NA>", "#N/A"]
FIRST_ID = r"^\s*([^\s,;|:]*\d[^\s,;|:]*)[\s,;|:]+\S"
# Fewer numbers than this may be queries, such as a year.
MIN_NUMBERS = 10


def read_raw(file: File, settings: FileSettings) -> Table:
    """Pictures, a text on each line, or a table's column of texts."""
    if file.holds_pictures:
        return read_pictures(file)
    if file.suffix in (*MATRICES, *UNREAD):
        raise CorrNetLabError(f"{file} is not read by an encoder. Give lines of text, a table's column, or pictures.")
    source, column = source_and_column(file)
    if file.suffix in PARQUET:
        return _column(read_parquet(file), column, settings)
    if file.suffix in WORKBOOKS:
        return _column(prose.sheet_of(workbook_rows(source), file, column, settings), column, settings)
    with decoding(file.path.name):
        lines = list((content := Content(file)).lines())
    if file.suffix in TABLES or prose.is_table(lines, file, settings):
        sheet = prose.sheet_of(prose.rows_in(content, lines, file, settings), file, column, settings)
        table = _column(sheet, column, settings)
    else:
        table = _of_texts(file, texts(pd.Series(lines, dtype=str)), settings)
        # Ids before the texts must not be passed over if they disagree with another file's order.
        table.dropped = {"first word": pd.Index(pd.Series(lines, dtype=str).str.extract(FIRST_ID)[0].fillna(""))}
        table.spacers = table.empty[[not lines[row].strip() for row in table.empty]]
    return replace(table, notes=content.notes + table.notes)


def with_features(table: Table, encoder: str | None) -> Table:
    """A row that has no text has NaN."""
    if table.raw is None:
        return table
    rows = np.delete(np.arange(table.n_rows), table.empty)
    features, notes = encoded(table.raw[rows].tolist(), pinned := pinned_name(encoder), table.file)
    if len(table.empty):
        features = pd.DataFrame(features, rows).reindex(range(table.n_rows)).to_numpy()
    note = f"{table.file} is encoded by {name_of(pinned)}, into {features.shape[1]:,} features."
    return replace(table, view=from_encoder(features, pinned), notes=[*table.notes, note, *notes])


def _of_texts(file: File, cells: pd.Index, settings: FileSettings) -> Table:
    empty = np.flatnonzero(cells.isin([*NO_TEXT, *map(str, settings.marks)]))
    if not len(filled := cells.delete(empty)):
        raise CorrNetLabError(f"{file} has no text.")
    if len(filled) >= MIN_NUMBERS and not _are_texts(filled):
        raise CorrNetLabError(f"{file} has numbers and no text. Put null in its place in dataset.encoders.")
    return Table(file, np.empty((len(cells), 0)), empty=empty, raw=cells.to_numpy(object))


def _are_texts(cells: pd.Index) -> bool:
    words = [word for cell in cells[cells != ""][:FIRST_ROWS] for word in cell.replace(",", " ").split()]
    return 10 * sum(map(is_number, words)) < 9 * len(words)


def _column(sheet: Sheet, column: str | None, settings: FileSettings) -> Table:
    file, frame, names = sheet.file, sheet.frame, column_names(sheet)
    cells = {place: texts(frame[place]) for place in names}
    pictures = [place for place, each in cells.items() if _name_pictures(each)]
    if pictures and not (settings.id_column is not None and places_of([settings.id_column], names)[0]):
        sheet = sheet._replace(id_place=pictures[0])
        cells[pictures[0]] = cells[pictures[0]].str.replace(r"#\d+$", "", regex=True)
    elif not sheet.names and len(names) == 2 and settings.id_column is not None:
        sheet = sheet._replace(id_place=min(names))
    roles = roles_of(sheet, settings.changed(keep=ALL))
    worded = [place for place in roles.features if place not in pictures and _are_texts(cells[place])]
    worded = worded or list(roles.features) * (len(names) == 1)
    if len(places := places_of([column], names)[0] if column else worded) != 1:
        if not (column or worded):
            raise CorrNetLabError(f"{file} has no column of text. Put null in its place in dataset.encoders.")
        raise CorrNetLabError(
            f"{file} has the columns {listed(list(names.values()), 10)}. Name the one with the text, as "
            f"{file.path.name}:COLUMN, and any ids in dataset.id_column."
        )
    notes, numbers = list(sheet.notes), frame.index
    if roles.id in pictures:
        cells, numbers = _one_row_each(cells, numbers, roles, places[0])
        notes += [f"{file} has several texts for one picture. They are joined into one."] * (len(numbers) < len(frame))
    table = _of_texts(file, cells[places[0]], settings)
    named = (source_and_column(each)[1] for each in settings.files() if each and each.path == file.path)
    views = [place for found in places_of(filter(None, named), names) for place in found]
    others = [place for place in (*roles.features, *roles.dropped) if place not in (*places, *views)]
    table.sides = {side: cells[place] for side, place in roles.sides.items()}
    table.dropped = {names[place]: cells[place] for place in others}
    table.row_labels = cells[roles.row_labels[0]] if roles.row_labels else None
    table.keys = set(map(match_key, names.values()))
    table.notes = notes + [f"The text of {file} is its column {names[places[0]]!r}."] * bool(others and not column)
    table.spacers = blank = np.flatnonzero(np.all([each == "" for each in cells.values()], axis=0))
    if roles.id is not None:
        table.ids, numbers = cells[roles.id], numbers.delete(blank)
        table = table.without(blank)
        check_ids(table.lookup, lambda row: f"{file}, {sheet.at(numbers[row], names[roles.id or 0])}", numbers)
    return table


def _one_row_each(
    cells: dict[int, pd.Index], numbers: pd.Index, roles: Roles, text: int
) -> tuple[dict[int, pd.Index], pd.Index]:
    """The columns and their rows' numbers, with a picture's captions as one text. Rows that disagree stay apart."""
    frame = pd.DataFrame(cells, numbers)
    keys = [roles.id, *roles.sides.values()]
    frame[text] = frame.groupby(keys)[text].transform(lambda each: " ".join(each[~each.isin(NO_TEXT)]))
    frame = frame[~frame.duplicated(keys) | (frame[roles.id] == "")]
    return {place: pd.Index(frame[place], dtype=str) for place in cells}, frame.index


def _name_pictures(cells: pd.Index) -> bool:
    """A caption may end in a file's name too, but not nearly every one."""
    filled = cells[cells != ""][:FIRST_ROWS]
    return bool(len(filled) and filled.str.fullmatch(prose.PICTURE_NAME).mean() > 0.9)
