"""The ridge CCA that CorrNetPlus starts from on tables."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import TypedDict

import numpy as np

from corrnet_lab.numerics.blocks import Matrix, dense
from corrnet_lab.numerics.canonical import Canonical, Problem, solving_bytes
from corrnet_lab.numerics.partners import gain_of, halvings
from corrnet_lab.tuning.selection import winner

# With more rows a network finds the linear relation by itself. The other limits keep the solving within seconds.
MAX_ROWS, MAX_RANK, MAX_ENTRIES = 20_000, 3000, 20_000_000
# The first of each wins a tie, and serves where too few rows can be held out.
RIDGES, POWERS = (1.0, 0.3, 3.0, 0.1, 10.0, 0.01, 100.0, 0.001), (2, 1, 4, 0, 8)
N_FOLDS, MIN_FOLD_ROWS, HELD_OUT_ROWS = 5, 3, 400
# At so many rows, half of the residual is kept beside a start of full strength.
HALF_TRUSTED_ROWS = 256


class Start(TypedDict):
    """CCA's settings, the root mean square of its codes, and the share of the residual that is kept."""

    reg: float
    weighting: int
    strength: float
    trust: float


def can_start(n_rows: int, widths: Sequence[int]) -> bool:
    rank = sum(min(n_rows, width) for width in widths)
    return n_rows <= MAX_ROWS and rank <= MAX_RANK and n_rows * sum(widths) <= MAX_ENTRIES


def start_bytes(n_rows: int, widths: Sequence[int]) -> int:
    return 20 * n_rows * sum(widths) + solving_bytes(n_rows, [min(n_rows, width) for width in widths])


def chosen_start(views: list[Matrix], n_components: int, standardize: bool) -> Start:
    """The ridge and weighting with which held-out rows best find their partners.

    The start fades if they find them less than half as well as is possible, since it would then hinder the network.
    """
    scores, n_rows, possible = np.zeros((len(RIDGES), len(POWERS))), views[0].shape[0], 0.0
    for held in _folds(np.arange(n_rows)):
        problem, held_out = Problem([view[~held] for view in views], standardize), [dense(v[held]) for v in views]
        possible += halvings([np.eye(held.sum())] * 2).sum()
        for of_ridge, reg in zip(scores, RIDGES, strict=True):
            if len((solution := problem.shared(reg, n_components)).correlations):
                codes = _codes(held_out, solution)
                of_ridge += [halvings([c * solution.correlations**power for c in codes]).sum() for power in POWERS]
    reg, power = list(product(RIDGES, POWERS))[winner(scores.ravel().tolist())]
    strength = float(np.clip(2 * scores.max() / possible, 0, 1) ** 2) if possible else 1.0
    doubt = 1 / (1 + math.sqrt(n_rows / HALF_TRUSTED_ROWS))
    return {"reg": reg, "weighting": power, "strength": strength, "trust": 1 - strength * doubt}


def start_maps(views: list[Matrix], start: Start, n_components: int, standardize: bool) -> Canonical:
    """Each view's weights are padded to `n_components`."""
    solution = Problem(views, standardize).shared(start["reg"], n_components)
    factors, weights = solution.correlations ** start["weighting"], []
    for codes, matrix in zip(_codes(views, solution), solution.weights, strict=True):
        scaled = matrix * factors * gain_of([codes * factors]) * math.sqrt(n_components) * start["strength"]
        weights.append(np.pad(scaled, [(0, 0), (0, n_components - len(factors))]))
    return solution._replace(weights=weights)


def _codes(views: list[Matrix], solution: Canonical) -> list[np.ndarray]:
    maps = zip(views, solution.means, solution.weights, strict=True)
    return [(dense(view) - mean) @ weights for view, mean, weights in maps]


def _folds(rows: np.ndarray) -> Iterator[np.ndarray]:
    """Masks of contiguous rows, so that an item's repeats and a series' neighbours mostly stay together."""
    size = min(len(rows) // N_FOLDS, HELD_OUT_ROWS // 2)
    count = min(N_FOLDS, math.ceil(HELD_OUT_ROWS / size)) if size >= MIN_FOLD_ROWS else 0
    return ((rows >= first) & (rows < first + size) for first in (len(rows) * n // count for n in range(count)))
