"""Raw counts as logarithms of their share of the row."""

from typing import TypedDict

import numpy as np
from scipy import sparse

from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.numerics.blocks import Matrix, dense, first_entry, limited, map_rows
from corrnet_lab.numerics.columns import column_moments, filled, known_means, standardized

# Whole numbers that stay below this are rather marks on a scale.
LEAST_TOP_COUNT = 10
LEAST_SKEW, GLIMPSE = 0.5, 500


class Scaling(TypedDict):
    """Rows are scaled to the `total`, and the `kept` columns go on. `means` has every column's scaled mean."""

    total: float
    kept: np.ndarray
    means: np.ndarray


def look_like_counts(matrix: Matrix) -> bool:
    if first_entry(matrix, lambda values: (values < 0) | (values > np.floor(values))):
        return False
    return matrix.shape[1] > 1 and bool(first_entry(matrix, lambda values: values > LEAST_TOP_COUNT))


def are_skewed(matrix: Matrix) -> bool:
    """Whether the typical column has a long upper tail, as counts do whose rows were counted to different depths."""
    rows, columns = (limited(np.arange(count), GLIMPSE) for count in matrix.shape)
    table = dense(matrix[rows][:, columns]).astype(np.float64)
    scores = standardized(filled(table, known_means(table)))
    return bool(scores.any() and np.median(np.mean(scores**3, axis=0)[scores.any(axis=0)]) > LEAST_SKEW)


def scaling_of(matrix: Matrix, max_columns: int, label: str) -> Scaling:
    """The total is the median row's, and the columns are those whose logarithms vary most."""
    totals = row_totals(matrix, label)
    total = float(np.median(totals[totals > 0])) if totals.any() else 1.0
    logs = _scaled(matrix, totals, total)
    means = known_means(logs)
    logs = logs.log1p() if sparse.issparse(logs) else np.log1p(logs, out=logs)  # type: ignore[union-attr]
    spreads = column_moments([filled(logs, known_means(logs))])[1]
    return {"total": total, "kept": np.sort(np.argsort(-spreads, kind="stable")[:max_columns]), "means": means}


def logged(matrix: Matrix, scaling: Scaling, label: str) -> Matrix:
    """A sparse matrix stays sparse, and a gap stays one."""
    scaled = _scaled(matrix[:, scaling["kept"]], row_totals(matrix, label), scaling["total"])
    return np.log1p(scaled) if isinstance(scaled, np.ndarray) else scaled.log1p()


def as_counts(logs: np.ndarray, scaling: Scaling) -> np.ndarray:
    """Those of a row with the median total. A column that was not kept has its mean."""

    def block(rows: np.ndarray) -> np.ndarray:
        counts = np.tile(scaling["means"], (len(rows), 1))
        counts[:, scaling["kept"]] = np.expm1(rows.clip(0, np.log1p(scaling["total"])))
        return counts

    return map_rows(block, logs, width=len(scaling["means"]))


def row_totals(matrix: Matrix, label: str) -> np.ndarray:
    if place := first_entry(matrix, lambda values: values < 0):
        raise CorrNetLabError(f"{label} is taken for counts, and has {matrix[place]:g} in row {place[0] + 1}.")
    return np.asarray(filled(matrix, np.zeros(matrix.shape[1])).sum(axis=1, dtype=np.float64))


def _scaled(matrix: Matrix, totals: np.ndarray, total: float) -> Matrix:
    gains = total / np.where(totals > 0, totals, total)
    return matrix * gains[:, None] if isinstance(matrix, np.ndarray) else sparse.diags_array(gains).tocsr() @ matrix
