"""A file of labels, groups, times or one confound."""

import numpy as np
import pandas as pd

from corrnet_lab.checks import AUTO
from corrnet_lab.data.reading import read_lines
from corrnet_lab.data.user_files.arrays import as_texts
from corrnet_lab.data.user_files.columns import column_names, id_places
from corrnet_lab.data.user_files.formats import read_sheet
from corrnet_lab.data.user_files.ids import check_ids
from corrnet_lab.data.user_files.joining import Items
from corrnet_lab.data.user_files.matrices import chosen_array, variables_of
from corrnet_lab.data.user_files.names import INDEX, listed, places_of
from corrnet_lab.data.user_files.numerals import is_number
from corrnet_lab.data.user_files.picture_folders import as_picture_ids
from corrnet_lab.data.user_files.settings import MATRICES, SEPARATORS, File, FileSettings
from corrnet_lab.data.user_files.sheets import Sheet, source_and_column, texts
from corrnet_lab.data.user_files.table import Table
from corrnet_lab.errors import CorrNetLabError


def read_side(file: File, items: Items, settings: FileSettings) -> Table:
    """Its view is a text for each row. A .txt file has a value on each line, unless ids stand before them."""
    if file.suffix in MATRICES:
        return Table(file, as_texts(chosen_array(file, variables_of(file))))
    if file.suffix == ".txt":
        lines = texts(pd.Series(list(read_lines(file.path, newline=None)), dtype=str))
        if separator := _separator_after_ids(lines, items):
            settings = settings.changed(separator=separator)
        elif not file.part:
            # One word for `header` may be meant for the views alone.
            values = lines[int(settings.header is True and len(lines) == len(items.ids) + 1) :]
            return Table(file, values, spacers=np.flatnonzero(values == ""))
    source, column = source_and_column(file)
    sheet = read_sheet(source, settings, all_text=True)
    if settings.header == AUTO and _starts_with_an_item(sheet, items):
        sheet = read_sheet(source, settings.changed(header=False), all_text=True)
    return _table(sheet._replace(file=file), column, items, settings)


def _table(sheet: Sheet, column: str | None, items: Items, settings: FileSettings) -> Table:
    names, frame, file = column_names(sheet), sheet.frame, sheet.file
    if len(names) > 1 and any(table.file.holds_pictures for table in items.tables):
        place = (places_of([settings.id_column], names)[0] or [min(names)])[0]
        sheet = sheet._replace(frame=(frame := frame.copy()))
        frame[place] = as_picture_ids(texts(frame[place]), items.tables).where(frame[place].notna())
    # Views that have their samples in columns have ids under no name.
    if items.named and len(names) > 1 and not places_of([settings.id_column], names)[0]:
        sheet = sheet._replace(id_place=min(names)) if items.ids.isin(texts(frame[min(names)])).any() else sheet
    id_place = next(iter(id_places(sheet, names, settings)), None) if len(names) > 1 else None
    others = {place: name for place, name in names.items() if place != id_place}
    places = places_of([column], others)[0] if column else [place for place, name in others.items() if name != INDEX]
    if len(places) != 1:
        raise CorrNetLabError(
            f"{file} has the columns {listed(list(others.values()), 10)}. Keep one, or name it: FILE:COLUMN."
        )
    if len(names) == 1 and places_of([settings.id_column], names)[0]:
        raise CorrNetLabError(f"{file} has only ids. It needs a column of values beside them.")
    labels = next((texts(frame[place]) for place, name in others.items() if name == INDEX), None)
    blank = np.flatnonzero(frame.isna().all(axis=1))
    table = Table(file, texts(frame[places[0]]), row_labels=labels, spacers=blank, notes=sheet.notes)
    if id_place is not None:
        table.ids, numbers = texts(frame[id_place]), frame.index.delete(blank)
        table = table.without(blank)
        check_ids(table.lookup, lambda row: f"{file}, {sheet.at(numbers[row], names[id_place])}", numbers)
    return table


def _separator_after_ids(lines: pd.Index, items: Items) -> str | None:
    parts = lines.str.extract(r'^"?([^\t]+?(?="?\t)|[^\s,;"]+)"?([\t,; ])')
    parts = parts[(parts[1] == "\t") | (as_picture_ids(pd.Index(parts[0]), items.tables).isin(items.ids) & items.named)]
    if 2 * len(parts) <= min(len(lines), len(items.ids)):
        return None
    return next(name for name, separator in SEPARATORS.items() if separator == parts[1].mode()[0])


def _starts_with_an_item(sheet: Sheet, items: Items) -> bool:
    """Without a header, the first row has an id of the views, or a lone label that recurs."""
    if not (names := list(filter(None, sheet.names or []))) or sheet.n_index is not None or is_number(names[0]):
        return False
    if len(names) > 1:
        return as_picture_ids(pd.Index(names[:1]), items.tables)[0] in items.ids
    return names[0] in texts(sheet.frame[min(column_names(sheet))])
