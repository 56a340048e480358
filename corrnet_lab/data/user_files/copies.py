"""A column that stands in two views, and would correlate with itself."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from corrnet_lab.data.user_files.names import match_key
from corrnet_lab.data.user_files.settings import ALL, File, FileSettings
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.numerics.blocks import limited

COMPARED_ROWS, N_PROBES, PROBED_ROWS = 500, 3, 16
# Columns of few different values are alike on a probe by chance. Only so many of those are compared.
MAX_LOOKALIKES = 3
# A copy agrees in this share of the rows that do not have the commonest value, and there must be enough of those.
AGREEING_SHARE, MIN_TELLING_ROWS = 0.9, 8
ROUNDED_COPY, STEP_NOISE = 0.999, 0.2
# How often two views of unrelated columns may be refused.
CHANCE = 1e-4


def refuse_copied_columns(views: list[Any], files: list[File], settings: FileSettings) -> None:
    """A copy may have another name, other units or a few changed cells. `views` have paired rows."""
    if settings.keep == ALL:
        return
    kept, rows = set(map(match_key, settings.keep)), limited(np.arange(views[0].shape[0]), COMPARED_ROWS)
    tables = [
        (
            file,
            np.asarray(np.asarray(view)[rows], float),
            list(view.columns) if isinstance(view, pd.DataFrame) else None,
        )
        for view, file in zip(views, files, strict=True)
        if isinstance(view, pd.DataFrame | np.ndarray)
    ]
    for (file, ours, our_names), (other_file, theirs, their_names) in combinations(tables, 2):
        namesakes = _namesakes(our_names or [], their_names or [])
        for left, right in [*_close_namesakes(ours, theirs, namesakes), *_lookalikes(ours, theirs)]:
            first, second = (
                names[column] if names else f"number {column + 1}"
                for names, column in ((our_names, left), (their_names, right))
            )
            same_name = bool(our_names and their_names) and match_key(first) == match_key(second)
            if kept & {match_key(first), match_key(second)} or not _is_copy(ours[:, left], theirs[:, right], same_name):
                continue
            if same_name or _log_orders(ours[:, left]) > math.log(ours.shape[1] * theirs.shape[1] / CHANCE):
                raise CorrNetLabError(
                    f"The column {first!r} of {file} and {second!r} of {other_file} are the same measurement, which "
                    "would correlate with itself. Add one to dataset.drop, as FILE:COLUMN. If it is intended, name it "
                    "in dataset.keep, or set dataset.keep=all."
                )


def _namesakes(ours: list[str], theirs: list[str]) -> np.ndarray:
    places = {match_key(name): place for place, name in enumerate(theirs)}
    pairs = [(place, places[key]) for place, name in enumerate(ours) if (key := match_key(name)) in places]
    return np.array(pairs, int).reshape(-1, 2)


def _close_namesakes(ours: np.ndarray, theirs: np.ndarray, pairs: np.ndarray) -> list[list[int]]:
    """Those that rise and fall together from row to row, which is quickly seen for thousands of columns."""
    first, second = pairs.T
    left, right = np.sign(np.diff(ours[:, first], axis=0)), np.sign(np.diff(theirs[:, second], axis=0))
    return pairs[np.nansum(left * right, axis=0) > 0.6 * np.nansum(np.abs(left * right), axis=0)].tolist()


def _lookalikes(ours: np.ndarray, theirs: np.ndarray) -> Iterator[tuple[int, int]]:
    """Pairs of columns that are the same but for their units, on one of a few small sets of rows."""
    order = np.random.default_rng(0).permutation(len(ours))
    for rows in np.array_split(order[: N_PROBES * PROBED_ROWS], N_PROBES):
        seen = defaultdict(list)
        for column, shape in _shapes(ours[rows]):
            seen[shape].append(column)
        for column, shape in _shapes(theirs[rows]):
            if len(seen[shape]) <= MAX_LOOKALIKES:
                yield from ((other, column) for other in seen[shape])


def _shapes(rows: np.ndarray) -> Iterator[tuple[int, bytes]]:
    low, high = np.fmin.reduce(rows), np.fmax.reduce(rows)
    varying = np.flatnonzero(high > low)
    scaled = np.nan_to_num(1000 * (rows[:, varying] - low[varying]) / (high - low)[varying], nan=-1)
    return zip(varying.tolist(), map(np.ndarray.tobytes, scaled.T.round().astype(np.int16)), strict=True)


def _log_orders(values: np.ndarray) -> float:
    """Of how many ways there are to arrange them. A few rows of 0 and 1 have so few that two columns may agree."""
    counts = np.unique(values[~np.isnan(values)], return_counts=True)[1]
    return math.lgamma(counts.sum() + 1) - sum(math.lgamma(count + 1) for count in counts)


def _is_copy(ours: np.ndarray, theirs: np.ndarray, namesakes: bool) -> bool:
    known = ~np.isnan(ours + theirs)
    if len(ours := ours[known]) < MIN_TELLING_ROWS or not (np.ptp(ours) and np.ptp(theirs := theirs[known])):
        return False
    values, counts = np.unique(ours, return_counts=True)
    usual = ours == values[counts.argmax()]
    telling = ~usual | (theirs != np.median(theirs[usual]))
    if telling.sum() < MIN_TELLING_ROWS:
        return False
    if np.mean(ours[telling] == theirs[telling]) >= AGREEING_SHARE:
        return True
    if (correlation := np.corrcoef(ours, theirs)[0, 1]) > 1 - 1e-7:
        return True
    # Two series that only grow correlate as highly as a rounded copy does, but their steps do not.
    steps = np.diff([ours / ours.std(), theirs / theirs.std()])
    return bool(namesakes and correlation > ROUNDED_COPY and np.var(steps[0] - steps[1]) < STEP_NOISE * steps[0].var())
