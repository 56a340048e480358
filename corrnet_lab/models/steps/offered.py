"""The steps as settings, and how a model that is not trained in epochs takes them."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from corrnet_lab import checks
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models import scaling
from corrnet_lab.models.abilities import Abilities
from corrnet_lab.models.fit_input import FitInput
from corrnet_lab.models.sizes import Size
from corrnet_lab.models.steps.neighbours import nearest_rows, walked
from corrnet_lab.models.steps.shifts import MOVES, shifted_columns
from corrnet_lab.numerics.blocks import Matrix, dense, map_rows

MAX_WALKED_ROWS = 200_000


class TakesSteps(Abilities):
    """A network draws its partners and shifts anew for each batch. Any other model gets one draw of them."""

    # False for a model that learns from something else than the rows of its views.
    takes_steps: ClassVar[bool] = True
    optional = ("walk", "image_height", "shift")

    walk: int = setting(
        0, "Take a row's partner from so many random steps among its ten nearest, to group classes.", checks.integer(0)
    )
    image_height: int | None = setting(
        None, "For views that are strips of one image, stored row by row: its height.", checks.integer(1, None)
    )
    shift: bool = setting(True, "With image_height, whether training moves images by a pixel.")

    @property
    def _shifts(self) -> bool:
        return bool(self.image_height and self.shift)

    def check_params(self) -> None:
        super().check_params()
        if (self.walk or self.image_height) and (self.needs_text or not self.takes_steps):
            remedy = " Give them to its parts." * bool(self.parts)
            raise CorrNetLabError(f"{type(self).__name__} takes neither walk nor image_height.{remedy}")

    def _step_bytes(self, sizes: list[Size]) -> float:
        """This also refuses sizes that the steps cannot take."""
        if self.walk and (n_rows := sizes[0].n_rows) > MAX_WALKED_ROWS:
            raise CorrNetLabError(
                f"walk={self.walk} compares all rows, so at most {MAX_WALKED_ROWS:,}; got {n_rows:,}."
            )
        for view, size in enumerate(sizes):
            if self.image_height and size.n_columns % self.image_height:
                raise CorrNetLabError(
                    f"image_height={self.image_height} does not divide views[{view}]'s {size.n_columns} columns."
                )
        if self._shifts and not self.trains_in_epochs:
            return 24 * sum(size.entries for size in sizes)
        return bool(self.walk) * sum(
            32 * (size.stored or 0) if size.stays_sparse else 20 * size.entries for size in sizes
        )

    def _kinds(self, parts: list[list[Matrix]]) -> list[str]:
        """Those of each view's parts. Pixels keep their common scale, or a shift would change their values."""
        kinds = list(map(scaling.kind_of, parts))
        if self.image_height and scaling.REAL in kinds:
            view = kinds.index(scaling.REAL)
            raise CorrNetLabError(f"image_height needs pixels from 0 to 1, and views[{view}] has others.")
        return [scaling.UNIT] * len(kinds) if self.image_height else kinds

    def _stepped(self, data: FitInput) -> FitInput:
        if self.trains_in_epochs or not (self.walk or self._shifts):
            return data
        views, random = data.views, np.random.default_rng(data.seed or 0)
        kinds, rows = self._kinds([[view] for view in views]), np.arange(views[0].shape[0])
        partners = [rows] * len(views)
        if self.walk:
            scales = zip(views, kinds, strict=True)
            moments = [None if kind in scaling.FILLS_UNIT else scaling.moments_of([view]) for view, kind in scales]
            neighbours = nearest_rows(views, moments)
            partners[1:] = (walked(rows, neighbours, self.walk, random) for _ in views[1:])
        if not self._shifts:
            return replace(data, views=[view[chosen] for view, chosen in zip(views, partners, strict=True)])
        images, moves = np.hstack(list(map(dense, views))), random.integers(len(MOVES), size=len(rows))
        shifts = shifted_columns([view.shape[1] for view in views], int(self.image_height or 0))

        def moved(chosen: np.ndarray, columns: np.ndarray) -> np.ndarray:
            def block(rows: np.ndarray, moves: np.ndarray) -> np.ndarray:
                sources = columns.take(moves.ravel(), axis=0)
                return images[rows, sources]

            return map_rows(block, chosen[:, None], moves[:, None], width=images.shape[1])

        return replace(data, views=list(map(moved, partners, shifts)))
