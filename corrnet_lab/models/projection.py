"""The last step of every CCA-type model: a linear map of its features."""

import copy
import warnings
from dataclasses import KW_ONLY
from typing import Any, ClassVar

import numpy as np

from corrnet_lab import checks
from corrnet_lab.checks import AUTO
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.base import MultiViewModel, settings
from corrnet_lab.numerics.canonical import Canonical

AUTO_COMPONENTS = 50


@settings
class CanonicalProjection(MultiViewModel):
    """Components come strongest first. Those beyond the data's rank are zero, with a warning.

    Args:
        weighting: Multiplies each component by its training correlation to this power, which changes cosines and
            no correlation. It may be set after the fit. "auto" is the model's published form, and lets a task that
            compares by cosine choose on validation data.

    Attributes:
        means_, weights_: A view's unweighted codes are (features - means_[i]) @ weights_[i].
        canonical_correlations_: The maximised values, on the training rows. They overstate the truth
            when rows are few; `score` on held-out rows does not.
    """

    # Whether the published codes are the outputs themselves. The linear CCA then applies only with a `weighting`.
    aligns_outputs: ClassVar[bool] = False

    _: KW_ONLY
    weighting: float | str = AUTO

    def check_params(self) -> None:
        checks.non_negative("weighting", self.weighting, AUTO)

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
        return np.ascontiguousarray(np.pad(matrix, [(0, 0), (0, len(self.canonical_correlations_) - matrix.shape[1])]))

    def _project(self, features: np.ndarray, view: int) -> np.ndarray:
        return self._weighted((features - self.means_[view]) @ self.weights_[view])

    def _weighted(self, codes: np.ndarray) -> np.ndarray:
        return codes if self.weighting == AUTO else codes * self.canonical_correlations_ ** float(self.weighting)


def leaves_weighting_open(model: MultiViewModel) -> bool:
    return getattr(model, "weighting", None) == AUTO and not model.rotation_


def weighted(model: Any, weighting: float | str) -> MultiViewModel:
    """The same fit with this `weighting`, if the model leaves that open."""
    return copy.copy(model).set_params(weighting=weighting) if leaves_weighting_open(model) else model


def component_limit(n_components: int | str) -> int:
    return AUTO_COMPONENTS if n_components == AUTO else int(n_components)
