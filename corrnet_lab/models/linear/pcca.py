import numpy as np

from corrnet_lab.models.linear.cca import CCA


class PCCA(CCA):
    """Partial CCA (Rao 1969): CCA of what a regression on a third view leaves of the first two.

    `fit` takes [X, Y, Z]. As in Rotman et al. (2018), the directions are then applied to X and Y themselves, so
    `transform` needs no Z. Give Z far fewer columns than there are rows, or it explains everything.

    The regression's own ridge is `reg`, but at most 0.0001.
    """

    n_fit_views = 3
    n_encoded = 2
    removes_condition = True


class PPCCA(PCCA):
    """Probabilistic partial CCA (Mukuta and Harada 2014), at its maximum likelihood.

    With t ~ N(0, I), each view is its mean, plus a linear function of z, plus A t, plus Gaussian noise of any
    covariance. A view's code is the posterior mean of t with z at its mean: PCCA's component times the root of its
    correlation. `weighting` multiplies that further. The paper's variational forms are not implemented.
    """

    def _weighted(self, codes: np.ndarray) -> np.ndarray:
        return super()._weighted(codes * np.sqrt(self.canonical_correlations_))
