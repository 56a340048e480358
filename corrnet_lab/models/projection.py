"""The last step of every CCA-type model: a linear map of its features."""

import warnings

import numpy as np

from corrnet_lab.checks import AUTO
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.numerics.canonical import Canonical

AUTO_COMPONENTS = 50


class CanonicalProjection:
    """Components come strongest first. Those beyond the data's rank are zero, with a warning.

    Attributes:
        means_, weights_: A view's codes are (features - means_[i]) @ weights_[i].
        canonical_correlations_: The maximised values, on the training rows. They overstate the truth
            when rows are few; `score` on held-out rows does not.
    """

    def _keep(self, solution: Canonical, n_components: int | str) -> None:
        found = len(solution.correlations)
        if not found:
            raise CorrNetLabError(f"{self!r} finds no direction in which both views vary. Check the data's scale.")
        missing = 0 if n_components == AUTO else int(n_components) - found
        if missing:
            warnings.warn(f"The data has only {found} of {n_components} components; the rest are zero.", stacklevel=4)
        self.means_ = solution.means
        # In the order that a saved file has, so that a loaded model gives the same bits.
        self.weights_ = [np.ascontiguousarray(np.pad(weights, [(0, 0), (0, missing)])) for weights in solution.weights]
        self.canonical_correlations_ = np.pad(solution.correlations, (0, missing))

    def _project(self, features: np.ndarray, view: int) -> np.ndarray:
        return (features - self.means_[view]) @ self.weights_[view]


def component_limit(n_components: int | str) -> int:
    return AUTO_COMPONENTS if n_components == AUTO else int(n_components)
