import numpy as np

from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.base import FitInput
from corrnet_lab.models.kernel.base import MAX_SIZE, LandmarkKernelModel
from corrnet_lab.numerics.blocks import Matrix
from corrnet_lab.numerics.canonical import Canonical, principal_axes, strongest_pairs, with_fixed_signs


class KCCA(LandmarkKernelModel):
    """Exact kernel CCA (Akaho 2001; Hardoon et al. 2004), for up to 10,000 rows.

    With centred kernel matrices K and L, it maximises a' K L b / (n - 1) subject to
    a' (K^2 / (n - 1) + r K) a = 1, and likewise for b. Time grows with n^3 and memory with n^2.
    The settings are those of `KernelModel`.
    """

    def _fit(self, data: FitInput) -> None:
        if (n_rows := data.views[0].shape[0]) > MAX_SIZE:
            raise CorrNetLabError(
                f"Exact KCCA takes at most {MAX_SIZE:,} rows: each kernel matrix of {n_rows:,} would need "
                f"{8e-9 * n_rows**2:.1f} GB. Use NKCCA (model=nkcca) or FKCCA (model=fkcca)."
            )
        super()._fit(data)

    def _solve(self, views: list[Matrix], limit: int) -> Canonical:
        self.landmarks_ = [self._scaled(matrix, view) for view, matrix in enumerate(views)]
        means, whitened, eigenvalues = zip(*map(self._whitened_components, range(self.n_views)), strict=True)
        rotations, correlations = strongest_pairs(whitened[0].T @ whitened[1] / (len(means[0]) - 1), limit)
        weights = [(rows / values) @ turn for rows, values, turn in zip(whitened, eigenvalues, rotations, strict=True)]
        # Weights that sum to 0 also take a new row's own mean out of its kernel values.
        return Canonical(list(means), with_fixed_signs([w - w.mean(axis=0) for w in weights]), correlations)

    def _whitened_components(self, view: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The kernel's column means, the training rows' whitened principal components, and their eigenvalues."""
        kernel = self._kernel(self.landmarks_[view], view)
        mean = kernel.mean(axis=0)
        kernel -= mean
        kernel -= kernel.mean(axis=1, keepdims=True)
        values, axes = principal_axes(kernel)
        variances = values / (len(kernel) - 1)
        return mean, axes * np.sqrt(values / (variances + self.reg * variances.sum())), values
