from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.preprocessing import normalize

from corrnet_lab import checks
from corrnet_lab.checks import AUTO
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models import decoders
from corrnet_lab.models.base import FitInput, MultiViewModel
from corrnet_lab.models.views import as_list
from corrnet_lab.numerics.blocks import Matrix


class Concatenation(MultiViewModel):
    """Two models that are fitted apart, with their codes side by side (Rotman, Vulic and Reichart 2018).

    Each part is scaled to length 1, about which the paper is silent, so a cosine is the mean of the parts' cosines.
    A part that takes two views gets the first two. Only those two have codes. Copies of the parts are fitted, as
    `first_` and `second_`.
    """

    positional = ("first", "second")
    n_fit_views = None
    learns_from_images = True
    n_encoded = 2
    accepts_sparse = True
    deterministic = True
    takes_steps = False

    first: Any = setting(None, "Any model. On the command line, its name.", config="dpcca_b")
    second: Any = setting(None, "Another.", config="noi")
    weighting: float | str = setting(AUTO, 'For each part whose own is "auto".', checks.number(0, AUTO))

    @property
    def parts(self) -> dict[str, MultiViewModel]:
        return {"first": self.first, "second": self.second}

    def check_params(self) -> None:
        super().check_params()
        for name, part in self.parts.items():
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
        if fills := max((part.fill_values_ or [] for part in parts), key=len):
            self.fill_values_ = self.fill_values_ or [*fills, *[None] * (len(views) - len(fills))]
        self.decoders_ = decoders.fitted(self, views, self.checked(views))
        return self

    def _fit(self, data: FitInput) -> None:
        def fitted(name: str) -> MultiViewModel:
            part, checkpoint = clone(getattr(self, name)), data.checkpoint and Path(f"{data.checkpoint}.{name}")
            impute = "mean" if self.fill_values_ else None
            validation = data.validation and part.own_views(data.validation.given)
            watching = {"validation": validation, "patience": data.patience, "callbacks": data.callbacks}
            return part.fit(part.own_views(data.given), impute=impute, checkpoint=checkpoint, **watching)

        self.join([fitted("first"), fitted("second")], data.given)

    def _codes(self, matrix: Matrix, view: int, given: Any) -> np.ndarray:
        parts = zip((self.first_, self.second_), self.origins_, strict=True)
        codes = (part.weighted(self.weighting).transform_view(given, view) - origins[view] for part, origins in parts)
        return np.hstack(list(map(normalize, codes)))

    def _torch_layers(self, view: int) -> list[Any]:
        from corrnet_lab.models.export import SideBySide

        modules = [part.weighted(self.weighting).to_torch(view) for part in (self.first_, self.second_)]
        return [SideBySide(modules, [origins[view] for origins in self.origins_])]
