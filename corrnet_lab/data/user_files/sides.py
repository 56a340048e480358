"""What is known of each item beside its features: its label, its group, its time and any column of its condition."""

import numpy as np
import pandas as pd

from corrnet_lab.data.user_files.ids import places_in
from corrnet_lab.data.user_files.joining import Items
from corrnet_lab.data.user_files.lookup import Lookup
from corrnet_lab.data.user_files.names import listed, match_key
from corrnet_lab.data.user_files.numerals import UNKNOWN, half_width
from corrnet_lab.data.user_files.per_file import of_file, reading
from corrnet_lab.data.user_files.positions import aligned
from corrnet_lab.data.user_files.settings import File, FileSettings
from corrnet_lab.data.user_files.side_files import read_side
from corrnet_lab.data.user_files.table import Table
from corrnet_lab.errors import CorrNetLabError


def side_of(side: str, items: Items, settings: FileSettings) -> tuple[np.ndarray, list[str]]:
    """A text for each item, with "" where there is none, and notes."""
    notes: list[str] = []
    setting, name = side.split()[0], str(settings.sides[side])
    tables = zip(items.places, items.tables, strict=True)
    given = [(places, table.sides[side], table.file) for places, table in tables if side in table.sides]
    if file := settings.side_file(side):
        place = settings.n_tables + settings.filed_sides.index(side)
        places, values, notes = _from_file(file, place, items, settings)
        given = [(places, values, file)]
    elif not given and items.named and match_key(name) in _id_keys(settings):
        given = [(np.arange(len(items.ids)), items.ids, items.tables[0].file)]
    if not given:
        raise CorrNetLabError(f"No file has the column {name!r}, which dataset.{setting} names.")
    written, distinct = given[0][1].append([each[1] for each in given[1:]]).factorize()
    # The code 0 is for no value.
    meanings, words = pd.Index([""]).append(pd.Index(_one_spelling(setting, distinct, settings, notes))).factorize()
    known, codes = np.zeros(len(items.ids), int), meanings[1:][written]
    for places, _, file in given:
        before, (new, codes) = known[places], np.split(codes, [len(places)])
        if (clash := (before > 0) & (new > 0) & (before != new)).any():
            row = clash.argmax()
            raise CorrNetLabError(
                f"The {setting} of {items.ids[places[row]]!r} disagree: {words[new[row]]!r} in {file}, "
                f"{words[before[row]]!r} before."
            )
        known[places] = np.maximum(before, new)
    if not known.any():
        raise CorrNetLabError(f"{name!r}, which dataset.{setting} names, has no values.")
    return words.to_numpy(object)[known], notes


def _id_keys(settings: FileSettings) -> set[str]:
    """Ids have no column in an array, or where the samples are in columns."""
    return {match_key(of_file(settings, view).id_column or "id") for view in range(len(settings.views))}


def _one_spelling(setting: str, distinct: pd.Index, settings: FileSettings, notes: list[str]) -> pd.Series:
    """What each value stands for. Joining two groups only makes a test more careful, but AA and Aa may be classes."""
    plain = pd.Series(distinct.str.replace(r"^(-?\d+)\.0+$", r"\1", regex=True))
    # Where 99 marks a missing answer, there may still be a patient 99 or a day 99.
    marks = [mark for mark in map(str, settings.marks) if setting == "labels" or not mark.isdecimal()]
    plain[plain.isin([*UNKNOWN, *marks])] = ""
    if setting == "time" or settings.letter_case == "distinguish":
        return plain
    if (keys := half_width(plain).str.lower().str.replace(r"(.)\.$", r"\1", regex=True)).nunique() == plain.nunique():
        return plain
    merged = plain.groupby(keys).transform("min")
    twins = listed([merged[merged != plain].iloc[0], plain[merged != plain].iloc[0]])
    if setting == "labels" and settings.letter_case != "ignore":
        raise CorrNetLabError(
            f"dataset.labels has {twins}. If those are one class, set dataset.letter_case=ignore; if they are two, "
            "dataset.letter_case=distinguish."
        )
    notes.append(f"The {setting} that differ only in letter case or a final dot, such as {twins}, count as one.")
    return merged


def _from_file(file: File, place: int, items: Items, settings: FileSettings) -> tuple[np.ndarray, pd.Index, list[str]]:
    with reading(settings, place) as for_file:
        side = read_side(file, items, for_file)
    if side.ids is None:
        # The views are aligned already, so none of their rows may go.
        views = [Table(t.file, t.view, t.ids, row_labels=t.row_labels) for t in items.tables]
        values = aligned([side, *views], settings, [place, *range(len(views))])[0].view
        return items.places[0], pd.Index(values), side.notes
    places, notes = places_in(Lookup(items.ids.astype(str)), side.lookup, file, settings)
    if (places < 0).all():
        raise CorrNetLabError(f"{file} has none of the views' ids, such as {items.ids[0]!r}.")
    return places[places >= 0], side.view[places >= 0], side.notes + notes
