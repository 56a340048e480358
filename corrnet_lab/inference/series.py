"""Turning a series into parts that are nearly independent."""

import numpy as np
import pandas as pd
from scipy import fft, linalg, ndimage

from corrnet_lab.inference.tables import OUTLIER
from corrnet_lab.numerics.columns import standardized

LAGS, MIN_FILTERED_ROWS = 2, 12
MAX_SEASONS, FINER_FREQUENCIES = 6, 8
MAX_SHARED_LAGS, VALUES_FOR_A_LAG = 50, 50
# A row's scale is judged on so many values around it, and no row is magnified more than about four times.
VALUES_FOR_SCALE, MIN_SCALE = 8, 0.05


def interpolated(table: np.ndarray) -> np.ndarray:
    """A column's mean would be a jump, and at the same row in every view that lacks the value."""
    return pd.DataFrame(table).interpolate(limit_direction="both").to_numpy() if np.isnan(table).any() else table


def on_additive_scales(table: np.ndarray) -> np.ndarray:
    """With the logs of columns that change in proportion to their level, as Box and Cox's likelihood tells."""
    positive = np.flatnonzero((table > 0).all(axis=0))
    logs, result = np.log(table[:, positive]), table.copy()
    better = np.diff(logs, axis=0).std(axis=0) * np.exp(logs.mean(axis=0)) < np.diff(table[:, positive], axis=0).std(0)
    result[:, positive[better]] = logs[:, better]
    return result


def frequencies(table: np.ndarray) -> np.ndarray:
    """The cosine transform of the series' surprises, without its level and its slope.

    The cosines of a stationary series or a random walk are nearly uncorrelated, whatever its memory, and so may have
    either sign. The filter evens out their sizes. Without it the few slowest would outweigh all others.
    """
    if len(table) < MIN_FILTERED_ROWS:
        return fft.dct(table, axis=0, norm="ortho")[1:]
    surprises = standardized(_whitened_together(_without_seasons(_whitened_together(standardized(innovations(table))))))
    window = -(-VALUES_FOR_SCALE // table.shape[1])
    scales = np.sqrt(ndimage.uniform_filter1d(np.square(surprises).mean(axis=1), window).clip(min=MIN_SCALE))
    return fft.dct((surprises / scales[:, None]).clip(-OUTLIER, OUTLIER), axis=0, norm="ortho")[2:]


def lagged_frequencies(condition: np.ndarray) -> np.ndarray:
    """A condition's part in any series' `frequencies`. Each has its own filter, which mixes the condition's lags."""
    if len(condition) < MIN_FILTERED_ROWS:
        return frequencies(condition)
    n_rows = len(condition) - LAGS
    lagged = np.hstack([condition[lag : lag + n_rows] for lag in range(LAGS + 1)])
    return fft.dct(_without_line(lagged - lagged[0]), axis=0, norm="ortho")[2:]


def _without_line(table: np.ndarray) -> np.ndarray:
    line = np.linalg.qr(np.vander(np.arange(len(table)), 2))[0]
    return table - line @ (line.T @ table)


def innovations(table: np.ndarray, lags: int = LAGS) -> np.ndarray:
    """What a straight line and a column's last values do not predict of it."""
    n_rows = len(table) - lags
    shifts = [_without_line(table[lag : lag + n_rows]) for lag in range(lags + 1)]
    floor = 1e-16 * np.square(table).sum(axis=0)  # below which all that is left is rounding error
    while len(shifts) > 1:
        past, *later = shifts
        size = np.square(past).sum(axis=0)
        shifts = [shift - past * (shift * past).sum(axis=0) / np.where(size > floor, size, np.inf) for shift in later]
    return shifts[0] * (np.square(shifts[0]).sum(axis=0) > floor)


def _without_seasons(table: np.ndarray) -> np.ndarray:
    """With the peaks of its spectrum cut down, since unrelated series may well follow the same calendar."""
    n_rows, n_columns = table.shape
    size, standing_out = fft.next_fast_len(FINER_FREQUENCIES * n_rows, True), 1 + (np.log(n_rows) + 2) / n_columns**0.5
    for _ in range(min(MAX_SEASONS, n_rows // MIN_FILTERED_ROWS)):
        power = np.square(np.abs(fft.rfft(table.astype(np.float32), size, axis=0))).sum(axis=1)
        around = ndimage.median_filter(power, FINER_FREQUENCIES * MIN_FILTERED_ROWS + 1, mode="mirror")
        if not (peaks := power > standing_out * around).any():
            break
        angles = np.arange(n_rows) * 2 * np.pi * (peak := np.argmax(power * peaks)) / size
        waves = linalg.orth(np.column_stack([np.cos(angles), np.sin(angles)]), 1e-6)
        table = table - waves @ (waves.T @ table) * (1 - np.sqrt(around[peak] / power[peak]))
    return table


def _whitened_together(table: np.ndarray) -> np.ndarray:
    """Without the longer memory that the columns have in common, which only many of them can show."""
    lags = np.arange(1 + min(MAX_SHARED_LAGS, len(table) // 2, table.size // VALUES_FOR_A_LAG))
    covariances = np.array([np.vdot(table[lag:], table[: len(table) - lag]) for lag in lags])
    if not covariances[0]:
        return table
    tapered = covariances * (1 - lags / len(lags)) + 1e-6 * covariances[0] * (lags == 0)
    root = linalg.cholesky_banded(np.tile(tapered[:, None], len(table)), lower=True)
    return linalg.solve_banded((len(lags) - 1, 0), root, table)
