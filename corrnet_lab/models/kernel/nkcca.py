import numpy as np

from corrnet_lab import checks
from corrnet_lab.declaring import setting
from corrnet_lab.models.base import Seeded
from corrnet_lab.models.kernel.base import MAX_SIZE, LandmarkKernelModel, scaled_bytes
from corrnet_lab.models.sizes import Size
from corrnet_lab.numerics.blocks import Matrix
from corrnet_lab.numerics.canonical import Canonical, solving_bytes, whitener
from corrnet_lab.numerics.covariance import covariances

# The covariance is taken before the change of basis, which halves the work but magnifies rounding.
LANDMARK_TOLERANCE = 1e-8


class NKCCA(Seeded, LandmarkKernelModel):
    """Kernel CCA in the span of `n_landmarks` random training rows (Nystrom; Lopez-Paz et al. 2014).

    Time grows linearly with the rows. With every row as a landmark it equals `KCCA`.
    """

    effort = "n_landmarks"
    saving_memory = "Use a smaller n_landmarks, or fewer columns."

    n_landmarks: int = setting(1000, "The training rows that span the features.", checks.integer(2, maximum=MAX_SIZE))

    def _memory(self, sizes: list[Size]) -> float:
        count = min(self.n_landmarks, n_rows := sizes[0].n_rows)
        rows = [scaled_bytes(size, count) for size in sizes]
        solving = solving_bytes(n_rows, [count] * 2) + 8 * 2 * count**2
        return max(super()._memory(sizes), sum(rows) + max(*rows, solving))

    def _solve(self, views: list[Matrix], limit: int) -> Canonical:
        chosen = np.random.default_rng(self.random_state).permutation(views[0].shape[0])[: self.n_landmarks]
        self._keep_landmarks([matrix[chosen] for matrix in views])
        bases = [whitener(self._landmark_kernel(view), tolerance=LANDMARK_TOLERANCE) for view in (0, 1)]
        return self._solve_in_features(covariances(views, self._features), limit, bases)
