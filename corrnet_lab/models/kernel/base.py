"""What the exact and the approximate forms of kernel CCA share."""

from abc import abstractmethod
from dataclasses import KW_ONLY

import numpy as np
from scipy.spatial.distance import pdist

from corrnet_lab import checks
from corrnet_lab.checks import AUTO
from corrnet_lab.models import scaling
from corrnet_lab.models.base import Encoder, FitInput, settings
from corrnet_lab.models.projection import CanonicalProjection, component_limit
from corrnet_lab.numerics.blocks import Matrix, dense, map_rows
from corrnet_lab.numerics.canonical import Canonical, strongest_pairs, whitener, with_fixed_signs
from corrnet_lab.numerics.covariance import Covariances

MEDIAN_SAMPLE = 1000
# The most rows, landmarks or features to solve for.
# A fit holds several square matrices of this side, 0.8 GB each.
MAX_SIZE = 10_000


@settings
class KernelModel(CanonicalProjection):
    """CCA in the feature space of the kernel exp(-gamma |x - x'|^2).

    Args:
        n_components: Width of the codes. "auto" is 50, or the rank if that is lower.
        reg: The ridge, as a share of the view's total variance in feature space. As it nears 0 any data
            looks perfectly correlated in training, so choose it on validation rows.
        gamma: scikit-learn's, applied to the data as it is given. "auto" first standardises a view
            that does not fill [0, 1], and then takes 1 / (2 (width * median distance)^2).
        width: Scales the median distance. Only gamma="auto" uses it.
    """

    n_components: int | str = AUTO
    reg: float = 1e-4
    gamma: float | str = AUTO
    _: KW_ONLY
    width: float = 1.0

    @abstractmethod
    def _solve(self, views: list[Matrix], limit: int) -> Canonical:
        """Choose the features, and find at most `limit` canonical directions among them."""

    @abstractmethod
    def _features(self, rows: np.ndarray, view: int) -> np.ndarray: ...

    def check_params(self) -> None:
        super().check_params()
        checks.integer("n_components", self.n_components, 1, AUTO)
        checks.non_negative("reg", self.reg)
        checks.positive("gamma", self.gamma, AUTO)
        checks.positive("width", self.width)

    def _fit(self, data: FitInput) -> None:
        self.moments_ = [scaling.distance_moments(view, self.gamma == AUTO) for view in data.views]
        self.gammas_ = [self._gamma(view, index) for index, view in enumerate(data.views)]
        self._keep(self._solve(data.views, component_limit(self.n_components)), self.n_components)

    def _gamma(self, matrix: Matrix, view: int) -> float:
        if self.gamma != AUTO:
            return float(self.gamma)
        squared = pdist(self._scaled(matrix[:: -(-matrix.shape[0] // MEDIAN_SAMPLE)], view), "sqeuclidean")
        typical = np.median(squared[squared > 0]) if squared.any() else 1.0
        return float(1 / (2 * self.width**2 * typical))

    def _scaled(self, rows: Matrix, view: int) -> np.ndarray:
        return np.ascontiguousarray(scaling.standardize(dense(rows), self.moments_[view]))

    def _encoder(self, view: int) -> Encoder:
        def encode(rows: np.ndarray) -> np.ndarray:
            return self._project(self._features(rows, view), view)

        return lambda rows: map_rows(encode, rows, width=len(self.weights_[view]))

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
    """Its features are a row's kernel values against stored training rows."""

    landmarks_: list[np.ndarray]

    def _features(self, rows: np.ndarray, view: int) -> np.ndarray:
        return self._kernel(self._scaled(rows, view), view)

    def _kernel(self, scaled: np.ndarray, view: int) -> np.ndarray:
        landmarks, gamma = self.landmarks_[view], self.gammas_[view]
        exponent = (2 * gamma * scaled) @ landmarks.T
        exponent -= gamma * np.einsum("ij,ij->i", scaled, scaled)[:, None]
        exponent -= gamma * np.einsum("ij,ij->i", landmarks, landmarks)
        return np.exp(np.minimum(exponent, 0, out=exponent), out=exponent)  # only rounding makes one positive
