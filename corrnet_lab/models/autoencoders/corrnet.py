from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from corrnet_lab import checks
from corrnet_lab.checks import AUTO
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models import scaling
from corrnet_lab.models.autoencoders.corrnet_network import ACTIVATIONS, TERMS, CorrNetNetwork
from corrnet_lab.models.neural import NeuralModel
from corrnet_lab.models.views import check_paired
from corrnet_lab.numerics.blocks import map_rows

AUTHORS_RECIPE = {"tied": True, "optimizer": "rmsprop"}
STANDARDIZED_RECIPE = {"tied": False, "optimizer": "adam"}
LEARNING_RATES = {"sgd": 0.01, "rmsprop": 0.01, "adam": 0.003}


class CorrNet(NeuralModel):
    """Correlational neural network (Chandar, Khapra, Larochelle and Ravindran 2016, section 2).

    With z = (x, y), h(z) = f(W x + V y + b), an absent view set to 0, and g the decoder, it minimises

        L(z, g(h(z))) + L(z, g(h(x))) + L(z, g(h(y))) - corr_weight * corr(h(X), h(Y)),

    where corr sums Pearson's correlation over the hidden units, within each batch. Batches of unpaired
    rows minimise L(x, g(h(x))) and are shuffled in among the paired ones (section 2.3).

    Where the paper and its authors' code differ, this follows the code: L is averaged over the batch,
    and the squared error is halved. It departs from both in standardising real-valued views, which get
    a linear decoder, and in leaving each epoch's incomplete last batch out.

    Args:
        n_components: Hidden units.
        corr_weight: The paper's lambda.
        terms: Any of section 5.6's terms. L1 to L3 are the three above and L4 is the correlation;
            L5 is y from x, L6 x from y, L7 x from x, and L8 y from y.
        loss: "squared_error" or "cross_entropy". "auto" is the latter for a binary view.
        standardize: Whether to standardise the views and decode linearly, or else to take them as they
            are and decode through a sigmoid. "auto" standardises a view unless it fills [0, 1].
        tied: Whether each decoder is its encoder, transposed.
        activation: f: "sigmoid", "tanh" or "identity".
        optimizer: "sgd", "rmsprop" or "adam".
        epochs: "auto" is 50, or enough for 1,000 updates.
        compile: Whether to compile the training step. "auto" does so for long fits.
        precision: "auto" lets a compiled step multiply in bfloat16 where that is fast; "float32" does not.

    For `tied`, `optimizer` and `learning_rate`, "auto" is the authors' recipe unless a view
    is standardised. `recipe_` holds what was chosen.
    """

    uses_unpaired = True

    def __init__(
        self,
        n_components: int = 50,
        corr_weight: float = 2.0,
        *,
        terms: Sequence[str] = ("L1", "L2", "L3", "L4"),
        loss: str = AUTO,
        standardize: bool | str = AUTO,
        tied: bool | str = AUTO,
        activation: str = "sigmoid",
        optimizer: str = AUTO,
        learning_rate: float | str = AUTO,
        epochs: int | str = AUTO,
        batch_size: int = 100,
        compile: bool | str = AUTO,
        precision: str = AUTO,
        device: str = AUTO,
        random_state: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.corr_weight = corr_weight
        self.terms = terms
        self.loss = loss
        self.standardize = standardize
        self.tied = tied
        self.activation = activation
        self.optimizer = optimizer
        self.learning_rate = learning_rate
        self.epochs = epochs
        self.batch_size = batch_size
        self.compile = compile
        self.precision = precision
        self.device = device
        self.random_state = random_state

    def check_params(self) -> None:
        super().check_params()
        checks.non_negative("corr_weight", self.corr_weight)
        checks.subset("terms", self.terms, TERMS)
        checks.one_of("loss", self.loss, AUTO, "squared_error", "cross_entropy")
        checks.one_of("standardize", self.standardize, AUTO, True, False)
        checks.one_of("tied", self.tied, AUTO, True, False)
        checks.one_of("activation", self.activation, *ACTIVATIONS)

    def reconstruct(self, views: Any) -> list[np.ndarray]:
        """Both views in their own units, decoded from the code of those views that are not None."""
        given = {view: matrix for view, matrix in enumerate(self._check_new(views)) if matrix is not None}
        check_paired(views, list(given.values()), min_rows=1)
        network = self._trained_network()

        def rebuild(target: int, *blocks: np.ndarray) -> np.ndarray:
            inputs = {view: self._network_input(rows, view, network) for view, rows in zip(given, blocks, strict=True)}
            outputs = network.reconstruct([inputs.get(view) for view in range(self.n_views)], target)
            return scaling.unstandardize(outputs.cpu().numpy(), self.moments_[target])

        return [map_rows(partial(rebuild, target), *given.values()) for target in range(self.n_views)]

    def _recipe(self, kinds: list[str]) -> dict[str, Any]:
        standardize, cross_entropy = zip(*map(self._view_recipe, range(self.n_views), kinds), strict=True)
        defaults = STANDARDIZED_RECIPE if any(standardize) else AUTHORS_RECIPE
        recipe: dict[str, Any] = {
            name: value if getattr(self, name) == AUTO else getattr(self, name) for name, value in defaults.items()
        }
        rate = LEARNING_RATES[recipe["optimizer"]] if self.learning_rate == AUTO else self.learning_rate
        return recipe | {
            "learning_rate": float(rate),
            "n_components": int(self.n_components),
            "corr_weight": float(self.corr_weight),
            "activation": self.activation,
            "terms": sorted(self.terms),
            "standardize": list(standardize),
            "cross_entropy": list(cross_entropy),
            # Glorot's bound, which the authors multiply by 4 for sigmoid units on inputs in [0, 1].
            "init_gain": [4 if self.activation == "sigmoid" and not scaled else 1 for scaled in standardize],
        }

    def _view_recipe(self, view: int, kind: str) -> tuple[bool, bool]:
        """Whether a view of this kind is standardised, and whether its error is the cross-entropy."""
        wants_sigmoid = self.standardize is False or self.loss == "cross_entropy"
        if wants_sigmoid and kind == scaling.REAL:
            setting = "standardize=False" if self.standardize is False else "loss='cross_entropy'"
            raise CorrNetLabError(f"{setting} needs values in [0, 1], and views[{view}] has others. Use 'auto'.")
        if wants_sigmoid and self.standardize is True:
            raise CorrNetLabError("loss='cross_entropy' cannot go with standardize=True. Leave one at 'auto'.")
        fills_unit = kind in (scaling.BINARY, scaling.UNIT)
        standardize = self.standardize is True or not (wants_sigmoid or fills_unit)
        by_default = self.loss == AUTO and kind == scaling.BINARY and not standardize
        return standardize, by_default or self.loss == "cross_entropy"

    def _build(self) -> CorrNetNetwork:
        return CorrNetNetwork(self.n_features_per_view_, self.recipe_)
