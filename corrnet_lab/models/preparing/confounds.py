"""Removing the linear effect of confounds from a view."""

from collections.abc import Collection, Sequence
from typing import Any, TypedDict

import numpy as np
import pandas as pd

from corrnet_lab.data.categories import JOINT, are_codes, as_categories, expanded, levels_by_column, levels_of
from corrnet_lab.data.user_files.names import places_of
from corrnet_lab.data.user_files.paired import PairedViews
from corrnet_lab.data.user_files.settings import ALL
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.names import column_names
from corrnet_lab.models.views import as_numbers
from corrnet_lab.numerics import memory
from corrnet_lab.numerics.blocks import Matrix, dense
from corrnet_lab.numerics.canonical import RANK_TOLERANCE
from corrnet_lab.numerics.columns import column_moments, filled, known_means

# A regression on more of the rows' worth of columns would leave little but its own noise.
MAX_SHARE_OF_ROWS = 2 / 3
# A column with less of its spread left is determined by the condition, and the rest is rounding.
LEAST_LEFT = 1e-7


class Effect(TypedDict):
    """Of the standardised condition on each column. One that is `determined` by it becomes its mean."""

    slopes: np.ndarray
    means: np.ndarray
    determined: np.ndarray


def as_table(condition: Any) -> Any:
    """Any table, a single column, or a list with a value for each row. Numbers that have no names stay as they are."""
    if np.ndim(condition) == 1:
        return pd.Series(condition).to_frame(getattr(condition, "name", None) or "condition").infer_objects()
    is_text = isinstance(condition, list | np.ndarray) and np.asarray(condition).dtype.kind in "OUS"
    return pd.DataFrame(condition).rename(columns=lambda n: f"column {n + 1}").infer_objects() if is_text else condition


def measured_in(views: Any, condition: Any) -> list[str] | bool:
    """The condition's columns that views from `read_views` were told to keep as measurements, or True for all."""
    keep = views.settings.keep if isinstance(views, PairedViews) else []
    names = dict(enumerate(column_names(as_table(condition)) or []))
    return keep == ALL or [names[place] for places in places_of(keep, names) for place in places]


def confounds_of(condition: Any, measured: Collection[str] | bool = ()) -> pd.DataFrame:
    """With indicators for all text, and for whole numbers that look like codes of batches and are not `measured`."""
    frame = named_frame(condition)
    levels = {}
    for name, column in frame.items():
        is_number = column.dtype.kind in "biuf"
        if not is_number or (measured is not True and name not in (measured or ()) and _are_codes(column)):
            levels[name] = levels_of(as_categories(column))
    table = expanded(frame, levels, "condition").astype(np.float64)
    # A file may have further categories, in rows that are not paired.
    return table.loc[:, [JOINT not in name or bool(column.any()) for name, column in table.items()]]


def in_known_categories(condition: Any, names: Sequence[str]) -> np.ndarray:
    """Whether each row has only categories that `confounds_of` found, which gave these `names`."""
    frame = named_frame(condition)
    found = levels_by_column(names, frame.columns.__contains__)
    known = [as_categories(frame[name]).isin([*levels, ""]) for name, levels in found.items() if levels]
    return np.all([*known, (frame.drop(columns=list(found)).fillna(0) == 0).all(axis=1)], axis=0)


def _are_codes(column: pd.Series) -> bool:
    return are_codes(column.to_numpy(np.float64, na_value=np.nan))


def named_frame(condition: Any) -> pd.DataFrame:
    table = as_table(condition)
    frame = table if isinstance(table, pd.DataFrame) else pd.DataFrame(dense(as_numbers(table, "condition")))
    names = column_names(table) or [f"column {number}" for number in range(1, frame.shape[1] + 1)]
    if len(set(names)) < len(names):
        raise CorrNetLabError("The condition has two columns of one name. Rename one.")
    dates = {
        name: column.rank() * 0 + column.astype("int64") for name, column in frame.items() if column.dtype.kind in "mM"
    }
    return frame.assign(**dates).set_axis(names, axis=1)


def check_rank(given: np.ndarray) -> None:
    if (rank := np.linalg.matrix_rank(given)) > MAX_SHARE_OF_ROWS * len(given):
        raise CorrNetLabError(
            f"The condition has {rank:,} independent columns or categories, and would explain most of {len(given):,} "
            "training rows by chance. Give it fewer."
        )


def effect_of(given: np.ndarray, matrix: Matrix) -> Effect:
    """`given` is centred. A column with gaps is fitted on its known rows, since filled ones would weaken the effect."""
    rows, design = _as_dense(matrix), np.column_stack([np.ones(len(given)), given])
    gaps = np.isnan(rows)
    means, spreads = column_moments([filled(rows, known_means(rows))])
    deviations = np.where(gaps, 0, rows - means)
    fit = np.linalg.pinv(design, rtol=RANK_TOLERANCE) @ deviations
    for column in np.flatnonzero(gaps.any(axis=0)):
        known = ~gaps[:, column]
        fit[:, column] = np.linalg.lstsq(design[known], deviations[known, column], RANK_TOLERANCE)[0]
    left = np.where(gaps, 0, deviations - design @ fit)
    return {"slopes": fit[1:], "means": means + fit[0], "determined": left.std(axis=0) <= LEAST_LEFT * spreads}


def removed(given: np.ndarray, matrix: Matrix, effect: Effect) -> np.ndarray:
    """In the view's own units. A gap stays one."""
    left = _as_dense(matrix) - given @ effect["slopes"]
    left[:, effect["determined"]] = effect["means"][effect["determined"]]
    return left


def _as_dense(matrix: Matrix) -> np.ndarray:
    job = f"Removing the condition from {matrix.shape[0]:,} x {matrix.shape[1]:,}"
    memory.require(32 * matrix.shape[0] * matrix.shape[1], job, "It makes a sparse view dense, so use fewer columns.")
    return np.asarray(dense(matrix), np.float64)
