from typing import Any

import numpy as np

from corrnet_lab import checks
from corrnet_lab.declaring import setting
from corrnet_lab.models import scaling
from corrnet_lab.models.base import Seeded
from corrnet_lab.models.kernel.base import MAX_SIZE, KernelModel
from corrnet_lab.models.sizes import Size
from corrnet_lab.numerics.blocks import Matrix
from corrnet_lab.numerics.canonical import Canonical, solving_bytes
from corrnet_lab.numerics.columns import column_moments
from corrnet_lab.numerics.covariance import covariances


class FKCCA(Seeded, KernelModel):
    """Kernel CCA on `n_features` random Fourier features of each view (Lopez-Paz et al. 2014).

    The features are sqrt(2 / M) cos(x Omega + b), with Omega drawn from N(0, 2 gamma) and b uniformly.
    Time grows linearly with the rows.
    """

    effort = "n_features"
    saving_memory = "Use NKCCA (model=nkcca), a smaller n_features, or fewer columns."

    n_features: int = setting(2000, "Random features for each view.", checks.integer(1, maximum=MAX_SIZE))

    def _memory(self, sizes: list[Size]) -> float:
        frequencies = 8 * self.n_features * sum(size.n_columns for size in sizes)
        return max(super()._memory(sizes), frequencies + solving_bytes(sizes[0].n_rows, [self.n_features] * 2))

    def _solve(self, views: list[Matrix], limit: int) -> Canonical:
        random = np.random.default_rng(self.random_state)
        self.frequencies_ = [
            random.normal(0, np.sqrt(2 * gamma), (view.shape[1], self.n_features))
            for view, gamma in zip(views, self.gammas_, strict=True)
        ]
        self.phases_ = [random.uniform(0, 2 * np.pi, self.n_features) for _ in views]
        for index, view in enumerate(views):
            if self._stay_sparse(view, index):  # the phases do its centring, so a seed gives a dense view's features
                centre = scaling.standardize(column_moments([view])[0], self.moments_[index])
                self.phases_[index] -= centre @ self.frequencies_[index]
        return self._solve_in_features(covariances(views, self._features), limit)

    def _feature_layer(self, view: int) -> Any:
        from corrnet_lab.models.export import FourierFeatures

        return FourierFeatures(self.frequencies_[view], self.phases_[view])

    def _scaled_features(self, scaled: Matrix, view: int) -> np.ndarray:
        phases = self.phases_[view]
        return np.sqrt(2 / len(phases)) * np.cos(scaled @ self.frequencies_[view] + phases)
