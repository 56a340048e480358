"""Columns that are constant but for rounding, such as sums of shares. Scaling would make a signal of them."""

import tempfile
from collections.abc import Sequence

import numpy as np

from corrnet_lab.numerics.blocks import Matrix, dense, is_mapped, row_blocks
from corrnet_lab.numerics.columns import ROUNDING, column_moments, column_ranges

# By type, the standard deviation that is rounding error, as a share of the mean. For float32 it is five times the
# precision, which covers a sum of a thousand terms. The short types are summed in float32, and have no digits to spare.
ROUNDING_ERRORS = {"float64": ROUNDING, "float32": 5 * 2.0**-23, "float16": 2.0**-10, "bfloat16": 2.0**-7}
# A wider range than so many deviations is a rare real value, however small the deviation.
RANGE_IN_DEVIATIONS = 10
SCREENED_ROWS = 16


def without_rounding(parts: Sequence[Matrix], errors: np.ndarray | float) -> Sequence[Matrix]:
    """The rows of one view, with each such column exactly constant. They are copied only if there is one.

    `errors` are the columns' `ROUNDING_ERRORS`.
    """
    some = dense(parts[0][:: -(-parts[0].shape[0] // SCREENED_ROWS)])
    if not _is_narrow(*column_ranges([some]), errors).any():
        return parts
    low, high = column_ranges(parts)
    if not (suspects := _is_narrow(low, high, errors) & (low < high)).any():
        return parts
    mean, std = column_moments(parts)
    columns = np.flatnonzero(suspects & (std <= errors * np.abs(mean)))
    values = np.array([_roundest(low[column], high[column]) for column in columns])
    for part in parts:  # all must hold the very same number
        values = values.astype(part.dtype)
    return [_with_constants(part, columns, values) for part in parts] if len(columns) else parts


def _is_narrow(low: np.ndarray, high: np.ndarray, errors: np.ndarray | float) -> np.ndarray:
    return high / 2 - low / 2 < RANGE_IN_DEVIATIONS / 2 * errors * np.abs(high)  # halves cannot overflow


def _roundest(low: float, high: float) -> float:
    """Shares then sum to 1, and not to 1.0000001, which would put their view outside [0, 1]."""
    rounded = (float(f"{(low + high) / 2:.{digits}e}") for digits in range(17))
    return next(value for value in rounded if low <= value <= high)


def _with_constants(matrix: Matrix, columns: np.ndarray, values: np.ndarray) -> Matrix:
    if not isinstance(matrix, np.ndarray):
        matrix = matrix.copy()
        stored = np.isin(matrix.indices, columns)
        matrix.data[stored] = values[np.searchsorted(columns, matrix.indices[stored])]
        return matrix
    if not is_mapped(matrix):
        matrix = matrix.copy()
        matrix[:, columns] = values
        return matrix
    with tempfile.TemporaryFile() as file:  # the mapping keeps its content
        for rows in row_blocks(*matrix.shape):
            file.write(_with_constants(np.array(matrix[rows]), columns, values).data)
        file.flush()
        return np.asarray(np.memmap(file, matrix.dtype, "r", shape=matrix.shape))
