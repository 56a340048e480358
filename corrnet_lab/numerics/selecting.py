"""Components of a few columns each, by the truncated power method."""

import copy
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse

from corrnet_lab.numerics.blocks import Matrix, dense, limited, row_blocks
from corrnet_lab.numerics.canonical import Canonical, with_fixed_signs
from corrnet_lab.numerics.columns import (
    column_moments,
    large_offsets,
    mean_correlations,
    reciprocal,
    shifted,
    standardized,
)

# So many well correlated pairs of columns are remembered, and so many of those start each component.
N_PAIRS, N_STARTS = 200, 8
# The search for those pairs takes at most so many rows, entries of a view, and products.
SCREENED_ROWS, SCREENED_ENTRIES, SCREENED_PRODUCTS = 1000, 2**24, 10**10
# Every start takes so many steps, and the best goes on until its weights settle.
FIRST_STEPS, MAX_STEPS, SETTLED = 10, 500, 1e-7
# A covariance below this is rounding error.
NOTHING = 1e-8
# In a smaller view, picking the selected columns out takes longer than multiplying them all.
SMALL_ENTRIES = 100_000


class _View:
    """Standardised columns, less their regression on the components so far. A sparse view stays sparse."""

    def __init__(self, matrix: Matrix) -> None:
        self.mean, self.std = column_moments([matrix])
        self.count, self.gain = matrix.shape[1], reciprocal(self.std)
        if isinstance(matrix, np.ndarray):
            self.scaled = matrix - self.mean
            self.scaled *= self.gain
        else:
            self.scaled = shifted(matrix, large_offsets(matrix, self.mean)) @ sparse.diags_array(self.gain)
        # An orthonormal basis of the earlier components, and of the constant unless the columns are centred.
        self.earlier = np.full((matrix.shape[0], int(sparse.issparse(matrix))), matrix.shape[0] ** -0.5)

    def selecting(self, count: int) -> "_View":
        twin = copy.copy(self)
        twin.count = min(count, self.count)
        return twin

    def loadings(self, scores: np.ndarray) -> np.ndarray:
        return self.scaled.T @ standardized(scores) / (len(scores) - 1)

    def left(self, scores: np.ndarray) -> np.ndarray:
        return scores - self.earlier.dot(self.earlier.T @ scores) if self.earlier.size else scores

    def scores(self, weights: np.ndarray) -> np.ndarray:
        is_large = isinstance(self.scaled, np.ndarray) and self.scaled.size > SMALL_ENTRIES
        if is_large and 10 * len(used := np.flatnonzero(weights.any(axis=1))) < len(weights):
            return self.left(self.scaled[:, used] @ weights[used])
        return self.left(self.scaled @ weights)

    def best_for(self, targets: np.ndarray, few: bool = True) -> np.ndarray:
        """For each target, the weights of length 1 whose component has the most covariance with it."""
        weights = self.left(targets).T @ self.scaled
        if few and (n_dropped := weights.shape[1] - self.count):
            weights[np.arange(len(weights))[:, None], np.abs(weights).argpartition(n_dropped)[:, :n_dropped]] = 0
        return weights.T * reciprocal(np.sqrt(np.vecdot(weights, weights)))

    def remove(self, weights: np.ndarray) -> None:
        scores = self.scores(weights)
        if (length := np.linalg.norm(scores)) > NOTHING * len(scores):
            self.earlier = np.hstack([self.earlier, scores / length])


class Selection:
    """The part of a fit that does not depend on how many columns are selected."""

    def __init__(self, matrices: Sequence[Matrix]) -> None:
        self.views = list(map(_View, matrices))
        self.pairs = [_closest_columns(*pair) for pair in pairwise(self.views)]

    def solved(self, counts: Sequence[int], limit: int) -> Canonical:
        """At most `limit` components, in each of which view i has counts[i] columns."""
        views, found = list(map(_View.selecting, self.views, counts)), list[list[np.ndarray]]()
        while len(found) < limit and (weights := _next_component(views, self.pairs)):
            found.append(weights)
            for view, own in zip(views, weights, strict=True):
                view.remove(own)
        means = [view.mean for view in views]
        if not found:
            return Canonical(means, [], np.empty(0))
        weights = with_fixed_signs(list(map(np.hstack, zip(*found, strict=True))))
        scores = [view.scaled @ own for view, own in zip(views, weights, strict=True)]
        in_units = [view.gain[:, None] * own for view, own in zip(views, weights, strict=True)]
        return Canonical(
            means, in_units, mean_correlations(scores).clip(0, 1), list(map(_View.loadings, views, scores))
        )


def selecting_bytes(n_rows: int, widths: Sequence[int], limit: int) -> int:
    screened = sum(min(min(n_rows, SCREENED_ROWS) * width, SCREENED_ENTRIES) for width in widths)
    return 8 * (2 * screened + len(widths) * n_rows * (3 * N_PAIRS + 3 * limit) + sum(widths) * 4 * (limit + N_STARTS))


def _closest_columns(first: _View, second: _View) -> list[np.ndarray]:
    """Two tables, whose columns are the pairs that correlate most.

    Among thousands of columns of noise, PLS alone would miss a few that share a factor.
    """
    rows = limited(np.arange(len(first.earlier)), SCREENED_ROWS)
    columns = [limited(np.arange(len(view.mean)), SCREENED_ENTRIES // len(rows)) for view in (first, second)]
    columns[1] = limited(columns[1], SCREENED_PRODUCTS // (len(rows) * len(columns[0])))
    left, right = (dense(view.scaled[rows][:, kept]) for view, kept in zip((first, second), columns, strict=True))
    left, right = (left - left.mean(axis=0)).astype(np.float32), right.astype(np.float32)
    partners, strengths = np.empty(left.shape[1], int), np.empty(left.shape[1])
    for block in row_blocks(left.shape[1], right.shape[1]):
        products = np.abs(left[:, block].T @ right)
        partners[block], strengths[block] = products.argmax(axis=1), products.max(axis=1)
    best = np.argsort(-strengths, kind="stable")[:N_PAIRS]
    return [dense(first.scaled[:, columns[0][best]]), dense(second.scaled[:, columns[1][partners[best]]])]


def _next_component(views: list[_View], pairs: list[list[np.ndarray]]) -> list[np.ndarray] | None:
    starts = np.hstack([_starts(*of_views, *pair) for of_views, pair in zip(pairwise(views), pairs, strict=True)])
    scores = [starts.sum(axis=1, keepdims=True)] * len(views)
    for _ in range(FIRST_STEPS):
        _step(views, scores, few=False)
    scores = [np.hstack([of_pls, starts]) for of_pls in scores]
    for _ in range(FIRST_STEPS):
        weights = _step(views, scores)
    covariances = (np.square(sum(scores)) - sum(map(np.square, scores))).mean(axis=0)
    best = [int(np.argmax(covariances >= (1 - NOTHING) * covariances.max()))]  # rounding must not choose
    if covariances[best] < NOTHING:
        return None
    scores, weights = ([each[:, best] for each in of_views] for of_views in (scores, weights))
    for _ in range(MAX_STEPS):
        before, weights = weights, _step(views, scores)
        if max(np.abs(old - new).max() for old, new in zip(before, weights, strict=True)) < SETTLED:
            break
    return weights


def _starts(first: _View, second: _View, ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """The sums of the pairs that the earlier components leave most correlated."""
    ours, theirs = first.left(ours), second.left(theirs)
    covariances = np.einsum("ij,ij->j", ours, theirs)
    best = np.argsort(-np.abs(covariances), kind="stable")[:N_STARTS]
    return ours[:, best] + theirs[:, best] * np.sign(covariances[best])


def _step(views: list[_View], scores: list[np.ndarray], few: bool = True) -> list[np.ndarray]:
    """Each view in turn takes the best weights for the others' `scores`, and replaces its own."""
    weights = []
    for place, view in enumerate(views):
        weights.append(view.best_for(sum(scores[:place] + scores[place + 1 :]), few))  # type: ignore[arg-type]
        scores[place] = view.scores(weights[-1])
    return weights
