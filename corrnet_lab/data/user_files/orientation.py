"""Tables that have their samples in columns, as most expression data does."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from corrnet_lab.checks import AUTO
from corrnet_lab.data.user_files.columns import column_names
from corrnet_lab.data.user_files.ids import loosely
from corrnet_lab.data.user_files.names import INDEX, places_of
from corrnet_lab.data.user_files.numerals import is_number
from corrnet_lab.data.user_files.settings import FileSettings
from corrnet_lab.data.user_files.sheets import Sheet, texts
from corrnet_lab.data.user_files.table import Table
from corrnet_lab.errors import CorrNetLabError

MIN_SAMPLES, PROBED_LABELS = 10, 20
# What pandas and R call columns that have no names. Two files that share these share nothing.
_NUMBERED = re.compile(r"(?:V|X|column_)?[01]")
_FEATURE_IDS = re.compile(r"(?i)id_ref|(?:entrez|gene|probe|feature)[ _.]?(?:gene|set)?[ _.]?(?:id)?")
_NONE = pd.Index([], dtype=str)


class _Margins(NamedTuple):
    """A file's names along the top and down the side, the latter's column, and whether that is `id_column`.

    If the side is `worded`, it may name features, and does not merely number the items.
    """

    top: pd.Index
    side: pd.Index
    place: int | None = None
    stated: bool = False
    worded: bool = False


def oriented(sources: Sequence[Sheet | Table], settings: Sequence[FileSettings]) -> list[Sheet | Table]:
    """With a row for each item. A sheet is turned if its header has the names that another file gives its items."""
    wishes = [for_file.samples_in for for_file in settings]
    wide = [isinstance(each, Sheet) and len(each.names or []) > MIN_SAMPLES for each in sources]
    if "columns" not in wishes and not any(wide):
        return list(sources)
    margins = list(map(_margins, sources, settings))
    turned = [
        wish == "columns" or (wish == AUTO and wide[view] and _has_samples_on_top(view, sources, margins, wishes))
        for view, wish in enumerate(wishes)
    ]
    if not any(turned):
        return list(sources)
    result: list[Sheet | Table] = []
    for source, margin, turn, given in zip(sources, margins, turned, settings, strict=True):
        # Beside a table that names its samples, another's row labels are ids too.
        labelled = isinstance(source, Sheet) and any(_overlap(margin.side, other.top) for other in margins)
        if isinstance(source, Sheet) and (turn or labelled):
            source = turned_sheet(source, given) if turn else source._replace(id_place=margin.place)
        result.append(source)
    return result


def has_features_down_the_side(sheet: Sheet, wanted: list[str], settings: FileSettings) -> bool:
    """Whether a fitted model's columns are this sheet's rows."""
    if not sheet.names or any(places_of(wanted[:PROBED_LABELS], dict(enumerate(sheet.names)))):
        return False
    return all(places_of(wanted[:PROBED_LABELS], dict(enumerate(_margins(sheet, settings).side))))


def turned_sheet(sheet: Sheet, settings: FileSettings) -> Sheet:
    top, side, place, *_ = _margins(sheet, settings)
    if place is None:
        top, side, place, *_ = _margins(sheet, settings, end=max)
    cells = sheet.frame[_sample_places(sheet, place, settings)]
    used = np.asarray(side != "") if len(side) else cells.notna().any(axis=1).to_numpy()
    if len(side) and (nameless := ~used & cells.notna().any(axis=1).to_numpy()).any():
        raise CorrNetLabError(f"{sheet.file}, row {cells.index[nameless.argmax()]}, has values and no name.")
    numeric = all(kind.kind in "iuf" for kind in cells.dtypes)
    values = cells.to_numpy(np.float64 if numeric else object, na_value=np.nan)[used].T
    frame = pd.DataFrame(values, cells.columns + 1, range(1, used.sum() + 1), copy=False)
    names = numbered_repeats(side[used]) if len(side) else [f"number {number}" for number in frame.columns]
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


def numbered_repeats(names: pd.Index) -> list[str]:
    """Several probes may measure one gene. Each is a feature."""
    earlier = pd.Series(names).groupby(names.to_numpy()).cumcount()
    return [f"{name} ({count + 1})" if count else name for name, count in zip(names, earlier, strict=True)]


def _has_samples_on_top(
    view: int, sources: Sequence[Sheet | Table], margins: list[_Margins], wishes: Sequence[object]
) -> bool:
    margin, others = margins[view], [other for other in range(len(margins)) if other != view]
    if any(wishes[other] != "columns" and _same_items(margin.side, margins[other].side) for other in others):
        return False
    for other in others:
        theirs, as_long = margins[other], _n_rows(sources[view]) == _n_rows(sources[other])
        if len(margin.top) and _NUMBERED.fullmatch(margin.top[0]) and as_long and not theirs.stated:
            continue
        if wishes[other] != "columns" and _overlap(margin.top, theirs.side):
            mutual = wishes[other] == AUTO and _overlap(theirs.top, margin.side)
            if not mutual or margin.stated != theirs.stated:
                return not (mutual and margin.stated)
        elif wishes[other] == "rows" or not (margin.worded and theirs.worded and _overlap(margin.top, theirs.top)):
            continue
        elif wishes[other] == "columns" or not (margin.stated and theirs.stated and as_long):
            return True
        raise CorrNetLabError(
            f"The header of {sources[view].file} has names that {sources[other].file} has too, so its samples may be "
            "in rows or in columns. Say which for each view, as in 'dataset.samples_in=[columns,rows]'."
        )
    return False


def _margins(source: Sheet | Table, settings: FileSettings, end: Callable[[Iterable[int]], int] = min) -> _Margins:
    if isinstance(source, Table):
        return _Margins(_NONE, _NONE if source.ids is None else source.ids, stated=True)
    names = column_names(source)
    stated = places_of([settings.id_column], names)[0] if settings.id_column is not None else []
    first = stated[0] if stated else end(names)
    worded = bool(_FEATURE_IDS.fullmatch(names[first])) or _is_names(texts(source.frame[first][:PROBED_LABELS]))
    labelled = stated or worded or names[first] == INDEX
    place, side = (first, texts(source.frame[first])) if labelled else (None, _NONE)
    top = [names[each] for each in _sample_places(source, place, settings)] if source.names else []
    return _Margins(pd.Index(top, dtype=str), side, place, bool(stated), worded)


def _sample_places(sheet: Sheet, label_place: int | None, settings: FileSettings) -> list[int]:
    names = column_names(sheet)
    aside = {label_place, *(place for places in places_of([INDEX, *settings.drop], names) for place in places)}
    return [place for place in names if place not in aside]


def _n_rows(source: Sheet | Table) -> int:
    return source.n_rows if isinstance(source, Table) else len(source.frame)


def _is_names(labels: pd.Index) -> bool:
    return any(label and not is_number(label) for label in labels[:PROBED_LABELS])


def _same_items(first: pd.Index, second: pd.Index) -> bool:
    """The probe settles nearly every pair of long files at once."""
    probe = first[:PROBED_LABELS]
    return any(part.isin(probe).sum() > PROBED_LABELS // 2 for part in (second[:PROBED_LABELS], second)) or _overlap(
        first, second
    )


def _overlap(first: pd.Index, second: pd.Index) -> bool:
    fewer = min(len(first), len(second))
    return fewer > 0 and loosely(first).unique().isin(loosely(second)).sum() >= max(min(fewer, MIN_SAMPLES), fewer / 2)
