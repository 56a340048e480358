from typing import Any

import numpy as np

from corrnet_lab import checks
from corrnet_lab.checks import AUTO
from corrnet_lab.data.pretrained.hub import revision_of
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.base import FitInput
from corrnet_lab.models.linear.base import LinearModel
from corrnet_lab.models.sizes import Size
from corrnet_lab.numerics.blocks import Matrix
from corrnet_lab.numerics.canonical import Canonical, check_solvable, solving_bytes, with_fixed_signs
from corrnet_lab.numerics.columns import reciprocal
from corrnet_lab.numerics.covariance import covariances
from corrnet_lab.numerics.named import encoder_of
from corrnet_lab.text.encoded import EncodedCorpus


class TiedCCA(LinearModel):
    """One set of weights for two views in the same space, such as one pretrained encoder's features of both.

    With D the covariance of the differences between partners, scaled to a mean variance of 1, it maximises
    tr(W' Cxy W) subject to W'((1 - shrinkage) D + shrinkage I)W = I. That plays down the directions in which partners
    differ, as within-class covariance normalisation does (Hatch et al. 2006). With shrinkage=1, W only turns the
    axes, so the cosines are those of the centred features.

    Of a text that has both words and features, it reads the features. A row that has none gets a code of zeros.
    """

    cli_name = "tied_cca"
    positional = ("n_components", "shrinkage")
    needs_same_columns = True
    takes_steps = False

    n_components: int | str = setting(
        AUTO, 'The width of the codes. "auto" is that of the views.', checks.integer(1, AUTO)
    )
    shrinkage: float = setting(
        0.9,
        "How near it stays to the features as they are. 1 keeps their cosines.",
        checks.number(0.001, maximum=1),
        search=[0.1, 0.25, 0.5, 0.75, 0.9, 0.97, 1.0],
    )

    def own_views(self, views: list[Any]) -> list[Any]:
        if not all(isinstance(view, EncodedCorpus) for view in views[:2]):
            return super().own_views(views)
        both = (views[0].places >= 0) & (views[1].places >= 0)
        return [view.features[view.places[both]] for view in views[:2]]

    def checked(self, views: Any, argument: str = "views") -> list[Matrix | None]:
        def features(index: int, view: Any) -> Any:
            if not isinstance(view, EncodedCorpus):
                return view
            lacking, found = view.places[:, None] < 0, view.features[view.places]
            return np.where(lacking, self.means_[index], found)

        return super().checked(
            [features(*each) for each in enumerate(views)] if isinstance(views, list) else views, argument
        )

    def _check_limits(self, sizes: list[Size]) -> None:
        if len({size.n_columns for size in sizes}) > 1:
            raise CorrNetLabError(f"TiedCCA needs the same columns in both views; got {[s.n_columns for s in sizes]}.")
        check_solvable(sizes[0].n_columns, sizes[0].n_columns)

    def _memory(self, sizes: list[Size]) -> float:
        return solving_bytes(sizes[0].n_rows, [size.n_columns for size in sizes])

    def _fit(self, data: FitInput) -> None:
        if self.encoders_ and not share_an_encoder(data.given):
            raise CorrNetLabError("TiedCCA needs the same encoder for both views. Use CCA (model=cca).")
        self._keep(_solution(data.views, self.shrinkage, self.n_components), self.n_components)


def share_an_encoder(views: list[Any]) -> bool:
    encoders = list(map(encoder_of, views))
    return len(views) == 2 and all(encoders) and len({revision_of(str(each)) for each in encoders}) == 1


def _solution(views: list[Matrix], shrinkage: float, n_components: int | str) -> Canonical:
    moments = covariances(views)
    (first, second), shared = moments.within, (moments.between + moments.between.T) / 2
    # Rounding leaves a little variance even where all partners are equal.
    variances, axes = np.linalg.eigh(first + second - 2 * shared)
    variances = variances.clip(min=1e-12 * np.trace(first))
    whitener = axes / np.sqrt((1 - shrinkage) * variances / variances.mean() + shrinkage)
    turn = np.linalg.eigh(whitener.T @ shared @ whitener)[1][:, ::-1]
    (weights,) = with_fixed_signs([whitener @ turn[:, : None if n_components == AUTO else int(n_components)]])

    def spread(matrix: np.ndarray) -> np.ndarray:
        return np.einsum("ij,ij->j", weights, matrix @ weights)

    deviations = [np.sqrt(spread(each).clip(min=0)) for each in (first, second)]
    loadings = [
        each @ weights * np.outer(reciprocal(np.sqrt(each.diagonal().clip(min=0))), reciprocal(deviation))
        for each, deviation in zip((first, second), deviations, strict=True)
    ]
    correlations = (spread(shared) * reciprocal(deviations[0] * deviations[1])).clip(0, 1)
    return Canonical(moments.means, [weights, weights], correlations, loadings)
