import warnings

import numpy as np

from corrnet_lab import checks
from corrnet_lab.checks import AUTO
from corrnet_lab.models.base import Encoder, FitInput, MultiViewModel
from corrnet_lab.numerics.canonical import solve_cca

AUTO_COMPONENTS = 50


class CCA(MultiViewModel):
    """Regularised canonical correlation analysis (Hotelling 1936; ridge form of Vinod 1976).

    Maximises tr(W' Cxy V) subject to W'(Cxx + Rx)W = V'(Cyy + Ry)V = I, by one SVD in float64.
    Components come strongest first, and the first view's largest standardised weight is positive.

    Args:
        n_components: Width of the codes. "auto" is 50, or the data's rank if that is lower.
            Components beyond the rank are zero, with a warning.
        reg: The ridge R as a share of the variance, so that units do not matter.
        standardize: Whether that is each column's own variance, or else the view's mean variance.
            The latter suits columns in one unit, some of them nearly constant, such as pixels.

    Attributes:
        means_, weights_: A view's codes are (view - means_[i]) @ weights_[i].
        canonical_correlations_: The maximised values, on the training rows. They overstate the truth
            when rows are few; `score` on held-out rows does not.
    """

    def __init__(self, n_components: int | str = AUTO, reg: float = 1e-4, *, standardize: bool = True) -> None:
        self.n_components = n_components
        self.reg = reg
        self.standardize = standardize

    def check_params(self) -> None:
        checks.integer("n_components", self.n_components, 1, AUTO)
        checks.non_negative("reg", self.reg)
        checks.one_of("standardize", self.standardize, True, False)

    def _fit(self, data: FitInput) -> None:
        solution = solve_cca(data.views, self.reg, self.standardize)
        rank = len(solution.correlations)
        width = min(AUTO_COMPONENTS, rank) if self.n_components == AUTO else int(self.n_components)
        if width > rank:
            warnings.warn(f"The data has only {rank} of {width} components; the rest are zero.", stacklevel=3)
        padding = (0, max(0, width - rank))
        self.means_ = solution.means
        self.weights_ = [np.pad(weights[:, :width], [(0, 0), padding]) for weights in solution.weights]
        self.canonical_correlations_ = np.pad(solution.correlations[:width], padding)

    def _encoder(self, view: int) -> Encoder:
        return lambda rows: (rows - self.means_[view]) @ self.weights_[view]
