"""Whether components differ between classes."""

import numpy as np
import pandas as pd

from corrnet_lab.inference.design import Design
from corrnet_lab.inference.shuffling import (
    N_PERMUTATIONS,
    blocks_of,
    condition_blocks,
    rearranged,
    rearrangements,
    stacked,
)
from corrnet_lab.inference.tables import row_axes, strided, table_of
from corrnet_lab.numerics.blocks import Matrix, row_blocks
from corrnet_lab.numerics.columns import reciprocal, standardized

MOST_ROWS = 2000


def class_shares(
    components: np.ndarray, classes: np.ndarray, design: Design, condition: Matrix | None
) -> dict[str, np.ndarray]:
    """The share of each component's variance that lies between the classes, and its permutation p-value.

    No model sees the classes, so the training rows may serve. Each is compared with the largest share of any component
    (Westfall and Young 1993), which allows for testing them all.
    """
    places = design.given(condition)
    labelled = classes[places] != ""
    places = places[labelled]
    if len(set(classes[places])) < 2:
        return {}
    design = design.part(places := strided(places, MOST_ROWS))
    scores, marks = standardized(components[places]), standardized(pd.get_dummies(classes[places]).to_numpy(float))
    given = None if condition is None else condition_blocks(table_of(condition, design.rows), design)
    blocks = blocks_of(marks, design, given)
    left, axes = stacked(blocks_of(scores, design, given)), _axes(stacked(blocks))
    left = (left * reciprocal(np.linalg.norm(left, axis=0))).astype(np.float32)
    moves, signs = rearrangements(blocks, N_PERMUTATIONS, np.random.default_rng(0))
    parts = (rearranged(axes, moves[part], signs[part]) for part in row_blocks(len(moves), max(1, axes.size)))
    shares = np.vstack([np.square(left.T @ moved).sum(axis=2) for moved in parts])
    return {
        "label_share": np.square(_axes(marks).T @ scores).sum(axis=0) / (len(scores) - 1),
        "label_p_value": np.mean(shares.max(axis=1)[:, None] >= shares[0] - 1e-5, axis=0),
    }


def _axes(table: np.ndarray) -> np.ndarray:
    """Of classes that the condition determines, only rounding is left."""
    axes, values = row_axes(table)
    return axes[:, values > 1e-6].astype(np.float32)
