"""Missing values, and numbers that may stand for them."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from corrnet_lab.data.user_files.settings import File, FileSettings
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.numerics.blocks import Matrix, first_entry

_NINES = [10.0**digits - 1 for digits in range(2, 10)]
_CODES = [*_NINES, *(nines + 0.9 for nines in _NINES), *(nines + 0.99 for nines in _NINES), 777, 888, 8888, 1e20, 1e30]
SENTINELS = np.array([*_CODES, *np.negative(_CODES), -9, -32768, -32767])
# How many times the span of a column's other values lies between them and a sentinel: if it recurs, and if not.
SPANS, SPANS_IF_LONE = 2, 10
# Among more columns of counts, one will have a lone 99 by chance.
MAX_COLUMNS_FOR_LONE = 100

Describe = Callable[[int, int], str]


def with_marks_missing(matrix: Matrix, settings: FileSettings) -> Matrix:
    """With NaN for each number in `settings.missing`, however the file spells it."""
    numbers = pd.to_numeric(pd.Series(settings.marks, dtype=object), errors="coerce").dropna().to_numpy(float)
    if not len(numbers):
        return matrix
    matrix = matrix.astype(matrix.dtype if matrix.dtype.kind == "f" else np.float64)
    values = matrix if isinstance(matrix, np.ndarray) else matrix.data
    values[np.isin(values, numbers.astype(values.dtype))] = np.nan
    return matrix


def empty_rows(matrix: Matrix) -> np.ndarray:
    if not isinstance(matrix, np.ndarray):
        return np.empty(0, int)
    candidates = np.flatnonzero(np.isnan(matrix[:, 0]))
    return candidates[np.isnan(matrix[candidates]).all(axis=1)]


def check_values(
    matrix: Matrix, empty: np.ndarray, vouched: list[int], file: File, settings: FileSettings, describe: Describe
) -> None:
    """Rows in `empty` need no values, and columns in `vouched` may have any."""
    if isinstance(matrix, np.ndarray):
        low, high = matrix.min(axis=0), matrix.max(axis=0)
        if not (finite := np.isfinite([low, high]).all()):
            low, high = np.fmin.reduce(matrix), np.fmax.reduce(matrix)
        if settings.missing != []:
            _refuse_sentinels(matrix, [low, high], vouched, file, settings, describe)
        if finite:
            return
    if place := first_entry(matrix, np.isinf):
        raise CorrNetLabError(f"{file}, {describe(*place)} is infinite. Correct it or remove the row.")
    filled = np.delete(np.arange(matrix.shape[0]), empty)
    if not settings.impute and (place := first_entry(matrix[filled] if len(empty) else matrix, np.isnan)):
        raise CorrNetLabError(
            f"{file}, {describe(int(filled[place[0]]), place[1])} is a missing value. Remove the row, or set "
            "dataset.impute=mean."
        )


def _refuse_sentinels(
    matrix: np.ndarray,
    extremes: list[np.ndarray],
    vouched: list[int],
    file: File,
    settings: FileSettings,
    describe: Describe,
) -> None:
    for extreme in extremes:
        codes = SENTINELS.astype(extreme.dtype) if extreme.dtype == np.float32 else SENTINELS
        for column in np.setdiff1d(np.flatnonzero(np.isin(extreme, codes)), vouched):
            values, code = matrix[:, column].astype(float), float(extreme[column])
            if _stands_apart(code, values, matrix.shape[1]):
                marks = ",".join([*map(str, settings.marks), f"{code:.10g}"])
                raise CorrNetLabError(
                    f"{file}, {describe(int(np.argmax(values == code)), column)} lies far from the column's other "
                    f"values, and looks like a mark for a missing one. If it is, set 'dataset.missing=[{marks}]'. "
                    + (
                        "If not, name the column in dataset.keep, or set dataset.keep=all."
                        if settings.marks
                        else "If no number is such a mark, set 'dataset.missing=[]'."
                    )
                )


def _stands_apart(code: float, values: np.ndarray, n_columns: int) -> bool:
    others = values[~np.isin(values, [code, *SENTINELS[np.abs(SENTINELS) > 99]]) & np.isfinite(values)]
    if len(others) < 3 or not (span := np.ptp(others)):
        return code <= -999
    spans = max(others.min() - code, code - others.max()) / span
    if code <= -99:
        return spans > SPANS or others.min() >= 0
    if np.count_nonzero(values == code) > 1 or (others % 1).any():
        return spans > SPANS
    return spans > SPANS_IF_LONE and n_columns <= MAX_COLUMNS_FOR_LONE
