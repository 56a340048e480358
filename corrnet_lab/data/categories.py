"""Columns of categories, as a column of 0 and 1 for each: `site` becomes `site=north` and `site=south`."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from corrnet_lab.errors import CorrNetLabError

JOINT = "="
# Text with more different values than this, or with fewer rows for each, is no category unless the user says so.
MAX_CATEGORIES, MIN_ROWS_EACH = 50, 2
# Many values with a few rows each are rather subjects.
MIN_ROWS_AMONG_MANY = 10
# Whole numbers with more different values are a measurement, unless they count up from 0 or 1.
MAX_CODES, MIN_ROWS_PER_CODE = 12, 4


def as_categories(column: pd.Series) -> pd.Series:
    """As text, with "" for a gap."""
    codes, values = pd.factorize(column)
    words = [str(int(each) if isinstance(each, float) and each.is_integer() else each).strip() for each in values]
    return pd.Series(np.array([*words, ""], object)[codes], column.index, dtype=str)


def levels_of(words: Iterable[str]) -> list[str]:
    return sorted(set(words) - {""})


def are_categories(levels: Collection[str], n_rows: int) -> bool:
    """Text that starts like a number is rather a measurement with a unit or a limit, or a date."""
    rows_each = MIN_ROWS_EACH if len(levels) <= MAX_CODES else MIN_ROWS_AMONG_MANY
    is_few = 1 < len(levels) <= min(MAX_CATEGORIES, n_rows / rows_each)
    return is_few and not any(level[0].isdigit() or level.lstrip("<>=+-.,( ")[:1].isdigit() for level in levels)


def are_codes(values: np.ndarray) -> bool:
    """Whether numbers may only number a few batches or sites. 0 and 1 need no expanding."""
    distinct = np.unique(values[~np.isnan(values)])
    if not 1 < len(distinct) <= len(values) / MIN_ROWS_PER_CODE or (distinct % 1).any() or list(distinct) == [0, 1]:
        return False
    return len(distinct) <= MAX_CODES or bool(distinct[0] in (0, 1) and np.ptp(distinct) < len(distinct))


def indicators(words: pd.Series, name: str, levels: Sequence[str], label: str) -> pd.DataFrame:
    """A gap is NaN in all of them. A category in another letter case is found, unless case tells two apart."""
    folded = pd.Index(levels).str.casefold()
    places = folded.get_indexer(words.str.casefold()) if folded.is_unique else pd.Index(levels).get_indexer(words)
    if (unseen := (places < 0) & (words != "").to_numpy()).any():
        raise CorrNetLabError(
            f"{label} has {words[unseen].iloc[0]!r} in the column {name!r}. The model was fitted without it, "
            f"and knows {', '.join(map(repr, levels[:8]))}{' and others' * (len(levels) > 8)}."
        )
    table = np.where(places[:, None] < 0, np.nan, places[:, None] == np.arange(len(levels)))
    return pd.DataFrame(table, words.index, [f"{name}{JOINT}{level}" for level in levels])


def levels_by_column(wanted: Iterable[str], is_column: Any) -> dict[str, list[str]]:
    """The columns that a fitted model's `wanted` ones come from, each with its categories, or with none."""
    found: dict[str, list[str]] = {}
    for name in wanted:
        ends = [place for place, letter in enumerate(name) if letter == JOINT] if JOINT in name else []
        if not ends or is_column(name) or not (end := next((n for n in ends if is_column(name[:n])), None)):
            found[name] = []
        else:
            found.setdefault(name[:end], []).append(name[end + 1 :])
    return found


def with_indicators(view: Any, wanted: Sequence[str] | None = None, label: str = "") -> Any:
    """A data frame with its categories expanded: those that a model has `wanted`, or else all. Others pass."""
    if not isinstance(view, pd.DataFrame) or not view.columns.is_unique:
        return view
    if wanted is not None:
        given = {str(name): name for name in view.columns}
        return expanded(
            view, {given[n]: of for n, of in levels_by_column(wanted, given.__contains__).items() if of}, label
        )
    found = {}
    for name in view.columns[[kind.kind not in "biufcmM" for kind in view.dtypes]]:
        levels = levels_of(as_categories(view[name]))
        if isinstance(view[name].dtype, pd.CategoricalDtype) or are_categories(levels, len(view)):
            found[name] = levels
    return expanded(view, found, label)


def expanded(frame: pd.DataFrame, levels: dict[Any, list[str]], label: str) -> pd.DataFrame:
    """With the indicators of these columns after all the others."""
    if not levels:
        return frame
    parts = [indicators(as_categories(frame[name]), str(name), own, label) for name, own in levels.items()]
    return pd.concat([frame.drop(columns=list(levels)), *parts], axis=1)
