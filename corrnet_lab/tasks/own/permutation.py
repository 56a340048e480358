"""A permutation test of each component's held-out correlation."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import sparse

from corrnet_lab.numerics.columns import standardized

N_PERMUTATIONS = 999
LEVEL = 0.01
# Any two folds train each other's model, so a chance likeness between them counts twice. That about doubles the
# variance, which shuffling held-out rows cannot show. On simulated noise it grew by 1.7 to 2.3 times.
CROSS_VALIDATED_SPREAD = 1.5


class Tested(NamedTuple):
    """A p-value counts the permutations whose best component does as well, so it allows for testing them all."""

    correlations: np.ndarray
    p_values: np.ndarray
    threshold: float


def permutation_test(folds: Sequence[list[np.ndarray]], groups: Sequence[np.ndarray]) -> Tested:
    """Each fold has every view's components for its held-out rows, whose group numbers are in `groups`.

    Rows of one group may resemble each other. So groups' means are shuffled among their fold's groups of like
    size, and the rows' deviations from those means within their group.
    """
    parts = [_exchangeable(codes, own) for codes, own in zip(folds, groups, strict=True)]
    views = [np.vstack([rows[view] for rows, _ in parts]) for view in range(len(folds[0]))]
    offsets = np.cumsum([0, *(blocks.max() + 1 for _, blocks in parts)])
    blocks = np.concatenate([own + offset for (_, own), offset in zip(parts, offsets, strict=False)])
    scale = sum(len(own) - 1 for own in groups) * len(list(combinations(views, 2)))

    def correlations(rows: list[np.ndarray]) -> np.ndarray:
        return np.sum([np.einsum("ij,ij->j", *pair) for pair in combinations(rows, 2)], axis=0) / scale

    random = np.random.RandomState(0)
    shuffles = (
        [views[0], *(view[np.argsort(blocks + random.rand(len(blocks)))] for view in views[1:])]
        for _ in range(N_PERMUTATIONS)
    )
    chance = np.array([correlations(rows).max() for rows in shuffles]) * (
        CROSS_VALIDATED_SPREAD if len(folds) > 1 else 1
    )
    observed = correlations(views)
    p_values = (1 + np.sum(chance[:, None] >= observed - 1e-12, axis=0)) / (1 + N_PERMUTATIONS)
    return Tested(observed, p_values, float(np.sort(chance)[-round(LEVEL * (1 + N_PERMUTATIONS))]))


def _exchangeable(codes: list[np.ndarray], groups: np.ndarray) -> tuple[list[np.ndarray], np.ndarray]:
    """Rows whose products sum to those of the standardised `codes`, and the ascending number of each one's block."""
    _, members, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    averaging = sparse.csr_array((1 / sizes[members], (members, np.arange(len(members)))))
    order = np.argsort(members)
    order = order[sizes[members[order]] > 1]
    classes, by_size = np.log2(sizes).astype(int), np.argsort(sizes, kind="stable")
    rows = []
    for own in map(standardized, codes):
        means = averaging @ own
        rows.append(np.vstack([(np.sqrt(sizes)[:, None] * means)[by_size], (own - means[members])[order]]))
    return rows, np.r_[classes[by_size], classes.max() + 1 + members[order]]
