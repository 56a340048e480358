from collections.abc import Sequence
from typing import Any

from corrnet_lab import checks
from corrnet_lab.checks import AUTO
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.autoencoders.base import SharedCodeAutoencoder
from corrnet_lab.models.autoencoders.network import TERMS, CorrNetNetwork, trained_roles
from corrnet_lab.models.base import FitInput
from corrnet_lab.training.network import Network


class CorrNet(SharedCodeAutoencoder):
    """Correlational neural network (Chandar, Khapra, Larochelle and Ravindran 2016, section 2).

    With z = (x, y), h(z) = f(W x + V y + b), an absent view set to 0, and g the decoder, it minimises

        L(z, g(h(z))) + L(z, g(h(x))) + L(z, g(h(y))) - corr_weight * corr(h(X), h(Y)),

    where corr sums Pearson's correlation over the hidden units, within each batch. These are the terms L1 to L4 of
    section 5.6. L5 is y from x, L6 x from y, L7 x from x, and L8 y from y.

    An encoder or a decoder that no term trains is refused when it is used.
    `SharedCodeAutoencoder` has the departures from the paper.

    Attributes:
        autoencoded_views_: Those that had unpaired rows, which train a view's encoder and decoder whatever the terms.
    """

    cli_name = "corrnet"
    positional = ("n_components", "corr_weight")

    learning_rate: float | str = setting(AUTO, search=(1e-4, 0.2))
    corr_weight: float = setting(
        2.0, "The paper's lambda: the weight of the correlation.", checks.number(0), search=(0.01, 100.0)
    )
    terms: Sequence[str] = setting(
        ("L1", "L2", "L3", "L4"), "The terms of the loss, as in section 5.6.", checks.subset(TERMS)
    )
    correlate: str = setting(
        "after",
        "Correlate the units after their activation, or before it, as the authors' code for words does.",
        ["after", "before"],
    )

    def check_rebuilds(self) -> None:
        if untrained := self._untrained()[1]:
            self._refuse(f"decoder of views[{min(untrained)}], so it cannot rebuild the views")

    def check_encodes(self, view: int) -> None:
        if view in self._untrained()[0]:
            self._refuse(f"encoder of views[{view}], so that view has no codes")

    def _refuse(self, part: str) -> None:
        used = self._as_used()
        terms = f"terms=[{','.join(used['terms'])}]" + " and corr_weight=0" * (not used["corr_weight"])
        raise CorrNetLabError(f"With {terms}, {type(self).__name__} never trains the {part}. Add the terms L2 and L3.")

    def _untrained(self) -> tuple[set[int], set[int]]:
        """The views whose encoders, and those whose decoders, have no part in the loss."""
        used, pairs = self._as_used(), self._pairs()
        encoded, decoded = (
            {pair[role] for pair in pairs for role in roles}
            for roles in trained_roles(used["terms"], used["corr_weight"])
        )
        views = {view for pair in pairs for view in pair}.difference(getattr(self, "autoencoded_views_", ()))
        # A tied encoder learns from decoding. The converse fails: encoding teaches a decoder no scale and no bias.
        return views - encoded - (decoded if used["tied"] else set()), views - decoded

    def _as_used(self) -> dict[str, Any]:
        """Before the fit, tied="auto" may still be true."""
        return getattr(self, "recipe_", None) or self.get_params()

    def _pairs(self) -> list[Sequence[int]]:
        """The views that meet in a batch, as x and y."""
        return [(0, 1)]

    def _fit(self, data: FitInput) -> None:
        super()._fit(data)
        self.autoencoded_views_ = [view for view, rows in enumerate(data.unpaired) if rows is not None]

    def _recipe(self, kinds: list[str]) -> dict[str, Any]:
        return super()._recipe(kinds) | {"terms": sorted(self.terms)}

    def _build(self) -> list[Network]:
        return [CorrNetNetwork(self.n_features_per_view_, self.recipe_)]
