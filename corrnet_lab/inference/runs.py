"""Runs of like rows, which show by the views jumping at the same rows. Unrelated series do not."""

from itertools import permutations

import numpy as np
from scipy import fft, sparse, stats
from sklearn.cluster import ward_tree

from corrnet_lab.inference.neighbours import LEADING_AXES
from corrnet_lab.inference.tables import group_means, principal_scores
from corrnet_lab.numerics.columns import standardized

# A standard score for the jumps between equally long runs, which two views must reach.
EVEN_JUMPS = 3.0
# Twice the log of how much better one view's steps must fit another than a smooth curve does.
STEPS_GAIN = 10


def shared_runs(tables: list[np.ndarray]) -> np.ndarray | None:
    """The number of each row's run, if there are any."""
    scores = [leading for table in tables if (leading := principal_scores(table, LEADING_AXES)).size]
    scores = [leading / np.sqrt(_noise(leading)) for leading in scores]
    if (length := _even_length(scores)) is not None:
        return np.arange(len(tables[0])) // length
    gains = [_gain_over_curves(_runs(ours), theirs) for ours, theirs in permutations(scores, 2)]
    if sorted(gains)[-2] < 0 or sum(sorted(gains)[-2:]) < 2 * STEPS_GAIN:
        return None
    return _runs(np.hstack(scores))


def _even_length(scores: list[np.ndarray]) -> int | None:
    """Subjects that have equally many rows each are the commonest case, and show even where they differ little."""
    jumps = np.column_stack([np.square(np.diff(leading, axis=0)).sum(axis=1) for leading in scores])
    ranks, n_rows = standardized(stats.rankdata(jumps, axis=0)), len(jumps) + 1
    found = {}
    for length in (length for length in range(2, n_rows // 3) if not n_rows % length):
        count = len(at_edges := ranks[length - 1 :: length])
        found[length] = np.sort(at_edges.sum(axis=0))[-2] / np.sqrt(count * (1 - count / n_rows))
    best = max(found, key=found.__getitem__, default=None)
    return best if best and found[best] > EVEN_JUMPS else None


def _noise(scores: np.ndarray) -> np.ndarray:
    """Each column's variance apart from its steps, which the larger differences between neighbours hold."""
    squares = np.square(np.diff(scores, axis=0)) / 2
    totals = (squares / squares.mean(axis=0)).sum(axis=1)
    small = totals <= 3 * np.median(totals)
    return np.maximum(squares[small].mean(axis=0), 1e-6 * squares.mean(axis=0))


def _runs(scores: np.ndarray) -> np.ndarray:
    """Neighbouring runs are joined until any two differ by more than noise of variance 1 could."""
    n_rows, width = scores.shape
    chain = sparse.diags_array([np.ones(n_rows - 1)], offsets=[1]).tocsr()
    children, *_, distances = ward_tree(scores, connectivity=chain, return_distance=True)
    rarity = np.log(n_rows) + 1
    limit = width + 2 * np.sqrt(width * rarity) + 2 * rarity  # a chi-square's tail
    firsts, is_start = list(range(n_rows)), np.ones(n_rows, bool)
    for (left, right), distance in zip(children.tolist(), distances, strict=True):
        if distance**2 / 2 > limit:
            break
        firsts.append(min(firsts[left], firsts[right]))
        is_start[max(firsts[left], firsts[right])] = False
    return np.cumsum(is_start) - 1


def _gain_over_curves(runs: np.ndarray, scores: np.ndarray) -> float:
    """The curves are as many slow cosines as there are runs."""
    n_runs, by_steps = runs[-1] + 1, np.square(scores - group_means(scores, runs)[runs]).sum(axis=0)
    by_curves = np.square(fft.dct(scores, axis=0, norm="ortho")[n_runs:]).sum(axis=0)
    return float((len(runs) - n_runs) * np.log(np.maximum(by_curves, 1e-9) / np.maximum(by_steps, 1e-9)).sum())
