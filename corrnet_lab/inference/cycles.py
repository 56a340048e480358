"""Rows that resemble those a fixed number of places before them, as in seasons, or in a panel sorted by date."""

import numpy as np
from scipy import fft, stats

from corrnet_lab.inference.series import innovations
from corrnet_lab.inference.tables import independent_columns, row_axes, tamed

MIN_CYCLES = 3
# How often the same cycle may show by chance, if the views are so closely related that they count as one.
CHANCE = 0.005


def shared_cycle(tables: list[np.ndarray]) -> int:
    """The length of a cycle that two views have, or 1."""
    if not len(lengths := np.arange(2, len(tables[0]) // MIN_CYCLES + 1)):
        return 1
    *_, second, first = np.sort([_scores(tamed(innovations(table, 1)), lengths) for table in tables], axis=0)
    clear = second > stats.norm.isf(CHANCE / len(lengths))
    return int(lengths[np.argmax((first + second) * clear)]) if clear.any() else 1


def _scores(table: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Standard scores for the differences between each cycle's phases or, if higher, for the likeness at its lag."""
    if not table.any():
        return np.zeros(len(lengths))
    n_rows, n_columns = len(table), independent_columns(row_axes(table)[1])
    power = np.square(np.abs(fft.rfft(table, 2 * n_rows, axis=0))).sum(axis=1)
    correlations = (products := fft.irfft(power)[:n_rows]) / products[0]
    sums = np.array([correlations[length::length].sum() for length in lengths])
    between = lengths * (1 + 2 * sums)
    # Wilson and Hilferty's cube root makes a chi-square normal.
    variance = 2 / (9 * (lengths - 1) * n_columns) * (1 - lengths / n_rows)
    phases = (np.cbrt(between / (lengths - 1)) - 1 + variance) / np.sqrt(variance)
    # What the filter leaves of a smooth series, or of steps, shows at the lags on either side too.
    beside = np.maximum(np.abs(correlations[lengths - 1]), correlations[lengths + 1])
    peaks = (correlations[lengths] - beside) * n_rows / np.sqrt(n_rows - lengths)
    return np.maximum(phases, peaks * np.sqrt(n_columns))
