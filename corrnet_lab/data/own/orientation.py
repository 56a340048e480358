"""Tables that have their samples in columns, as most expression data does."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from corrnet_lab.checks import AUTO
from corrnet_lab.data.own.columns import column_names
from corrnet_lab.data.own.files import Files
from corrnet_lab.data.own.ids import loosely
from corrnet_lab.data.own.names import INDEX, places_of
from corrnet_lab.data.own.numerals import is_number
from corrnet_lab.data.own.sheets import Sheet, texts
from corrnet_lab.data.own.table import Table
from corrnet_lab.errors import CorrNetLabError

MIN_SAMPLES, PROBED_LABELS = 10, 20
# What pandas and R call columns that have no names. Two files that share these share nothing.
_NUMBERED = re.compile(r"(?:V|X|column_)?[01]")
_NONE = pd.Index([], dtype=str)


class _Margins(NamedTuple):
    """A file's names along the top and down the side, the latter's column, and whether that is `id_column`."""

    top: pd.Index
    side: pd.Index
    place: int | None = None
    stated: bool = False


def oriented(sources: Sequence[Sheet | Table], settings: Files) -> list[Sheet | Table]:
    """With a row for each item. A sheet is turned if its header has the names that another file gives its items."""
    wishes = [settings.orientation(view) for view in range(len(sources))]
    wide = [isinstance(each, Sheet) and len(each.names or []) > MIN_SAMPLES for each in sources]
    if "columns" not in wishes and not any(wide):
        return list(sources)
    margins = [_margins(source, settings) for source in sources]
    turned = [
        wish == "columns" or (wish == AUTO and wide[view] and _has_samples_on_top(view, sources, margins, wishes))
        for view, wish in enumerate(wishes)
    ]
    if not any(turned):
        return list(sources)
    result: list[Sheet | Table] = []
    for source, own, turn in zip(sources, margins, turned, strict=True):
        # Beside a table that names its samples, another's row labels are ids too.
        labelled = isinstance(source, Sheet) and any(_overlap(own.side, other.top) for other in margins)
        if isinstance(source, Sheet) and (turn or labelled):
            source = turned_sheet(source, settings) if turn else source._replace(id_place=own.place)
        result.append(source)
    return result


def has_features_down_the_side(sheet: Sheet, wanted: list[str], settings: Files) -> bool:
    """Whether a fitted model's columns are this sheet's rows."""
    if not sheet.names or any(places_of(wanted[:PROBED_LABELS], dict(enumerate(sheet.names)))):
        return False
    return all(places_of(wanted[:PROBED_LABELS], dict(enumerate(_margins(sheet, settings).side))))


def turned_sheet(sheet: Sheet, settings: Files) -> Sheet:
    top, side, place, _ = _margins(sheet, settings)
    cells = sheet.frame[_sample_places(sheet, place, settings)]
    used = np.asarray(side != "") if len(side) else cells.notna().any(axis=1).to_numpy()
    if len(side) and (nameless := ~used & cells.notna().any(axis=1).to_numpy()).any():
        raise CorrNetLabError(f"{sheet.file}, row {cells.index[nameless.argmax()]}, has values and no name.")
    numeric = all(kind.kind in "iuf" for kind in cells.dtypes)
    values = cells.to_numpy(np.float64 if numeric else object, na_value=np.nan)[used].T
    frame = pd.DataFrame(values, cells.columns + 1, range(1, used.sum() + 1), copy=False)
    names = side[used].tolist() if len(side) else [f"number {number}" for number in frame.columns]
    if len(top):
        frame.insert(0, 0, top)
    note = f"{sheet.file} has its samples in columns, and is read that way."
    return Sheet(
        sheet.file,
        frame,
        ["id", *names],
        [*sheet.notes, note],
        sheet.decimal,
        id_place=0 if len(top) else None,
        turned=True,
    )


def _has_samples_on_top(
    view: int, sources: Sequence[Sheet | Table], margins: list[_Margins], wishes: list[str]
) -> bool:
    own, others = margins[view], [other for other in range(len(margins)) if other != view]
    if any(wishes[other] != "columns" and _same_items(own.side, margins[other].side) for other in others):
        return False
    for other in others:
        theirs, as_long = margins[other], _n_rows(sources[view]) == _n_rows(sources[other])
        if len(own.top) and _NUMBERED.fullmatch(own.top[0]) and as_long and not theirs.stated:
            continue
        if wishes[other] != "columns" and _overlap(own.top, theirs.side):
            mutual = wishes[other] == AUTO and _overlap(theirs.top, own.side)
            if not mutual or own.stated != theirs.stated:
                return not (mutual and own.stated)
        elif wishes[other] == "rows" or not (
            _is_names(own.side) and _is_names(theirs.side) and _overlap(own.top, theirs.top)
        ):
            continue
        elif wishes[other] == "columns" or not (own.stated and theirs.stated and as_long):
            return True
        raise CorrNetLabError(
            f"The header of {sources[view].file} has names that {sources[other].file} has too, so its samples may be "
            "in rows or in columns. Say which for each view, as in 'dataset.samples_in=[columns,rows]'."
        )
    return False


def _margins(source: Sheet | Table, settings: Files) -> _Margins:
    if isinstance(source, Table):
        return _Margins(_NONE, _NONE if source.ids is None else source.ids, stated=True)
    names = column_names(source)
    stated = places_of([settings.id_column], names)[0] if settings.id_column is not None else []
    place: int | None = stated[0] if stated else min(names)
    side = texts(source.frame[place])
    if not (stated or names[place] == INDEX or _is_names(side)):
        place, side = None, _NONE
    top = [names[each] for each in _sample_places(source, place, settings)] if source.names else []
    return _Margins(pd.Index(top, dtype=str), side, place, bool(stated))


def _sample_places(sheet: Sheet, label_place: int | None, settings: Files) -> list[int]:
    names = column_names(sheet)
    aside = {label_place, *(place for places in places_of([INDEX, *settings.drop], names) for place in places)}
    return [place for place in names if place not in aside]


def _n_rows(source: Sheet | Table) -> int:
    return source.n_rows if isinstance(source, Table) else len(source.frame)


def _is_names(labels: pd.Index) -> bool:
    return any(label and not is_number(label) for label in labels[:PROBED_LABELS])


def _same_items(first: pd.Index, second: pd.Index) -> bool:
    """The probe settles nearly every pair of long files at once."""
    return bool(second.isin(first[:PROBED_LABELS]).sum() > PROBED_LABELS // 2 or _overlap(first, second))


def _overlap(first: pd.Index, second: pd.Index) -> bool:
    fewer = min(len(first), len(second))
    return fewer > 0 and loosely(first).unique().isin(loosely(second)).sum() >= max(min(fewer, MIN_SAMPLES), fewer / 2)
