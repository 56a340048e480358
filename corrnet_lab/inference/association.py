"""One test of whether the views are related at all. It needs no model."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from corrnet_lab import checks
from corrnet_lab.checks import AUTO
from corrnet_lab.data.user_files.paired import PairedViews
from corrnet_lab.inference.design import Design, design_of
from corrnet_lab.inference.series import interpolated, on_additive_scales
from corrnet_lab.inference.shuffling import (
    N_PERMUTATIONS,
    Block,
    blocks_of,
    condition_blocks,
    p_values,
    rearranged,
    rearrangements,
    stacked,
)
from corrnet_lab.inference.study import Study, study_of
from corrnet_lab.inference.tables import (
    MAX_SPARSE_COLUMNS,
    mostly_filled,
    principal_scores,
    row_axes,
    strided,
    table_of,
    tamed,
    without_gaps,
)
from corrnet_lab.numerics.blocks import Matrix, row_blocks
from corrnet_lab.numerics.columns import standardized

# As shares of the mean eigenvalue. The first is close to plain CCA, and the last to the RV coefficient.
RIDGES = (0.03, 0.3, 3.0, 300.0)
# The products of one permutation. Rows, and then principal axes, are left out to keep to it.
BUDGET, FEWEST_ROWS, MOST_ROWS = 40_000_000, 2500, 10_000
KERNEL_AXES, KERNEL_FEATURES, KERNEL_FREQUENCY, KERNEL_RIDGES = 10, 64, 0.7, (1.0, 30.0)
MIN_COLUMNS_FOR_LENGTH, MEDIAN_STEPS = 20, 5
MIN_MIXED_COLUMNS = 10


@dataclass(frozen=True)
class Association:
    """`p_value` is for the hypothesis that the views are unrelated. `notes` say how the `n_rows` rows were treated."""

    p_value: float
    n_rows: int
    notes: list[str]


def association_test(
    views: Any,
    groups: Any = None,
    *,
    labels: Any = None,
    time: Any = None,
    serial: bool | str = AUTO,
    condition: Any = None,
    n_permutations: int = N_PERMUTATIONS,
    seed: int = 0,
) -> Association:
    """A permutation test of whether two or more paired `views` are related. It is exact for exchangeable rows.

    The statistic is the sum of the squared canonical correlations under a ridge. Several ridges and a Gaussian kernel
    are tried, and the p-value allows for taking the best. NaN is a missing value.

    Args:
        groups: For each row, the subject or batch whose other rows it may resemble.
        labels: For each row, its class. It only tells rows that are sorted by class from a series.
        time: For each row, its place in a series.
        serial: Whether the rows are a series in the given order. "auto" looks at the data.
        condition: Confounds, as numbers or categories, whose linear effect is removed from the views.
    """
    checks.integer(1).require("n_permutations", n_permutations)
    checks.integer(0).require("seed", seed)
    n_compared = None
    if isinstance(views, PairedViews) and views.settings.condition:
        n_compared, condition = -1, views[-1] if condition is None else condition
    study = study_of(views, groups, labels, time, serial, n_compared, condition)
    return association_of(study, design_of(study), n_permutations, seed)


def association_of(study: Study, design: Design, n_permutations: int = N_PERMUTATIONS, seed: int = 0) -> Association:
    random, widths = np.random.default_rng(seed), sorted(matrix.shape[1] for matrix in study.matrices)
    most_rows = int(np.clip(BUDGET // (widths[-1] * widths[-2]), FEWEST_ROWS, MOST_ROWS))
    design = design.part(strided(design.given(study.condition), most_rows))
    if design.series:
        design = design.part(_recorded([matrix[design.rows] for matrix in study.matrices]))
    tables, condition = _tables(study, design)
    linear = [_prepared(table, design, condition, random) for table in tables]
    draws = [rearrangements(linear[0], n_permutations, random) for _ in tables[1:]]
    statistics = [_statistics(list(map(stacked, linear)), RIDGES, draws)]
    # A curved function of a trend, a filled gap or the condition would stay in the kernel's features.
    if not design.in_order and design.strata is None and condition is None:
        curved = [stacked(blocks_of(_kernel_features(table, random), design)) for table in tables]
        statistics.append(_statistics(curved, KERNEL_RIDGES, draws))
    p_value = float(p_values(np.hstack(statistics).max(axis=1), tolerance=1e-3))
    return Association(p_value, len(design.rows), design.notes)


def _recorded(matrices: list[Matrix]) -> np.ndarray:
    """The rows of a series that have values. Where those are all zero, nothing was recorded."""
    rows = mostly_filled(matrices)
    zero = np.all([(matrix != 0).sum(axis=1) == 0 for matrix in matrices], axis=0)[rows]
    return rows[~zero] if zero.mean() < 0.5 and all(map(_is_seldom_zero, matrices)) else rows


def _is_seldom_zero(matrix: Matrix) -> bool:
    """Apart from rows of zeros. In small counts, such rows are measurements."""
    counts = (matrix != 0).sum(axis=1)
    return bool(np.mean(counts[counts > 0] == matrix.shape[1]) > 0.9) if counts.any() else False


def _tables(study: Study, design: Design) -> tuple[list[np.ndarray], list[Block] | None]:
    tables = [table_of(matrix, design.rows) for matrix in study.matrices]
    tables = list(map(interpolated, tables)) if design.series else tables
    if study.condition is None:
        tables = list(map(on_additive_scales, tables)) if design.series else tables
        return [standardized(without_gaps(table)) if design.in_order else tamed(table) for table in tables], None
    given = standardized(table_of(study.condition, design.rows, MAX_SPARSE_COLUMNS))
    basis = row_axes(given, len(given) // 2)[0]
    left = [table - basis @ (basis.T @ table) for table in map(standardized, map(without_gaps, tables))]
    return [standardized(residual * (residual.std(axis=0) > 1e-7)) for residual in left], condition_blocks(
        given, design
    )


def _prepared(
    table: np.ndarray, design: Design, condition: list[Block] | None, random: np.random.Generator
) -> list[Block]:
    blocks = blocks_of(table, design, condition)
    most = max(MIN_MIXED_COLUMNS, len(table) // 4)
    if design.in_order and table.shape[1] > most:
        # So many columns would show the slight dependence that a series' frequencies keep, as a link.
        mixing = random.standard_normal((table.shape[1], most))
        return [Block(block.rows @ mixing, block.exchanged) for block in blocks]
    return list(map(_of_one_length, blocks)) if table.shape[1] >= MIN_COLUMNS_FOR_LENGTH else blocks


def _of_one_length(block: Block) -> Block:
    """Directions from the spatial median, since rows that are merely long in all views are no shared structure."""
    if not block.exchanged or not block.rows.any():
        return block
    rows = block.rows
    for _ in range(MEDIAN_STEPS):
        lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
        weights = lengths.mean() / np.maximum(lengths, 0.1 * lengths.mean())
        rows = rows - weights @ rows / weights.sum()
    return Block(rows * weights[:, None], True)


def _kernel_features(table: np.ndarray, random: np.random.Generator) -> np.ndarray:
    scores = principal_scores(table, KERNEL_AXES)
    scores *= np.sqrt(len(scores) / max(np.square(scores).sum(), 1e-9))
    angles = scores @ random.normal(0, KERNEL_FREQUENCY, (scores.shape[1], KERNEL_FEATURES // 2))
    return np.hstack([np.cos(angles), np.sin(angles)])


def _statistics(
    tables: list[np.ndarray], ridges: tuple[float, ...], draws: list[tuple[np.ndarray, np.ndarray]]
) -> np.ndarray:
    """For each rearrangement and ridge, trace(P Q) summed over the pairs of views, as a standard score.

    P is U diag(e / (e + ridge)) U' for a view's principal axes U, without its diagonal.
    """
    n_rows, n_draws = len(tables[0]), len(draws[0][0])
    widths = sorted(min(table.shape) for table in tables)
    most = max(int((BUDGET / max(n_rows, 1)) ** 0.5), BUDGET // max(1, n_rows * widths[-2]))
    spectra = [row_axes(table, most) for table in tables]
    shrunk = [e[:, None] / (e[:, None] + np.multiply(ridges, e.sum() / max(1, len(e)))) for _, e in spectra]
    axes = [np.ascontiguousarray(vectors, np.float32) for vectors, _ in spectra]
    shrunk = [(spectrum / spectrum.max(axis=0, initial=1e-30)).astype(np.float32) for spectrum in shrunk]
    diagonals = [np.square(vectors) @ weights for vectors, weights in zip(axes, shrunk, strict=True)]
    totals = np.zeros((n_draws, len(ridges)))
    for part in row_blocks(n_draws, 4 * max(vectors.size for vectors in axes)):
        moved, lengths = [axes[0]], [diagonals[0]]
        for view, (places, signs) in enumerate(draws, 1):
            moved.append(rearranged(axes[view], places[part], signs[part]))
            lengths.append(diagonals[view].take(places[part], axis=0))
        for one, other in combinations(range(len(tables)), 2):
            products = moved[one].swapaxes(-1, -2) @ moved[other]
            squares = np.square(products, out=products)
            totals[part] += np.einsum("bir,ir->br", squares @ shrunk[other], shrunk[one], dtype=np.float64)
            totals[part] -= np.einsum("...ir,...ir->...r", lengths[one], lengths[other], dtype=np.float64)
    # A statistic that varies only by rounding must tie.
    rounding = 1e-6 * min(vectors.shape[1] for vectors in axes) + 1e-12
    spreads = totals.std(axis=0)
    return (totals - totals.mean(axis=0)) / np.where(spreads > rounding, spreads, np.inf)
