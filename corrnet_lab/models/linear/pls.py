from corrnet_lab.declaring import setting
from corrnet_lab.models.base import FitInput
from corrnet_lab.models.linear.base import CovarianceModel
from corrnet_lab.numerics.canonical import Canonical, Problem


class PLS(CovarianceModel):
    """Partial least squares (Tucker 1958; Wegelin 2000), for two or more views.

    Weights of length 1 maximise the covariance of the views' components, where CCA's maximise their correlation. For
    two views they are the singular vectors of the cross-covariance, as in scikit-learn's `PLSSVD`. For more, they
    are the eigenvectors of all cross-covariances together, and each view's part is scaled to length 1.

    Components are ordered by covariance, and may correlate with each other. `canonical_correlations_` has their
    training correlations.
    """

    n_fit_views = None

    standardize: bool = setting(
        True, "Whether each column is scaled to variance 1, or else each view as a whole.", search=[True, False]
    )

    def _fit(self, data: FitInput) -> None:
        self._solved(Problem(data.views, self.standardize))

    def _solve(self, problem: Problem, limit: int) -> Canonical:
        return problem.pls(limit)
