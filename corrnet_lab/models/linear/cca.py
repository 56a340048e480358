from dataclasses import KW_ONLY

from corrnet_lab import checks
from corrnet_lab.checks import AUTO
from corrnet_lab.models.base import Encoder, FitInput, settings
from corrnet_lab.models.projection import CanonicalProjection, component_limit
from corrnet_lab.numerics.blocks import Matrix
from corrnet_lab.numerics.canonical import Canonical, solve_cca


@settings
class CCA(CanonicalProjection):
    """Regularised canonical correlation analysis (Hotelling 1936; ridge form of Vinod 1976).

    Maximises tr(W' Cxy V) subject to W'(Cxx + Rx)W = V'(Cyy + Ry)V = I, by one SVD in float64.

    Args:
        n_components: Width of the codes. "auto" is 50, or the data's rank if that is lower.
        reg: The ridge R as a share of the variance, so that units do not matter.
        standardize: Whether that is each column's own variance, or else the view's mean variance.
            The latter suits columns in one unit, some of them nearly constant, such as pixels.

    Attributes:
        loadings_: Per view, each column's correlation with each component on the training rows.
    """

    n_components: int | str = AUTO
    reg: float = 1e-4
    _: KW_ONLY
    standardize: bool = True

    def check_params(self) -> None:
        super().check_params()
        checks.integer("n_components", self.n_components, 1, AUTO)
        checks.non_negative("reg", self.reg)
        checks.one_of("standardize", self.standardize, True, False)

    def _fit(self, data: FitInput) -> None:
        self._keep(solution := self._solve(data.views, component_limit(self.n_components)), self.n_components)
        self.loadings_ = [self._padded(own) for own in solution.loadings or []]

    def _solve(self, views: list[Matrix], limit: int) -> Canonical:
        return solve_cca(views, self.reg, self.standardize, limit)

    def _encoder(self, view: int) -> Encoder:
        return lambda rows: self._project(rows, view)
