"""What the tasks that compare codes by cosine share."""

from abc import abstractmethod
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from corrnet_lab.checks import AUTO
from corrnet_lab.data.dataset import Data
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.base import MultiViewModel
from corrnet_lab.models.views import rows_of
from corrnet_lab.numerics.blocks import limited
from corrnet_lab.numerics.canonical import solve_shared
from corrnet_lab.tasks.base import Outcome, Task

# The published form comes first, and so wins a tie.
WEIGHTINGS = (AUTO, 0, 0.5, 1, 2, 4, 8)
CCA_ROWS, CCA_RIDGE = 50_000, 1e-4

type Embedder = Callable[[Any, int], np.ndarray]


class CosineTask(Task):
    """A model with weighting="auto" gets the best of `WEIGHTINGS` on tuning data, and the record says which."""

    weight_any: bool = setting(
        False, "Whether a model that has no weighting is offered one too, after a linear CCA of its codes."
    )

    @abstractmethod
    def grade(self, model: Any, data: Any) -> Outcome: ...

    def embedders(self, model: MultiViewModel, data: Data) -> dict[float | str, Embedder]:
        choices = embedders(model, data)
        if self.weight_any and "weighting" not in model.get_params() and model.learns and model.n_encoded != 1:
            choices |= _after_cca(choices[AUTO], data.train.views[: self._n_views(model)])
        return choices

    def _n_views(self, model: MultiViewModel) -> int:
        """How many it compares."""
        return 2


class RetrievalTask(CosineTask):
    def check(self, model: MultiViewModel) -> None:
        for part in (model, *model.parts.values()):
            if part.n_encoded == 1:
                raise CorrNetLabError(f"{type(part).__name__} encodes only one view, so it cannot retrieve.")


def embedders(model: MultiViewModel, data: Data) -> dict[float | str, Embedder]:
    """For each weighting that is open, the function from one view's rows to their centred codes."""
    origin = cache(lambda view: model.origin(data.train.views[view], view))

    def embedder(variant: MultiViewModel) -> Embedder:
        return lambda rows, view: variant.transform_view(rows, view).astype(np.float64) - origin(view)

    weightings = WEIGHTINGS if model.weighting_is_open else [model.get_params().get("weighting", AUTO)]
    return {weighting: embedder(model.weighted(weighting)) for weighting in weightings}


def _after_cca(embed: Embedder, views: list[Any]) -> dict[float | str, Embedder]:
    rows = limited(np.arange(views[0].shape[0]), CCA_ROWS)
    codes = [embed(rows_of(view, rows), index) for index, view in enumerate(views)]
    means, weights, correlations, _ = solve_shared(codes, CCA_RIDGE, True, codes[0].shape[1])

    def embedder(power: Any) -> Embedder:
        return lambda rows, view: (embed(rows, view) - means[view]) @ weights[view] * correlations**power

    return {power: embedder(power) for power in WEIGHTINGS[1:]}
