"""How well held-out rows find their partners, as a score that is smoother than a recall."""

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np

from corrnet_lab.numerics.columns import reciprocal

# Cosines that are closer than this tie.
ROUNDING = 1e-7


def gain_of(codes: Sequence[np.ndarray]) -> float:
    """What gives the rows a mean squared length of 1."""
    return float(reciprocal(np.sqrt(np.mean([np.square(each).sum(axis=1) for each in codes], keepdims=True))).item())


def _closeness(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    if first.shape[1] == 1:  # a cosine would be only a sign
        return -np.abs(first * gain_of([first]) - second.T * gain_of([second]))
    first, second = (each * reciprocal(np.linalg.norm(each, axis=1, keepdims=True)) for each in (first, second))
    return first @ second.T


def halvings(
    codes: list[np.ndarray], compare: Callable[[np.ndarray, np.ndarray], np.ndarray] = _closeness
) -> np.ndarray:
    """For each row, how many halvings of the candidates its partner ranks above chance, over all pairs of views."""
    n_rows, logs = len(codes[0]), []
    for first, second in combinations(codes, 2):
        closeness = compare(first, second)
        true = closeness.diagonal()[:, None]
        for above in (closeness - true, closeness.T - true):
            logs.append(np.log2(((above > ROUNDING).sum(axis=1) + (above >= -ROUNDING).sum(axis=1) + 1) / 2))
    return np.log2(np.arange(1, n_rows + 1)).mean() - np.mean(logs, axis=0)
