"""A test of each component, on rows that its fit has not seen."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy import stats

from corrnet_lab.inference.design import Design
from corrnet_lab.inference.shuffling import (
    N_PERMUTATIONS,
    blocks_of,
    condition_blocks,
    p_values,
    rearranged,
    rearrangements,
    stacked,
)
from corrnet_lab.inference.tables import table_of, tamed
from corrnet_lab.numerics.blocks import Matrix, row_blocks

LEVEL = 0.01


def stage_p_values(components: list[np.ndarray], design: Design, condition: Matrix | None, seed: int) -> np.ndarray:
    """For each component, a one-sided permutation test of its correlation on these held-out rows.

    Within each view, a component counts only with what the earlier ones leave of it.
    """
    if len(places := design.given(condition)) < 2:
        return np.ones(components[0].shape[1])
    design = design.part(places)
    given = None if condition is None else condition_blocks(table_of(condition, design.rows), design)
    blocks = [blocks_of(tamed(of_view[places]), design, given) for of_view in components]
    first, *others = (in_turn(stacked(of_view)) for of_view in blocks)
    random = np.random.default_rng(seed)
    draws = [rearrangements(blocks[0], N_PERMUTATIONS, random) for _ in others]
    totals = np.zeros((1 + N_PERMUTATIONS, first.shape[1]))
    for part in row_blocks(len(totals), 4 * first.size):
        moved = [
            rearranged(other, places[part], signs[part]) for other, (places, signs) in zip(others, draws, strict=True)
        ]
        totals[part] = sum(np.einsum("...ij,...ij->...j", *pair) for pair in combinations([first, *moved], 2))
    return p_values(totals, tolerance=1e-5)


def combined(stages: Sequence[np.ndarray], size: int) -> np.ndarray:
    """Fisher's combination of stages, each of which was fitted without its own rows and those of all later ones.

    A stage's p-value is then valid whatever the earlier ones were, and so is their combination (Bauer and Koehne 1994).
    No component gets a smaller p-value than the one before it, which allows for testing them all.
    """
    # An early stage has few rows, and so may lack the later components.
    table = np.array([np.r_[stage, np.full(size, np.nan)][:size] for stage in stages])
    fisher = stats.chi2.sf(-2 * np.nansum(np.log(table), axis=0), 2 * np.sum(~np.isnan(table), axis=0))
    return np.maximum.accumulate(fisher.round(12)).clip(min=1 / (1 + N_PERMUTATIONS))


def in_turn(columns: np.ndarray) -> np.ndarray:
    """Gram and Schmidt's orthonormal columns, with zeros for any that the earlier ones explain."""
    result = np.zeros(columns.shape)
    for number, column in enumerate(columns.T):
        left = column - result[:, :number] @ (column @ result[:, :number])
        if (length := np.linalg.norm(left)) > 1e-6 * max(1.0, float(np.linalg.norm(column))):
            result[:, number] = left / length
    return result.astype(np.float32)
