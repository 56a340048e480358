"""What the tasks that compare codes by cosine share."""

from abc import abstractmethod
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from corrnet_lab.checks import AUTO
from corrnet_lab.data.dataset import Data
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.base import MultiViewModel
from corrnet_lab.tasks.base import Outcome, Task

# The published form comes first, and so wins a tie.
WEIGHTINGS = (AUTO, 0, 0.5, 1, 2, 4, 8)

type Embedder = Callable[[Any, int], np.ndarray]


class CosineTask(Task):
    """A model with weighting="auto" gets the best of `WEIGHTINGS` on tuning data, and the record says which."""

    @abstractmethod
    def grade(self, model: Any, data: Any) -> Outcome: ...

    def evaluate(self, model: Any, data: Any) -> dict[str, float]:
        return self.grade(model, data).metrics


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
