import math
from functools import partial

import numpy as np
from scipy import linalg

from corrnet_lab.models.kernel.base import MAX_SIZE, LandmarkKernelModel, scaled_bytes
from corrnet_lab.models.sizes import Size
from corrnet_lab.numerics.blocks import Matrix
from corrnet_lab.numerics.canonical import RANK_TOLERANCE, Canonical, strongest_pairs, with_fixed_signs

# Keeps rounding error from making a scatter matrix indefinite.
SMALLEST_RIDGE = 1e-15
# For the estimate of memory: a kernel of few columns has about the rank of their polynomials of this degree.
DEGREE, FACTOR_COPIES = 7, 4
_solved = partial(linalg.solve_triangular, check_finite=False)


class KCCA(LandmarkKernelModel):
    """Exact kernel CCA (Akaho 2001; Hardoon et al. 2004), for up to 10,000 rows.

    With centred kernel matrices K and L, it maximises a' K L b / (n - 1) subject to
    a' (K^2 / (n - 1) + r K) a = 1, and likewise for b. Time grows with n^3 and memory with n^2.
    """

    max_rows = MAX_SIZE
    saving_memory = "Its kernel matrices grow with the rows squared. Use NKCCA (model=nkcca) or FKCCA (model=fkcca)."

    def _memory(self, sizes: list[Size]) -> float:
        n_rows, rows = sizes[0].n_rows, [scaled_bytes(size, size.n_rows) for size in sizes]
        ranks = [min(n_rows, math.comb(size.n_columns + DEGREE, DEGREE)) for size in sizes]
        return sum(rows) + max(*rows, 8 * n_rows * (n_rows + FACTOR_COPIES * sum(ranks)))

    def _solve(self, views: list[Matrix], limit: int) -> Canonical:
        self._keep_landmarks(views)
        factors = [_Factor(self._landmark_kernel(view), self.reg) for view in (0, 1)]
        rotations, correlations = strongest_pairs(factors[0].whitened.T @ factors[1].whitened, limit)
        weights = [factor.weights(rotation) for factor, rotation in zip(factors, rotations, strict=True)]
        return Canonical([factor.mean for factor in factors], with_fixed_signs(weights), correlations)


class _Factor:
    """A centred kernel matrix as G G', by a pivoted Cholesky decomposition, which is far cheaper than its eigenvectors.

    The rows of G are the training rows' features, and `whitened` is G with its regularised scatter made white.
    """

    def __init__(self, kernel: np.ndarray, reg: float) -> None:
        self.mean = kernel.mean(axis=0)
        kernel -= self.mean
        kernel -= kernel.mean(axis=1, keepdims=True)
        total = np.trace(kernel)
        factor, pivots, rank, _ = linalg.lapack.dpstrf(kernel.T, RANK_TOLERANCE * total, lower=True, overwrite_a=True)
        features = np.tril(factor[:, :rank])
        self.pivots, self.triangle = pivots[:rank] - 1, features[:rank]
        scatter = features.T @ features
        scatter.flat[:: rank + 1] += max(reg, SMALLEST_RIDGE) * total
        self.root = linalg.cholesky(scatter.T, overwrite_a=True, check_finite=False)
        self.whitened = _solved(self.root.T, features.T, lower=True).T[np.argsort(pivots)]

    def weights(self, rotation: np.ndarray) -> np.ndarray:
        """On a row's kernel values. Only the pivots' are needed to find its features."""
        weights = np.zeros((len(self.mean), rotation.shape[1]))
        weights[self.pivots] = _solved(self.triangle.T, _solved(self.root, rotation)) * np.sqrt(len(self.mean) - 1)
        # Weights that sum to 0 also take a new row's own mean out of its kernel values.
        return weights - weights.mean(axis=0)
