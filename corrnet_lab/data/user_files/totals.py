"""Rows that sum up the others."""

import re
import warnings
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from corrnet_lab.data.user_files.settings import File, FileSettings
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.numerics.blocks import limited

_WORDS = "(?:grand |sub-?)?totals?|sums?|means?|averages?|avg|median|overall"
# A row with the first kind of label is hardly an item. The second may be one: ALL is a leukaemia, and SD a state.
_SUMMARY = rf"(?:{_WORDS})\s*(?:[:.]|\(.*\))?|.* total"
_MAYBE_SUMMARY = rf"(?:{_WORDS}|all|sd|std|st\.? ?dev|standard deviation|min|minimum|max|maximum|n|count)(?:\W.*)?|"
END_ROWS, MIN_SUMMED_ROWS, USUAL_ROWS = 8, 8, 1000
PROBED_COLUMNS, SUMMED_COLUMNS = 5, 1000
# A longer table was not laid out by hand, and is searched for subtotals no further.
MAX_SEARCHED_ROWS = 50_000
# A printed summary is rounded: by this share of itself, and of its column's span.
ROUNDING, SPAN_ROUNDING = 1e-3, 0.01
PROVING_ROUNDING, MIN_SUMMANDS, MAX_CHANCE_COLUMNS = 2e-4, 5, 2
# One ordinary row in ten million is so near the mean, in standard deviations, in so many columns.
MEAN_ROUNDING, MIN_MEAN_PROOFS, MEAN_COLUMNS = 0.005, 3, 10


def summary_rows(
    matrix: np.ndarray, labels: pd.Index | None, numbers: pd.Index, file: File, settings: FileSettings
) -> list[int]:
    """The rows that arithmetic shows to be totals, means or the like. `numbers` has their places in the file."""
    if settings.totals == "keep" or len(matrix) < 3:
        return []
    ends = np.unique(np.r_[0, max(0, len(matrix) - END_ROWS) : len(matrix)])
    named: set[int] = set()
    maybe: set[int] = set()
    if labels is not None:
        searched = np.arange(len(matrix)) if len(matrix) <= MAX_SEARCHED_ROWS else ends
        named, maybe = _matching(_SUMMARY, labels, searched), _matching(_MAYBE_SUMMARY, labels, ends)
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # about columns that have no value
        total, n_proofs = _total(limited(matrix.T, SUMMED_COLUMNS).T, ends, named)
        # What follows a total at the foot of a table is likely to be its mean or its spread.
        maybe |= set(range(total + 1, len(matrix))) if total is not None and total in ends[1:] else set()
        suspects = {row for row in named | {total} if row is not None and not np.isnan(matrix[row]).all()}
        proven = _summaries(matrix, sorted(suspects | maybe))
        # An item whose gaps were filled is a mean too, so without a label it proves nothing.
        if not proven and total is None and (mean := _mean(matrix)) is not None:
            suspects |= {mean, *_summaries(matrix, list(range(mean, len(matrix))))}
    if total is not None:  # in a single column, an item may equal the sum by chance
        proven = proven | {total} if n_proofs > 1 or total in named | maybe else proven - {total}
    if (doubtful := sorted(suspects - proven)) and settings.totals != "drop":
        row = doubtful[0]
        raise CorrNetLabError(
            f"{file}, row {numbers[row]}{'' if labels is None else f', {labels[row]!r},'} looks like a summary of "
            "other rows. If it is, set dataset.totals=drop; if it is an item, dataset.totals=keep."
        )
    return sorted(proven.union(doubtful))


def summary_columns(matrix: np.ndarray, names: list[str], settings: FileSettings) -> list[int]:
    """The totals at the foot of a file that has its samples in columns. Label and arithmetic must both show them."""
    last = range(len(names))[-END_ROWS:] if settings.totals != "keep" else ()
    named = [place for place in last if re.fullmatch(_WORDS, names[place], re.IGNORECASE)]
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        return sorted(_summaries(matrix.T, named))


def _matching(pattern: str, labels: pd.Index, rows: np.ndarray) -> set[int]:
    return set(compress(rows.tolist(), map(re.compile(pattern, re.IGNORECASE).fullmatch, labels[rows].tolist())))


def _total(matrix: np.ndarray, ends: np.ndarray, named: set[int]) -> tuple[int | None, int]:
    """A row that is the sum of the others, whatever its label, and in how many columns that can hardly be chance."""
    if len(matrix) <= MAX_SEARCHED_ROWS:
        probes = matrix[:, :: -(-matrix.shape[1] // PROBED_COLUMNS)]
        rows = np.unique(np.nan_to_num(np.abs(probes)).argmax(axis=0))
    else:  # the total of so many rows lies far outside them
        usual = np.nanmax(np.abs(limited(matrix[1:-END_ROWS], USUAL_ROWS)), axis=0)
        rows = ends[(np.abs(matrix[ends]) > 2 * usual).any(axis=1)]
    for row in rows.tolist():
        others = matrix[:row] if row in ends[1:] else np.r_[matrix[:row], matrix[row + 1 :]]
        if len(others) >= MIN_SUMMED_ROWS:
            low, high, values = np.fmin.reduce(others), np.fmax.reduce(others), matrix[row]
            equal = _equal(values, sums := np.nansum(others, axis=0), high - low)
            # With heavy tails or a few small counts, an item may well be near the sum of the others.
            telling = equal & ((values < low) | (values > high)) & (np.sum(np.abs(others) > 0, axis=0) >= MIN_SUMMANDS)
            n_proofs = np.sum(telling & (np.abs(values - sums) <= PROVING_ROUNDING * np.abs(sums)))
            suspect = (
                n_proofs > 1 or row in named or telling.sum() > (0 if row in ends[[0, -1]] else MAX_CHANCE_COLUMNS)
            )
            if suspect and telling.any() and _mostly(equal, values, high - low):
                return row, int(n_proofs)
    return None, 0


def _mean(matrix: np.ndarray) -> int | None:
    """A row near the end that is the mean of those above it, in a value that none of them has."""
    first = max(MIN_SUMMED_ROWS, len(matrix) - END_ROWS)
    for row in range(first, len(matrix)) if len(matrix) <= MAX_SEARCHED_ROWS else ():
        above, values = np.split(matrix[: row + 1, :MEAN_COLUMNS], [row])
        close = np.abs(values - np.nanmean(above, axis=0)) <= MEAN_ROUNDING * np.nanstd(above, axis=0)
        if (close | np.isnan(values)).all() and np.sum(close & ~(above == values).any(axis=0)) >= MIN_MEAN_PROOFS:
            return row
    return None


def _summaries(matrix: np.ndarray, candidates: list[int]) -> set[int]:
    """Those that are a statistic of the other rows, or the sum of the rows since the last one."""
    if not candidates or len(others := np.delete(matrix, candidates, axis=0)) < 2:
        return set()
    plain: tuple[Any, ...] = (np.nansum, np.nanmean, np.nanmedian, np.nanstd, np.nanmin, np.nanmax)
    statistics = [statistic(others, axis=0) for statistic in plain]
    statistics += [np.nanstd(others, axis=0, ddof=1), np.sum(~np.isnan(others), axis=0)]
    spans = statistics[5] - statistics[4]
    return {
        row
        for row, last in zip(candidates, [-1, *candidates], strict=False)
        for expected in (*statistics, *[np.nansum(matrix[last + 1 : row], axis=0)] * (row > last + 2))
        if _mostly(_equal(matrix[row], expected, spans), matrix[row], spans)
    }


def _equal(row: np.ndarray, expected: np.ndarray, spans: np.ndarray) -> np.ndarray:
    return (spans > 0) & (
        np.abs(row - expected) <= np.minimum(ROUNDING * np.abs(expected), spans) + SPAN_ROUNDING * spans
    )


def _mostly(equal: np.ndarray, row: np.ndarray, spans: np.ndarray) -> bool:
    return 2 * equal.sum() > np.sum((spans > 0) & ~np.isnan(row))
