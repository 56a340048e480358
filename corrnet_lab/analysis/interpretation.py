"""What a paper says of a fit: each column's part in each component, and how far to trust it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from corrnet_lab import checks
from corrnet_lab.analysis.bootstrap import Stability, affordable, scored_rows, stability_of
from corrnet_lab.analysis.components import codes_of
from corrnet_lab.analysis.cross_validation import Basis, CrossValidation
from corrnet_lab.checks import AUTO
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.inference.classes import class_shares
from corrnet_lab.inference.stages import LEVEL, in_turn
from corrnet_lab.models.rotation import rotate
from corrnet_lab.numerics.blocks import Matrix
from corrnet_lab.numerics.columns import column_correlations, column_moments, standardized

RESAMPLED_COMPONENTS = 10
# The tables have no more components than keep them to so many loadings, and a resample to so many.
MAX_LOADINGS, MAX_RESAMPLED_LOADINGS = 2_000_000, 500_000
STABLE = 0.8
VALID_RESAMPLES = checks.either(checks.integer(10, maximum=10_000), checks.one_of(0, AUTO))


@dataclass(frozen=True, repr=False)
class Interpretation:
    """docs/findings.md describes the tables' columns.

    Attributes:
        components: A row for each component.
        loadings: For each view, a row for each of its columns.
        n_resamples: The refits behind the intervals and frequencies. Without any, the tables lack those.
    """

    components: pd.DataFrame
    loadings: list[pd.DataFrame]
    n_resamples: int


def interpret(result: CrossValidation, n_resamples: int | str = AUTO) -> Interpretation:
    """The weights, loadings and stability of the components that `cross_validate` found.

    `n_resamples` is the number of bootstrap fits. "auto" is from 20 to 100, or 0 where each would take long.
    """
    if not isinstance(result, CrossValidation):
        raise CorrNetLabError(f"interpret needs the result of cross_validate; got {result!r:.40}.")
    VALID_RESAMPLES.require("n_resamples", n_resamples)
    basis, fitted = result.basis, result.basis.fitted
    views = basis.sample.rows(rows := scored_rows(basis.sample))
    matrices, n_columns = fitted.checked(views)[: fitted.n_encoded], sum(fitted.n_features_per_view_)
    most = min(len(result.correlations) or MAX_LOADINGS, max(2, MAX_LOADINGS // n_columns))
    codes = [table[:, :most] for table in codes_of(fitted, views)]
    count = affordable(fitted, basis.sample) if n_resamples == AUTO else int(n_resamples)
    leading = [table[:, : min(RESAMPLED_COMPONENTS, max(2, MAX_RESAMPLED_LOADINGS // n_columns))] for table in codes]
    stability = stability_of(basis.unfitted, basis.sample, matrices, leading, count) if count else None
    return Interpretation(
        _components(result, rows, matrices, codes, stability),
        [_loadings(basis, view, *each, stability) for view, each in enumerate(zip(matrices, codes, strict=True))],
        stability.n_resamples if stability else 0,
    )


def _components(
    result: CrossValidation,
    rows: np.ndarray,
    matrices: list[Matrix],
    codes: list[np.ndarray],
    stability: Stability | None,
) -> pd.DataFrame:
    basis, columns = result.basis, dict[str, Any]()
    if len(result.correlations):
        columns = {"held_out_correlation": result.correlations, "p_value": result.p_values}
        columns["training_correlation"] = result.training_correlations
    for number, (matrix, table) in enumerate(zip(matrices, codes, strict=True), 1):
        added = np.square(column_correlations(matrix, in_turn(standardized(table))))
        columns[f"variance_explained_{number}"] = added.sum(axis=0) / np.count_nonzero(column_moments([matrix])[1])
    if stability:
        columns["stability"] = stability.agreement
    if basis.classes is not None:
        together = np.mean(list(map(standardized, codes)), axis=0)
        columns |= class_shares(together, basis.classes[rows], basis.design.part(rows), basis.condition)
    table = pd.DataFrame({name: pd.Series(values) for name, values in columns.items()}).iloc[: codes[0].shape[1]]
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="component")).assign(verdict=_verdicts)


def _verdicts(table: pd.DataFrame) -> np.ndarray:
    p_values, stability = (table.get(name, pd.Series(np.nan, table.index)) for name in ("p_value", "stability"))
    cases = {"not significant": p_values > LEVEL, "unstable": stability < STABLE, "stable": stability >= STABLE}
    return np.select(list(cases.values()), list(cases), "not resampled")


def _loadings(basis: Basis, view: int, matrix: Matrix, codes: np.ndarray, stability: Stability | None) -> pd.DataFrame:
    tables = {"loading": column_correlations(matrix, codes)}
    if (weights := basis.fitted.column_weights(view)) is not None:
        weights = rotate(basis.fitted, weights, view, centre=False)[:, : codes.shape[1]]
        tables["weight"] = weights * column_moments([matrix])[1][:, None]
    if stability:
        tables |= {"low": stability.low[view], "high": stability.high[view], "frequency": stability.frequency[view]}
    columns = {
        f"{name}_{number + 1}": table[:, number]
        for number in range(codes.shape[1])
        for name, table in tables.items()
        if number < table.shape[1]
    }
    names = basis.fitted.feature_names_per_view_[view] or [f"column {n}" for n in range(1, matrix.shape[1] + 1)]
    return pd.DataFrame(columns, pd.Index(names, name="variable"))
