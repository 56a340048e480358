from dataclasses import KW_ONLY
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.preprocessing import normalize

from corrnet_lab import checks
from corrnet_lab.checks import AUTO
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.base import FitInput, MultiViewModel, settings
from corrnet_lab.models.projection import weighted
from corrnet_lab.models.views import as_list
from corrnet_lab.numerics.blocks import Matrix


@settings
class Concatenation(MultiViewModel):
    """Two models that are fitted apart, with their codes side by side (Rotman, Vulic and Reichart 2018).

    Each part is scaled to length 1, about which the paper is silent, so a cosine is the mean of the parts' cosines.
    A part that takes two views gets the first two. Only those two have codes.

    Args:
        first, second: Any two models. Copies of them are fitted, as `first_` and `second_`.
        weighting: For each part whose own is "auto".
    """

    n_fit_views = None
    n_encoded = 2

    first: Any = None
    second: Any = None
    _: KW_ONLY
    weighting: float | str = AUTO

    def check_params(self) -> None:
        checks.non_negative("weighting", self.weighting, AUTO)
        for name, part in (("first", self.first), ("second", self.second)):
            if not isinstance(part, MultiViewModel):
                raise CorrNetLabError(f"{name}={part!r} is not valid. Use a model, such as CCA().")
            part.check_params()

    def check_size(self, views: Any, unpaired: Any = None) -> None:
        super().check_size(views)
        for part in (self.first, self.second):
            part.check_size(part.own_views(as_list(views)))

    def join(self, parts: list[MultiViewModel], views: list[Any]) -> Self:
        """Take over two parts that are already fitted on `views`."""
        self.first_, self.second_ = parts
        self._note_columns(views)
        self.profiles_ = max((part.profiles_ or [] for part in parts), key=len)[:2] or None
        self.origins_ = [[part.origin(views[view], view) for view in (0, 1)] for part in parts]
        return self

    def _fit(self, data: FitInput) -> None:
        def fitted(name: str) -> MultiViewModel:
            part, checkpoint = clone(getattr(self, name)), data.checkpoint and Path(f"{data.checkpoint}.{name}")
            impute = "mean" if self.fill_values_ else None
            return part.fit(part.own_views(data.given), impute=impute, checkpoint=checkpoint)

        self.join([fitted("first"), fitted("second")], data.given)

    def _codes(self, matrix: Matrix, view: int, given: Any) -> np.ndarray:
        parts = zip((self.first_, self.second_), self.origins_, strict=True)
        codes = (weighted(part, self.weighting).transform_view(given, view) - origins[view] for part, origins in parts)
        return np.hstack([normalize(own) for own in codes])
