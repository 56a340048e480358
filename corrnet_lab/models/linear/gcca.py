from corrnet_lab.models.linear.cca import CCA
from corrnet_lab.numerics.canonical import Canonical, Problem


class GCCA(CCA):
    """Generalised CCA for any number of views (Horst 1961, MAXVAR).

    It finds the white T that minimises the sum over views of |T - X_j W_j|^2, and each view then projects alone.
    With J views, `canonical_correlations_` is (eigenvalue - 1) / (J - 1), which for two is CCA's value. The
    ridge enters each view's own block too, so that this holds for any `reg`.
    """

    n_fit_views = None
    learns_from_images = True

    def _solve(self, problem: Problem, limit: int) -> Canonical:
        return problem.gcca(self.reg, limit)
