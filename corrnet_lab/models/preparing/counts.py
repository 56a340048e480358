"""Raw counts as logarithms of their share of the row."""

from typing import TypedDict

import numpy as np
from scipy import sparse

from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.numerics.blocks import Matrix, dense, first_entry, limited, map_rows
from corrnet_lab.numerics.columns import column_moments, filled, known_means, standardized

# Whole numbers that stay below this are rather marks on a scale.
LEAST_TOP_COUNT = 10
LEAST_COLUMNS, LEAST_SKEW, GLIMPSE = 20, 0.5, 2000


class Scaling(TypedDict):
    """Rows are scaled to the `total`, and the `kept` columns go on. `means` has every column's scaled mean."""

    total: float
    kept: np.ndarray
    means: np.ndarray
    were_whole: bool


def look_like_counts(matrix: Matrix) -> bool:
    if not are_whole(matrix) or first_entry(matrix, lambda values: values < 0):
        return False
    return matrix.shape[1] > 1 and bool(first_entry(matrix, lambda values: values > LEAST_TOP_COUNT))


def are_plainly_counts(matrix: Matrix) -> bool:
    """Whether whole numbers have many columns with a long upper tail. A few are rather ages, doses and the like."""
    rows, columns = (limited(np.arange(count), GLIMPSE) for count in matrix.shape)
    table = dense(matrix[rows][:, columns]).astype(np.float64)
    table = filled(table, known_means(table))
    scores = standardized(table)[:, table.max(axis=0) > 1]  # a rare category is skewed too
    return bool(scores.shape[1] >= LEAST_COLUMNS and np.median(np.mean(scores**3, axis=0)) > LEAST_SKEW)


def are_whole(matrix: Matrix) -> bool:
    return not first_entry(matrix, lambda values: values > np.floor(values))


def scaling_of(matrix: Matrix, max_columns: int, label: str) -> Scaling:
    """The total is the median row's, and the columns are those whose logarithms vary most."""
    totals = row_totals(matrix, label)
    total = float(np.median(totals[totals > 0])) if totals.any() else 1.0
    logs = _scaled(matrix, totals, total)
    means = known_means(logs)
    logs = logs.log1p() if sparse.issparse(logs) else np.log1p(logs, out=logs)  # type: ignore[union-attr]
    spreads = column_moments([filled(logs, known_means(logs))])[1]
    kept = np.sort(np.argsort(-spreads, kind="stable")[:max_columns])
    return {"total": total, "kept": kept, "means": means, "were_whole": are_whole(matrix)}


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
