"""What the exact and the approximate forms of kernel CCA share."""

from abc import abstractmethod
from typing import Any

import numpy as np
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from corrnet_lab import checks
from corrnet_lab.checks import AUTO
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models import scaling
from corrnet_lab.models.base import FitInput
from corrnet_lab.models.projection import SolvedModel, component_limit
from corrnet_lab.models.sizes import Size, size_of
from corrnet_lab.numerics.blocks import MAX_SPARSE_SHARE, Matrix, dense, row_blocks
from corrnet_lab.numerics.canonical import Canonical, strongest_pairs, whitener, with_fixed_signs
from corrnet_lab.numerics.covariance import Covariances

CHI2 = "chi2"
MEDIAN_SAMPLE = 1000
# From so many columns, one matrix product gives the distances far sooner, with so much rounding.
MIN_PRODUCT_COLUMNS, PRODUCT_ROUNDING = 500, 1e-13
# The most rows, landmarks or features to solve for.
# A fit holds several square matrices of this side, 0.8 GB each.
MAX_SIZE = 10_000
# The most entries of a view that are scaled at once.
MAX_DENSE_ENTRIES = 2**25
SPARSE_PARTS = ("data", "indices", "indptr")


class KernelModel(SolvedModel):
    """CCA in the feature space of the kernel exp(-gamma |x - x'|^2).

    As `reg` nears 0 any data looks perfectly correlated in training, so choose it on validation rows. gamma="auto"
    first standardises a view that does not fill [0, 1], and then takes 1 / (2 (width * median distance)^2).
    """

    positional = ("n_components", "reg", "gamma")
    few_ridges = (1e-5, 1e-4, 1e-3, 1e-2, 0.1)

    reg: float = setting(
        1e-4,
        "The ridge, as a share of the view's total variance in feature space.",
        checks.number(0),
        search=(1e-7, 0.1),
    )
    gamma: float | str = setting(AUTO, "scikit-learn's gamma, for the data as it is given.", checks.positive(AUTO))
    width: float = setting(1.0, 'Scales the median distance, for gamma="auto".', checks.positive(), search=(0.2, 10.0))

    @abstractmethod
    def _solve(self, views: list[Matrix], limit: int) -> Canonical:
        """Choose the features, and find at most `limit` canonical directions among them."""

    @abstractmethod
    def _scaled_features(self, scaled: Matrix, view: int) -> np.ndarray: ...

    @abstractmethod
    def _feature_layer(self, view: int) -> Any:
        """`_scaled_features` as a torch module."""

    def _torch_layers(self, view: int) -> list[Any]:
        from corrnet_lab.models.export import Standardize

        return [Standardize(self.moments_[view]), self._feature_layer(view), *self._projection_layers(view)]

    def _memory(self, sizes: list[Size]) -> float:
        """What finding `gamma` takes."""
        return 2 * max(scaled_bytes(size, MEDIAN_SAMPLE) for size in sizes) * (self.gamma == AUTO)

    def _fit(self, data: FitInput) -> None:
        self.moments_ = list(map(self._moments, data.views))
        self.gammas_ = [self._gamma(view, index) for index, view in enumerate(data.views)]
        self._keep(self._solve(data.views, component_limit(self.n_components)), self.n_components)

    def _gamma(self, matrix: Matrix, view: int) -> float:
        if self.gamma != AUTO:
            return float(self.gamma)
        sample = self._scaled(matrix[:: -(-matrix.shape[0] // MEDIAN_SAMPLE)], view)
        return float(1 / (self.width**2 * self._typical_distance(sample)))

    def _moments(self, view: Matrix) -> scaling.Moments:
        moments = scaling.distance_moments(view, self.gamma == AUTO)
        return scaling.keeping_zeros(view, moments) if size_of(view).stays_sparse else moments

    def _typical_distance(self, rows: Matrix) -> float:
        squared = _squared_distances(rows)
        apart = squared[squared > 0]
        return 2 * (np.median(apart) if apart.size else 1.0)

    def _stay_sparse(self, rows: Matrix, view: int) -> bool:
        """A view that `stays_sparse` has at most twice its share of entries in mostly filled columns."""
        mean = self.moments_[view]["mean"]
        return bool(sparse.issparse(rows) and np.count_nonzero(mean) <= 2 * MAX_SPARSE_SHARE * len(mean))

    def _scaled(self, rows: Matrix, view: int) -> Matrix:
        if self._stay_sparse(rows, view):
            return scaling.standardize_sparse(rows, self.moments_[view])
        return np.ascontiguousarray(scaling.standardize(dense(rows), self.moments_[view]))

    def _features(self, rows: Matrix, view: int) -> np.ndarray:
        n_rows, width = rows.shape
        parts = row_blocks(n_rows, width, n_rows if self._stay_sparse(rows, view) else MAX_DENSE_ENTRIES // width)
        blocks = [self._scaled_features(self._scaled(rows[part], view), view) for part in parts]
        return np.vstack(blocks) if len(blocks) > 1 else blocks[0]

    def _codes(self, matrix: Matrix, view: int, given: Any) -> np.ndarray:
        width = max(len(self.weights_[view]), 0 if self._stay_sparse(matrix, view) else matrix.shape[1])
        blocks = (self._features(matrix[rows], view) for rows in row_blocks(matrix.shape[0], width))
        return np.concatenate([self._project(features, view) for features in blocks])

    def _solve_in_features(self, moments: Covariances, limit: int, bases: list[np.ndarray] | None = None) -> Canonical:
        """`bases` map the features to orthonormal coordinates of the feature space, unless they are such."""
        whiteners = []
        for view, covariance in enumerate(moments.within):
            covariance = bases[view].T @ covariance @ bases[view] if bases else covariance
            white = whitener(covariance, self.reg * np.trace(covariance))
            whiteners.append(bases[view] @ white if bases else white)
        rotations, correlations = strongest_pairs(whiteners[0].T @ moments.between @ whiteners[1], limit)
        weights = [white @ rotation for white, rotation in zip(whiteners, rotations, strict=True)]
        return Canonical(moments.means, with_fixed_signs(weights), correlations)


class LandmarkKernelModel(KernelModel):
    """Its features are a row's kernel values against stored training rows.

    kernel="chi2" is exp(-gamma sum (x - x')^2 / (x + x')), for histograms, which it takes as they are. There,
    gamma="auto" is 1 / (width^2 * mean distance).

    Attributes:
        landmarks_: Per view, those rows, scaled: an array, or the `data`, `indices` and `indptr` of a sparse one.
    """

    kernel: str = setting("gaussian", '"chi2" suits histograms.', ["gaussian", CHI2])

    def _moments(self, view: Matrix) -> scaling.Moments:
        if self.kernel != CHI2:
            return super()._moments(view)
        return {"mean": np.zeros(view.shape[1]), "std": np.ones(view.shape[1])}

    def _stay_sparse(self, rows: Matrix, view: int) -> bool:
        return self.kernel != CHI2 and super()._stay_sparse(rows, view)

    def _typical_distance(self, rows: Matrix) -> float:
        if self.kernel != CHI2:
            return super()._typical_distance(rows)
        return _chi2_distances(rows, rows).sum() / (len(rows) * (len(rows) - 1)) or 1.0

    def _keep_landmarks(self, views: list[Matrix]) -> None:
        self.landmarks_: list[np.ndarray | dict[str, np.ndarray]] = [
            rows if isinstance(rows, np.ndarray) else {name: getattr(rows, name) for name in SPARSE_PARTS}
            for rows in map(self._scaled, views, range(len(views)))
        ]

    def _landmarks(self, view: int) -> Matrix:
        if isinstance(kept := self.landmarks_[view], np.ndarray):
            return kept
        shape = len(kept["indptr"]) - 1, self.n_features_per_view_[view]
        return sparse.csr_array(tuple(kept[name] for name in SPARSE_PARTS), shape)

    def _feature_layer(self, view: int) -> Any:
        from corrnet_lab.models.export import Chi2Kernel, GaussianKernel

        return (Chi2Kernel if self.kernel == CHI2 else GaussianKernel)(dense(self._landmarks(view)), self.gammas_[view])

    def _landmark_kernel(self, view: int) -> np.ndarray:
        return self._scaled_features(self._landmarks(view), view)

    def _scaled_features(self, scaled: Matrix, view: int) -> np.ndarray:
        landmarks, gamma = self._landmarks(view), self.gammas_[view]
        if self.kernel == CHI2:
            return np.exp(-gamma * _chi2_distances(scaled, landmarks))
        exponent = _products(2 * gamma * scaled, landmarks)
        exponent -= gamma * row_norms(scaled, squared=True)[:, None]
        exponent -= gamma * row_norms(landmarks, squared=True)
        return np.exp(np.minimum(exponent, 0, out=exponent), out=exponent)  # only rounding makes one positive


def scaled_bytes(size: Size, n_rows: int) -> float:
    """Those of a scaled copy of at most so many of a view's rows."""
    return min(n_rows / size.n_rows, 1) * (12 * (size.stored or 0) if size.stays_sparse else 8 * size.entries)


def _products(first: Matrix, second: Matrix) -> np.ndarray:
    return safe_sparse_dot(first, second.T, dense_output=True)


def _chi2_distances(rows: Matrix, others: Matrix) -> np.ndarray:
    from sklearn.metrics.pairwise import additive_chi2_kernel

    if rows.min() < 0:
        raise CorrNetLabError("kernel='chi2' is for histograms, and a view has negative values. Use 'gaussian'.")
    return -additive_chi2_kernel(rows, np.require(others, requirements="W"))


def _squared_distances(rows: Matrix) -> np.ndarray:
    """Of each pair. Equal rows get exactly 0."""
    if isinstance(rows, np.ndarray) and rows.shape[1] < MIN_PRODUCT_COLUMNS:
        return pdist(rows, "sqeuclidean")
    products = _products(rows, rows)
    lengths = products.diagonal()[:, None] + products.diagonal()
    squared = lengths - 2 * products
    return np.where(squared > PRODUCT_ROUNDING * lengths, squared, 0)[np.triu_indices(len(lengths), 1)]
