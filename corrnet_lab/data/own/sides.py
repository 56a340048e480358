"""What is known of each item beside its features: its label, its group and its time."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from corrnet_lab.data.own.columns import column_names, id_places
from corrnet_lab.data.own.files import WORKBOOKS, File, Files
from corrnet_lab.data.own.formats import read_sheet
from corrnet_lab.data.own.ids import checked_ids, places_in
from corrnet_lab.data.own.joining import Items
from corrnet_lab.data.own.names import INDEX, listed, places_of
from corrnet_lab.data.own.numerals import UNKNOWN
from corrnet_lab.data.own.positions import aligned
from corrnet_lab.data.own.sheets import texts
from corrnet_lab.data.own.table import Table
from corrnet_lab.data.reading import read_arrays, read_lines
from corrnet_lab.errors import CorrNetLabError


def side_of(setting: str, items: Items, settings: Files) -> tuple[np.ndarray, list[str]]:
    """A text for each item, with "" where there is none, and notes."""
    notes: list[str] = []
    tables = zip(items.places, items.tables, strict=True)
    given = [(places, table.sides[setting], table.file) for places, table in tables if setting in table.sides]
    if file := settings.side_file(setting):
        places, values, notes = _from_file(file, items, settings)
        given = [(places, values, file)]
    if not given:
        raise CorrNetLabError(
            f"No file has the column {str(getattr(settings, setting))!r}, which dataset.{setting} names."
        )
    spellings = _one_spelling(setting, given[0][1].append([each[1] for each in given[1:]]), settings, notes)
    known = np.full(len(items.ids), "", object)
    for places, values, file in given:
        before, new = known[places], spellings.reindex(values).to_numpy(object)
        if (clash := (before != "") & (new != "") & (before != new)).any():
            row = clash.argmax()
            raise CorrNetLabError(
                f"The {setting} of {items.ids[places[row]]!r} disagree: {new[row]!r} in {file}, {before[row]!r} before."
            )
        known[places] = np.where(new == "", before, new)
    return known, notes


def as_times(values: np.ndarray) -> np.ndarray:
    """Numbers as they are, and dates as numbers."""
    column = pd.Series(values, dtype=str)
    if (numbers := pd.to_numeric(column.str.replace(",", "."), errors="coerce")).notna().all():
        return numbers.to_numpy(float)
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        options: list[dict[str, Any]] = [{"format": "ISO8601"}, {"dayfirst": False}, {"dayfirst": True}]
        dates = [pd.to_datetime(column, errors="coerce", utc=True, **option) for option in options]
    if not (whole := [each for each in dates if each.notna().all()]):
        unread = column[max(dates, key=pd.Series.count).isna() & numbers.isna()].tolist() or column.tolist()
        raise CorrNetLabError(f"dataset.time needs numbers or dates, and has {unread[0]!r}. Write dates as 2024-12-31.")
    if dates[0].isna().any() and not whole[0].rank().equals(whole[-1].rank()):
        raise CorrNetLabError(f"dataset.time has {values[0]!r}, whose day may come first or second. Write 2024-12-31.")
    return whole[0].dt.tz_localize(None).to_numpy().astype(float)


def _one_spelling(setting: str, values: pd.Index, settings: Files, notes: list[str]) -> pd.Series:
    """What each value stands for. Joining two groups only makes a test more careful, but AA and Aa may be classes."""
    distinct = values.unique().sort_values()
    plain = pd.Series(distinct.str.replace(r"^(-?\d+)\.0+$", r"\1", regex=True), distinct)
    plain[plain.isin([*UNKNOWN, *map(str, settings.marks)])] = ""
    if setting == "time" or settings.letter_case == "distinguish":
        return plain
    merged = plain.groupby(plain.str.lower()).transform("first")
    if (differs := merged != plain).any():
        twins = listed([merged[differs].iloc[0], plain[differs].iloc[0]])
        if setting == "labels" and settings.letter_case != "ignore":
            raise CorrNetLabError(
                f"dataset.labels has {twins}. If those are one class, set dataset.letter_case=ignore; if they are two, "
                "dataset.letter_case=distinguish."
            )
        notes.append(f"The {setting} that differ only in letter case, such as {twins}, count as one.")
    return merged


def _from_file(file: File, items: Items, settings: Files) -> tuple[np.ndarray, pd.Index, list[str]]:
    side = _side_table(file, items, settings)
    if side.ids is None:
        # The views are aligned already, so none of their rows may go.
        views = [Table(t.file, t.view, t.ids, row_labels=t.row_labels) for t in items.tables]
        return items.places[0], pd.Index(aligned([side, *views], settings)[0].view), side.notes
    places, notes = places_in(items.ids.astype(str), side.ids, file, settings)
    if (places < 0).all():
        raise CorrNetLabError(f"{file} has none of the views' ids, such as {items.ids[0]!r}.")
    return places[places >= 0], side.view[places >= 0], side.notes + notes


def _side_table(file: File, items: Items, settings: Files) -> Table:
    """A .txt file has no header, and a value on each line."""
    if file.suffix in (".txt", ".npy"):
        lines = list(read_lines(file.path, newline=None)) if file.suffix == ".txt" else None
        values = texts(pd.Series(read_arrays(file.path)["array"].ravel() if lines is None else lines))
        return Table(file, values, spacers=np.flatnonzero(values == "") if lines else np.empty(0, int))
    sheet = read_sheet(file, settings, all_text=True)
    names, frame = column_names(sheet), sheet.frame
    # Views that have their samples in columns have ids under no name.
    if items.named and len(names) > 1 and not places_of([settings.id_column], names)[0]:
        sheet = sheet._replace(id_place=min(names)) if items.ids.isin(texts(frame[min(names)])).any() else sheet
    id_place = next(iter(id_places(sheet, names, settings)), None)
    others = {place: name for place, name in names.items() if place != id_place}
    column = file.suffix not in WORKBOOKS and file.part
    places = places_of([column], others)[0] if column else [place for place, name in others.items() if name != INDEX]
    if len(places) != 1:
        raise CorrNetLabError(
            f"{file} has the columns {', '.join(others.values())}. Keep one, or name it: FILE:COLUMN."
        )
    labels = next((texts(frame[place]) for place, name in others.items() if name == INDEX), None)
    blank = np.flatnonzero(frame.isna().all(axis=1))
    table = Table(file, texts(frame[places[0]]), row_labels=labels, spacers=blank, notes=sheet.notes)
    if id_place is not None:
        table.ids, numbers = texts(frame[id_place]), frame.index.delete(blank)
        table = table.without(blank)
        checked_ids(table.ids, lambda row: f"{file}, {sheet.at(numbers[row], names[id_place])}", numbers)
    return table
