"""The last step of every CCA-type model: a linear map of its features."""

import warnings
from typing import Any, ClassVar

import numpy as np

from corrnet_lab import checks
from corrnet_lab.checks import AUTO
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.base import MultiViewModel
from corrnet_lab.numerics.canonical import Canonical

AUTO_COMPONENTS = 50


class CanonicalProjection(MultiViewModel):
    """Components come strongest first. Those beyond the data's rank are zero, with a warning.

    `weighting` changes cosines and no correlation, and may be set after the fit. "auto" is the model's published form,
    and lets a task that compares by cosine choose on validation data.

    Attributes:
        means_, weights_: A view's unweighted codes are (features - means_[i]) @ weights_[i].
        canonical_correlations_: The maximised values, on the training rows. They overstate the truth
            when rows are few; `score` on held-out rows does not.
    """

    # Whether the published codes are the outputs themselves. The linear CCA then applies only with a `weighting`.
    aligns_outputs: ClassVar[bool] = False

    weighting: float | str = setting(
        AUTO, "Multiplies each component by its training correlation to this power.", checks.number(0, AUTO)
    )

    @property
    def ordered(self) -> bool:
        return self._projects

    @property
    def _projects(self) -> bool:
        return not self.aligns_outputs or self.weighting != AUTO

    def _keep(self, solution: Canonical, n_components: int | str) -> None:
        found = len(solution.correlations)
        if not found:
            raise CorrNetLabError(f"{self!r} finds no direction in which both views vary. Check the data's scale.")
        missing = 0 if n_components == AUTO else int(n_components) - found
        if missing:
            warnings.warn(f"The data has only {found} of {n_components} components; the rest are zero.", stacklevel=4)
        self.means_ = solution.means
        self.canonical_correlations_ = np.pad(solution.correlations, (0, missing))
        self.weights_ = list(map(self._padded, solution.weights))

    def _padded(self, matrix: np.ndarray) -> np.ndarray:
        # In the order that a saved file has, so that a loaded model gives the same bits.
        missing = len(self.canonical_correlations_) - matrix.shape[1]
        return np.ascontiguousarray(np.pad(matrix, [(0, 0), (0, missing)]) if missing else matrix)

    def _project(self, features: np.ndarray, view: int) -> np.ndarray:
        return self._weighted((features - self.means_[view]) @ self.weights_[view])

    def _projection_layers(self, view: int) -> list[Any]:
        from corrnet_lab.models.export import Affine

        return [Affine(self._weighted(self.weights_[view]), self.means_[view])] if self._projects else []

    def _weighted(self, codes: np.ndarray) -> np.ndarray:
        return codes if self.weighting == AUTO else codes * self.canonical_correlations_ ** float(self.weighting)


class SolvedModel(CanonicalProjection):
    """A CCA-type model that is solved directly, and not trained in epochs."""

    accepts_sparse = True
    deterministic = True

    n_components: int | str = setting(
        AUTO, 'The width of the codes. "auto" is 50, or the rank if that is lower.', checks.integer(1, AUTO)
    )


def component_limit(n_components: int | str) -> int:
    return AUTO_COMPONENTS if n_components == AUTO else int(n_components)
