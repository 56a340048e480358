"""Which of a sheet's features are categories."""

import re
from collections.abc import Mapping

import pandas as pd

from corrnet_lab.data.categories import are_categories, indicators, levels_of
from corrnet_lab.data.user_files.columns import Roles
from corrnet_lab.data.user_files.names import listed, places_of
from corrnet_lab.data.user_files.numerals import MISSING, TRUTHS, half_width, is_number
from corrnet_lab.data.user_files.settings import ALL, ANY_TEXT, FileSettings
from corrnet_lab.data.user_files.sheets import Sheet, texts
from corrnet_lab.errors import CorrNetLabError

# Among categories, such as treatments or test results, these are values.
NAMED_NOTHING = ("None", "-")
# As features these would let a model learn each subject by heart. They are meant as groups.
_SUBJECTS = re.compile(r"(?i)subj(ect)?|patient|participant|donor|individual|person|animal|mouse|sample")


def with_categories(sheet: Sheet, roles: Roles, settings: FileSettings, known: Mapping[str, list[str]]) -> Sheet:
    """With further columns for the indicators, which replace the categories among the features of `roles`.

    `known` has a fitted model's columns, each with any categories.
    """
    if not sheet.names:
        return sheet
    names, frame = roles.features, sheet.frame
    stated = {place for places in places_of(_stated(settings), names) for place in places}
    worded = [place for place, kind in frame.dtypes.items() if kind.kind not in "biuf" and place in names]
    suspects = [place for place, name in names.items() if known[name]] if known else sorted(stated.union(worded))
    parts, notes = [], []
    for place in suspects:
        is_stated = bool(known) or place in stated
        if not is_stated and is_number(str(frame[place].iloc[0]).strip()):
            continue
        if not is_stated and not _takes_any_text(settings) and _SUBJECTS.fullmatch(names[place]):
            continue
        words = _words(sheet, place, settings, known.get(names[place], []))
        if not (is_stated or _looks_categorical(words, settings)):
            continue
        name = names.pop(place)
        levels = known.get(name) or _levels(words, f"The column {name!r} of {sheet.file}", settings)
        parts.append(indicators(words, name, levels, str(sheet.file)))
        notes.append(
            f"The column {name!r} of {sheet.file} has categories ({listed(levels)}), each of which is a feature."
        )
    if not parts:
        return sheet
    added = pd.concat(parts, axis=1)
    places = range(max(frame.columns) + 1, max(frame.columns) + 1 + added.shape[1])
    names.update(zip(places, added.columns, strict=True))
    whole = pd.concat([frame, added.set_axis(places, axis=1)], axis=1)
    are_new_features = not known and ANY_TEXT not in list(settings.categorical)
    return sheet._replace(frame=whole, notes=[*sheet.notes, *notes * are_new_features])


def _words(sheet: Sheet, place: int, settings: FileSettings, known: list[str]) -> pd.Series:
    """With "" for a gap. A final dot makes no further category."""
    words = texts(sheet.frame[place]).to_series(sheet.frame.index)
    if sheet.written and len(gaps := words.index[words == ""]):
        words[gaps] = ["".join(row[place : place + 1]).strip() for row in sheet.written(gaps)]
    words = half_width(words.mask(words.isin({*MISSING} - {*NAMED_NOTHING} | set(map(str, settings.marks))), ""))
    bare = words.str.removesuffix(".")
    return bare.where(bare.isin([*words.unique(), *known]), words)


def _stated(settings: FileSettings) -> list[object]:
    return [] if settings.categorical == ALL else [name for name in settings.categorical if name is not ANY_TEXT]


def _takes_any_text(settings: FileSettings) -> bool:
    return settings.categorical == ALL or ANY_TEXT in list(settings.categorical)


def _looks_categorical(words: pd.Series, settings: FileSettings) -> bool:
    levels = levels_of(words.unique())
    values = {level.lower() for level in levels if level not in NAMED_NOTHING}
    if values <= TRUTHS.keys() and not (values & {"t", "f"} and values & {"y", "n"}):
        return False  # yes and no are one column
    if _takes_any_text(settings):
        return not any(map(is_number, levels))
    return are_categories(levels, len(words)) and not any(map(is_number, levels))


def _levels(words: pd.Series, column: str, settings: FileSettings) -> list[str]:
    levels = pd.Series(levels_of(words.unique()), dtype=str)
    if 2 * len(levels) > len(words):
        raise CorrNetLabError(
            f"{column} has {len(levels):,} categories in {len(words):,} rows, and needs two rows for each on average."
        )
    if settings.letter_case == "distinguish" or not (twins := levels.str.casefold().duplicated(False)).any():
        return levels.tolist()
    if settings.letter_case != "ignore":
        raise CorrNetLabError(
            f"{column} has {listed(sorted(levels[twins], key=str.casefold)[:2])}. If those are one category, set "
            "dataset.letter_case=ignore; if they are two, dataset.letter_case=distinguish."
        )
    return levels[~levels.str.casefold().duplicated()].tolist()
