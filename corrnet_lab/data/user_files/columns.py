"""Sorting a sheet's columns into ids, row labels, what is set aside, and features."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from corrnet_lab.data.user_files.names import INDEX, listed, match_key, places_of
from corrnet_lab.data.user_files.numerals import is_number
from corrnet_lab.data.user_files.settings import ALL, File, FileSettings
from corrnet_lab.data.user_files.sheets import Sheet, text_of, texts
from corrnet_lab.errors import CorrNetLabError, suggest

# What pandas and R call row labels once a file has been saved twice. No one names a measurement so.
_SAVED_INDEX = re.compile(r"(?i)#?|level_0|unnamed: ?\d+(\.\d+)*|__index_level_\d+__|\.\.\.1|row\.?names?")
# These may be measurements too, so they label rows only if they also count them.
_COUNTER = re.compile(r"X(\.\d+)?|(?i:index|idx|obs|(row|line)([ _.]?(no|nr|num|number))?\.?|(no|nr|s\.? ?no)\.?)")
_ID_NAME = re.compile(r"(?i:(.*[ _.-])?id)|.*[a-z](ID|Id)")
MIN_COUNTED_ROWS = 8


@dataclass
class Roles:
    """The places of a sheet's columns. `kept` are the features that the user vouches for."""

    names: dict[int, str]
    id: int | None
    sides: dict[str, int]
    dropped: list[int]
    row_labels: list[int]
    features: dict[int, str]
    kept: set[int]


def roles_of(sheet: Sheet, settings: FileSettings, wanted: list[str] | None = None) -> Roles:
    """With `wanted`, the features are those columns, and any others may hold anything."""
    names = column_names(sheet)
    ids = id_places(sheet, names, settings)
    sides = settings.sides
    found = places_of([*sides.values(), *settings.drop], names)
    aside = {*ids, *(place for places in found for place in places)}
    for name, places in zip([*sides.values(), *settings.drop], found, strict=True):
        _check_one_spelling(name, [names[place] for place in places], sheet.file)
    kept = set(names) if settings.keep == ALL else {n for places in places_of(settings.keep, names) for n in places}
    others = {place: name for place, name in names.items() if place not in aside}
    matched = _matched(names, wanted, sheet.file) if wanted and sheet.names else {}
    labels = _row_label_places(sheet, {n: name for n, name in others.items() if n not in matched}, kept)
    features = matched or {place: name for place, name in others.items() if place not in labels}
    if not matched:
        _check_names(features, kept, sheet.file)
    side_places = {side: places[0] for side, places in zip(sides, found, strict=False) if places}
    dropped = [place for places in found[len(sides) :] for place in places]
    return Roles(names, ids[0] if ids else None, side_places, dropped, labels, features, kept)


def column_names(sheet: Sheet) -> dict[int, str]:
    """The name of each column that has one or holds anything."""
    given, names, frame = dict(enumerate(sheet.names or [])), {}, sheet.frame
    if not len(frame):
        raise CorrNetLabError(f"{sheet.file} has no rows of data.")
    for place in frame.columns:
        if given.get(place):
            names[place] = given[place]
        elif (row := frame[place].first_valid_index()) is None:
            continue
        elif sheet.names and names:
            raise CorrNetLabError(
                f"{sheet.file}, row {row}, has {text_of(frame[place][row])!r} in column {place + 1}, which has no name."
            )
        else:
            names[place] = "" if sheet.names else f"number {place + 1}"
    return {place: name or INDEX for place, name in names.items()}


def id_places(sheet: Sheet, names: dict[int, str], settings: FileSettings) -> list[int]:
    if sheet.id_place is not None:
        return [sheet.id_place]
    if settings.id_column is None:
        return []
    if not (places := places_of([settings.id_column], names)[0] or _unnamed_ids(sheet, names)):
        remedy = suggest(str(settings.id_column), list(names.values())[:8])
        raise CorrNetLabError(
            f"{sheet.file} has no column {str(settings.id_column)!r}. {remedy} If the files name their ids "
            "differently, give a name for each view, as in 'dataset.id_column=[id,sample]'."
        )
    _check_one_spelling(settings.id_column, [names[place] for place in places], sheet.file)
    for place in places[1:]:
        if not texts(sheet.frame[place]).equals(texts(sheet.frame[places[0]])) and names[place] != INDEX:
            raise CorrNetLabError(f"{sheet.file} has two different columns named {names[place]!r}. Rename one.")
    return places


def _unnamed_ids(sheet: Sheet, names: dict[int, str]) -> list[int]:
    """R's row names. If they are numbers, they may only count the rows."""
    first = min(names)
    return [first] * (names[first] == INDEX and not any(map(is_number, texts(sheet.frame[first][:MIN_COUNTED_ROWS]))))


def counts_rows(values: np.ndarray) -> bool:
    """Whether they are 0, 1, 2... or 1, 2, 3..."""
    return len(values) > 1 and values[0] in (0, 1) and values[1] == values[0] + 1 and bool((np.diff(values) == 1).all())


def refuse_counters(matrix: np.ndarray, roles: Roles, file: File) -> None:
    if len(matrix) >= MIN_COUNTED_ROWS and matrix.shape[1] > 1:
        places = list(roles.features)
        for column in np.flatnonzero((np.diff(matrix[:MIN_COUNTED_ROWS], axis=0) == 1).all(axis=0)):
            if places[column] not in roles.kept and counts_rows(matrix[:, column]):
                raise CorrNetLabError(
                    f"The column {roles.names[places[column]]!r} of {file} counts the rows. If it only numbers them, "
                    "name it in dataset.drop or dataset.id_column; if it is a measurement, in dataset.keep."
                )


def _row_label_places(sheet: Sheet, names: dict[int, str], kept: set[int]) -> list[int]:
    def labels_rows(place: int, name: str) -> bool:
        if place < (sheet.n_index or 0) or (
            sheet.names and _SAVED_INDEX.fullmatch("".join(sheet.names[place : place + 1]))
        ):
            return True
        if place in kept or not _COUNTER.fullmatch(name) or (name == "X" and "Y" in names.values()):
            return False
        filled = sheet.frame[place].dropna()
        numbers = pd.to_numeric(filled, errors="coerce").to_numpy(float)
        if name == INDEX:  # pandas' name for the old row labels, in any order
            return filled.is_unique and not (np.nan_to_num(numbers) % 1).any()
        return counts_rows(numbers[~np.isnan(numbers)])

    named = (item for item in names.items() if len(item[1]) < 20)
    return [place for place, name in named if labels_rows(place, name)]


def _check_one_spelling(wanted: object, names: list[str], file: File) -> None:
    if len(set(names)) > 1:
        raise CorrNetLabError(
            f"{file} has the columns {listed(names)}, and {wanted!r} may be either. Spell it exactly."
        )


def _check_names(features: dict[int, str], kept: set[int], file: File) -> None:
    if not features:
        raise CorrNetLabError(f"{file} has no column of features.")
    name, count = Counter(features.values()).most_common(1)[0]
    if count > 1:
        raise CorrNetLabError(f"{file} has {count} columns named {name!r}. Rename them, or set dataset.drop.")
    for place, name in features.items():
        if match_key(name).endswith("id") and _ID_NAME.fullmatch(name) and place not in kept:
            raise CorrNetLabError(
                f"The column {name!r} of {file} looks like an id, which must not be a feature. Set "
                "dataset.id_column to join on it, or add it to dataset.drop. If it is a measurement, set dataset.keep."
            )


def _matched(names: dict[int, str], wanted: list[str], file: File) -> dict[int, str]:
    matched = {}
    for name, found in zip(wanted, places_of(wanted, names), strict=True):
        if len(places := [place for place in found if place not in matched]) != 1:
            problem = f"has {len(places)} columns named" if places else "lacks the column"
            raise CorrNetLabError(f"{file} {problem} {name!r}, which the model was fitted on.")
        matched[places[0]] = name
    return matched
