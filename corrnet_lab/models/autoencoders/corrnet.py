from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Any

from corrnet_lab import checks
from corrnet_lab.models.autoencoders.base import SharedCodeAutoencoder
from corrnet_lab.models.autoencoders.network import TERMS, CorrNetNetwork
from corrnet_lab.models.base import settings
from corrnet_lab.training.network import Network


@settings
class CorrNet(SharedCodeAutoencoder):
    """Correlational neural network (Chandar, Khapra, Larochelle and Ravindran 2016, section 2).

    With z = (x, y), h(z) = f(W x + V y + b), an absent view set to 0, and g the decoder, it minimises

        L(z, g(h(z))) + L(z, g(h(x))) + L(z, g(h(y))) - corr_weight * corr(h(X), h(Y)),

    where corr sums Pearson's correlation over the hidden units, within each batch.

    Args:
        corr_weight: The paper's lambda.
        terms: Any of section 5.6's terms. L1 to L3 are the three above and L4 is the correlation;
            L5 is y from x, L6 x from y, L7 x from x, and L8 y from y.
        correlate: Whether corr sees the units "after" their activation, as in section 2, or "before" it,
            as in the authors' code for bags of words.

    `SharedCodeAutoencoder` has the other settings, and the departures from the paper.
    """

    corr_weight: float = 2.0
    _: KW_ONLY
    terms: Sequence[str] = ("L1", "L2", "L3", "L4")
    correlate: str = "after"

    def check_params(self) -> None:
        super().check_params()
        checks.non_negative("corr_weight", self.corr_weight)
        checks.subset("terms", self.terms, TERMS)
        checks.one_of("correlate", self.correlate, "after", "before")

    def _recipe(self, kinds: list[str]) -> dict[str, Any]:
        return self._autoencoder_recipe(kinds, sorted(self.terms), self.corr_weight) | {"correlate": self.correlate}

    def _build(self) -> list[Network]:
        return [CorrNetNetwork(self.n_features_per_view_, self.recipe_)]
