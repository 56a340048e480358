"""Columns that come in other units than in training.

A value can be odd in two ways: far from the column's centre, or very close to 0. A column is refused if most of its
new values are odd beyond what another class of rows might be, and beyond chance given its tail and the view's width.
Zeros are the same in every unit, and imputed values are the model's own, so neither counts.
"""

from collections.abc import Iterator

import numpy as np
from scipy import special

from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.numerics.blocks import Matrix, dense
from corrnet_lab.numerics.columns import column_ranges

SAMPLE_ROWS, WIDE_SAMPLE_ROWS = 256, 48
BLOCK_ENTRIES = 2**15
# A range costs little, so it comes from enough rows to include a rare class.
RANGE_ROWS = 4096
MIN_VALUES = 8
# The chance of refusing ordinary rows whose tails are as heavy as a power law's.
LEVEL = 1e-3
# A far value is so many times further out than any in training, or outside their range and OTHER_SCALE times too large.
FAR, OTHER_SCALE = 5, 30
# A small one is OTHER_SCALE times too small, and smaller than all but this share of the training values.
SMALL_SHARE = 0.025
# About a Gaussian's. Tied values would otherwise promise that no larger one can come.
MIN_TAIL_WEIGHT = 0.3
MIN_ODD_ROWS, MIN_ODD_COLUMNS = 3, 5

# Arrays with an entry for each of the "columns" that had enough values.
type Profile = dict[str, np.ndarray]


def profile_of(matrix: Matrix, fill: np.ndarray | None) -> Profile | None:
    n_rows, n_columns = matrix.shape
    affordable = BLOCK_ENTRIES // n_columns if isinstance(matrix, np.ndarray) else SAMPLE_ROWS
    rows = _spread_rows(n_rows, min(max(affordable, WIDE_SAMPLE_ROWS), SAMPLE_ROWS))
    sample = matrix[rows]
    columns = np.flatnonzero((sample != 0).sum(axis=0) >= MIN_VALUES)
    if not len(columns):
        return None
    low, high = column_ranges([matrix[:: -(-n_rows // RANGE_ROWS)], sample])
    blocks = zip(*(_column_blocks(each, columns, fill) for each in (sample, matrix[rows - 1])), strict=True)
    with np.errstate(all="ignore"):
        parts = [
            _described(values, before, low[block_columns], high[block_columns])
            for (block_columns, values), (_, before) in blocks
        ]
    return {"columns": columns} | {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def check(matrix: Matrix, label: str, names: list[str] | None, profile: Profile, fill: np.ndarray | None) -> None:
    sample, columns, findings = matrix[_spread_rows(matrix.shape[0], SAMPLE_ROWS)], profile["columns"], []
    for block_columns, values in _column_blocks(sample, columns, fill):
        places = np.searchsorted(columns, block_columns)
        with np.errstate(all="ignore"):
            findings.append(_judged(values, {name: array[places] for name, array in profile.items()}))
    judged, odd, chances, typical = map(np.concatenate, zip(*findings, strict=True))
    plain = odd & (chances < LEVEL / len(columns))
    if odd.sum() >= MIN_ODD_COLUMNS and 2 * odd.sum() > judged.sum():  # the whole view, which one row can show
        plain = odd
    if plain.any():
        worst = np.where(plain, chances, np.inf).argmin()
        column = repr(names[columns[worst]]) if names else columns[worst]
        others = f" The same goes for {plain.sum() - 1:,} more of its columns." if plain.sum() > 1 else ""
        raise CorrNetLabError(
            f"Column {column} of {label} seems to be in other units: its typical size is {typical[worst]:.4g}, "
            f"and was {profile['size'][worst]:.4g} in training.{others} Convert it to the training units."
        )


def _described(values: np.ndarray, before: np.ndarray, low: np.ndarray, high: np.ndarray) -> Profile:
    """`values` has a line for each column, and `before` the values of the rows that precede them in the view."""
    # Zeros that are mostly there put the centre at 0.
    centre = np.where(2 * _counts(values) > values.shape[1], _quantile(np.sort(values), 0.5), 0)
    distances, sizes = np.abs(values - centre[:, None]), np.sort(np.abs(values))
    distances = np.sort(np.where(distances > 0, -distances, np.nan))
    size, reach = _quantile(sizes, 0.5), np.maximum(high - centre, centre - low)
    steps = np.abs(values - before) < -0.1 * _quantile(distances, 0.5)[:, None]
    varied = _counts(distances) >= MIN_VALUES
    return {
        "centre": centre,
        "size": size,
        "far": np.where(varied, np.clip(OTHER_SCALE * size, reach, FAR * reach), np.inf),
        "small": np.where(varied, np.minimum(size / OTHER_SCALE, _quantile(sizes, SMALL_SHARE)), 0),
        "far_tail": _tail(-distances, MIN_TAIL_WEIGHT),
        # A column whose spread is like its size can come as close to 0 as one that crosses it, whose weight is 1.
        "small_tail": _tail(1 / sizes, np.clip(2 * reach / size, MIN_TAIL_WEIGHT, 1)),
        "serial": 2 * steps.sum(axis=1) > _counts(values),
    }


def _tail(descending: np.ndarray, min_weight: np.ndarray | float) -> np.ndarray:
    """Where the top quarter begins, its weight (Hill's mean log excess), and how many values it has."""
    count = np.maximum(_counts(descending) // 4, 1)
    start = _at(descending, count)
    excess = np.log(np.fmax(descending[:, : count.max()] / start[:, None], 1)).sum(axis=1)
    return np.stack([start, np.maximum(excess / count, min_weight), count], axis=1)


def _judged(values: np.ndarray, profile: Profile) -> tuple[np.ndarray, ...]:
    """Per column: whether it has enough values, whether most are odd, the chance of that, and their typical size."""
    sizes, counts = np.sort(np.abs(values)), _counts(values)
    majority = np.maximum(counts // 2 + 1, min(values.shape[1], MIN_ODD_ROWS))
    distance = -_at(np.sort(-np.abs(values - profile["centre"][:, None])), majority - 1)
    size = _at(sizes, majority - 1)
    far, small = distance > profile["far"], size < profile["small"]
    # Repeated values are one observation. So is a slow series that happens to pass 0.
    distinct = 1 + (np.diff(sizes) > 0).sum(axis=1)
    far_chance = _chance(distance, profile["far_tail"], distinct, majority / counts)
    small_chance = _chance(1 / size, profile["small_tail"], np.where(profile["serial"], 1, distinct), majority / counts)
    chances = np.fmin(np.where(far, far_chance, 1), np.where(small, small_chance, 1))
    return counts >= majority, far | small, chances, _quantile(sizes, 0.5)


def _chance(value: np.ndarray, tail: np.ndarray, n_values: np.ndarray, share: np.ndarray) -> np.ndarray:
    """That this share of so many new values passes `value`. It is exact for a power law whose exponent is estimated."""
    start, weight, count = tail.T
    each = (1 + np.log(np.fmax(value / start, 1)) / (count * weight)) ** -count / 4
    needed = np.ceil(n_values * share - 1e-9)
    return special.betainc(needed, n_values - needed + 1, each)


def _spread_rows(n_rows: int, most: int) -> np.ndarray:
    """Steps of the golden ratio are even, and never keep time with rows that alternate between classes."""
    return np.arange(n_rows) if n_rows <= most else np.unique((np.arange(most) * 0.6180339887 % 1 * n_rows).astype(int))


def _column_blocks(sample: Matrix, columns: np.ndarray, fill: np.ndarray | None) -> Iterator[tuple[np.ndarray, ...]]:
    """Some of `columns`, and a line of values for each, with NaN for those that do not count."""
    lines = sample.T if isinstance(sample, np.ndarray) else sample.T.tocsr()
    for block_columns in np.array_split(columns, -(-len(columns) * sample.shape[0] // BLOCK_ENTRIES)):
        values = np.ascontiguousarray(dense(lines[block_columns]), np.float64)
        ignored = values == 0 if fill is None else (values == 0) | (values == fill[block_columns, None])
        yield block_columns, np.where(ignored, np.nan, values)


def _counts(values: np.ndarray) -> np.ndarray:
    return np.count_nonzero(values == values, axis=1)


def _at(lines: np.ndarray, places: np.ndarray) -> np.ndarray:
    return lines[np.arange(len(lines)), places]


def _quantile(ordered: np.ndarray, share: float) -> np.ndarray:
    return _at(ordered, (_counts(ordered) * share).astype(int))
