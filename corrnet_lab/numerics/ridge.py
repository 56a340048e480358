"""Ridge regression of each view on each other one, with the ridge that generalised cross-validation chooses."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.numerics import memory
from corrnet_lab.numerics.blocks import Matrix, map_rows
from corrnet_lab.numerics.canonical import Problem, check_solvable, solving_bytes

# As shares of a column's variance.
RIDGES = np.logspace(-4, 4, 33)
# A map keeps so many principal axes of its source that it has at most so many weights.
MAX_WEIGHTS = 2**23


def ridge_maps(views: Sequence[Matrix]) -> list[dict[str, Any]] | None:
    """For each view its `mean`, its principal `axes`, and the `maps` from those. Views too large to solve have none."""
    n_rows, widths = views[0].shape[0], [view.shape[1] for view in views]
    try:
        for width in widths:
            check_solvable(n_rows, width)
        memory.require(solving_bytes(n_rows, [min(n_rows, width) for width in widths]), "", "")
    except CorrNetLabError:
        return None
    problem = Problem(views)
    moments, axes = problem.measured()
    most, found = max(1, MAX_WEIGHTS // sum(widths)), []
    for source, ours in enumerate(axes):
        basis, variances, maps = ours.axes[:, -most:], ours.variances[-most:], []
        for target, theirs in enumerate(axes):
            across = basis.T @ moments.blocks[source][target]
            shared = np.square(across @ theirs.axes).sum(axis=1)
            slopes = across / (variances + _best_ridge(variances, shared, theirs.variances.sum(), n_rows))[:, None]
            maps.append(
                problem.spaces[target].with_intercepts(slopes, moments.means[target]) if target != source else None
            )
        found.append({"mean": ours.mean, "axes": ours.to_columns(basis), "maps": maps})
    return found


def _best_ridge(variances: np.ndarray, shared: np.ndarray, total: float, n_rows: int) -> float:
    """`shared` has each axis's summed squared covariances with the standardised targets, whose variance is `total`."""
    kept = variances / (variances + RIDGES[:, None])
    left = (total - (2 * kept - kept**2) @ (shared / variances)).clip(min=1e-12 * total)
    return float(RIDGES[np.argmin(left / (n_rows - 1 - kept.sum(axis=1)) ** 2)])


def predicted(maps: Sequence[Mapping[str, Any]], given: Mapping[int, Matrix], target: int) -> np.ndarray:
    """The mean of the predictions from each `given` view."""

    def block(*rows: np.ndarray) -> np.ndarray:
        sources = ((maps[view], each) for view, each in zip(given, rows, strict=True))
        guesses = [
            (each - of["mean"]) @ of["axes"] @ of["maps"][target][1:] + of["maps"][target][0] for of, each in sources
        ]
        return np.mean(guesses, axis=0)

    return map_rows(block, *given.values(), width=len(maps[target]["mean"]))
