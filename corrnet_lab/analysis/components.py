"""Any model's codes as canonical components, which are ordered and count each direction once."""

from typing import Any

import numpy as np
from sklearn.base import clone

from corrnet_lab.analysis.sample import Sample
from corrnet_lab.checks import AUTO
from corrnet_lab.models.base import MultiViewModel
from corrnet_lab.models.projection import AUTO_COMPONENTS
from corrnet_lab.models.scaling import moments_of, standardize
from corrnet_lab.numerics.blocks import dense, limited
from corrnet_lab.numerics.canonical import solve_shared
from corrnet_lab.numerics.columns import reciprocal, standardized
from corrnet_lab.registry import is_built_in

TRAINING_ROWS = 50_000


def codes_of(model: MultiViewModel, views: list[Any]) -> list[np.ndarray]:
    return [model.transform_view(rows, view) for view, rows in enumerate(views[: model.n_encoded])]


def is_ordered(model: MultiViewModel) -> bool:
    """Whether its codes are canonical components already, or have no second view that could order them."""
    return model.ordered or model.n_encoded == 1


def with_leading(model: Any, count: int) -> Any:
    """An unfitted model with the same leading components. One that is solved directly is spared the others."""
    is_solved = model.ordered and not (model.trains_in_epochs or model.chooses_itself)
    if not (is_solved and is_built_in(type(model))) or model.n_components == AUTO:
        return model
    return clone(model).set_params(n_components=min(count, int(model.n_components)))


def uncentred_components(model: MultiViewModel, train: Sample, views: list[Any]) -> list[np.ndarray]:
    """For correlations, which need no means. An ordered model is then spared a pass over its training rows."""
    return (
        codes_of(model, views)
        if is_ordered(model) and not model.removes_condition
        else Components(model, train).of(views)
    )


class Components:
    """A model that is fitted on `train`, with the further linear steps that are fitted there too.

    A model that removes a condition's effect is graded on what a regression on the condition leaves of its codes.
    """

    def __init__(self, model: Any, train: Sample) -> None:
        self.model = model
        self.rows = limited(np.arange(train.n_rows), TRAINING_ROWS)
        views = train.rows(self.rows)
        self.training_codes = codes = codes_of(model, views)
        self.means = [coded.mean(axis=0, dtype=np.float64) for coded in codes]
        self.slopes: list[np.ndarray] = []
        if model.removes_condition:
            self.condition_moments = moments_of([condition := self.condition(views)])
            given = standardize(condition, self.condition_moments)
            self.slopes = [np.linalg.lstsq(given, coded)[0] for coded in self.centred(codes)]
        self.weights = self._rotations(self.residuals(codes, views))

    def centred(self, codes: list[np.ndarray]) -> list[np.ndarray]:
        return [coded - mean for coded, mean in zip(codes, self.means, strict=True)]

    def of(self, views: list[Any], codes: list[np.ndarray] | None = None) -> list[np.ndarray]:
        residuals = self.residuals(codes or codes_of(self.model, views), views)
        return [coded[:, : None if is_ordered(self.model) else AUTO_COMPONENTS] for coded in self._rotated(residuals)]

    def embedded(self, codes: list[np.ndarray]) -> list[np.ndarray]:
        """What the `embedding_model` makes of the same rows, less its training means."""
        return self._rotated(self.centred(codes))

    def embedding_model(self) -> MultiViewModel:
        """The model whose codes are the components."""
        return self.model if is_ordered(self.model) else self.model.rotated(self.means, self.weights)

    def residuals(self, codes: list[np.ndarray], views: list[Any]) -> list[np.ndarray]:
        if not self.slopes:
            return self.centred(codes)
        given = standardize(self.condition(views), self.condition_moments)
        return [coded - given @ slopes for coded, slopes in zip(self.centred(codes), self.slopes, strict=True)]

    def _rotated(self, codes: list[np.ndarray]) -> list[np.ndarray]:
        return [coded @ weights for coded, weights in zip(codes, self.weights, strict=True)]

    def _rotations(self, codes: list[np.ndarray]) -> list[np.ndarray]:
        n_rows, width = codes[0].shape
        if is_ordered(self.model):
            return [np.eye(width)] * len(codes)
        # A ridge of one row's share for each unit keeps faint directions from fitting the training rows by chance.
        weights = solve_shared(codes, width / n_rows, False, width).weights
        # A component keeps the spread that it has among the codes, so that distances stay much as the model made them.
        for coded, turn in zip(codes, weights, strict=True):
            components = coded @ turn
            spreads = np.linalg.norm(coded.T @ standardized(components), axis=0) / (n_rows - 1)
            turn *= spreads * reciprocal(components.std(axis=0, ddof=1))
        return [np.pad(turn, [(0, 0), (0, width - turn.shape[1])]) for turn in weights]

    def condition(self, views: list[Any]) -> np.ndarray:
        return dense(self.model.checked([None, None, views[2]])[2])
