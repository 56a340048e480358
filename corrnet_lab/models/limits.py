"""Refusing a fit that is too large, before it starts."""

from typing import Any

from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.sizes import Size, size_of
from corrnet_lab.models.steps.offered import TakesSteps
from corrnet_lab.models.views import (
    as_list,
    check_list,
)
from corrnet_lab.numerics import memory


class SizeLimits(TakesSteps):
    def check_size(self, views: Any, unpaired: Any = None) -> None:
        """Raise CorrNetLabError if a fit on `views` would pass this model's limits, or the memory that is available.

        It reads the views' shapes and a few values, so it takes no time. `fit` begins with it.
        """
        self.check_params()
        check_list(views := as_list(views), self.n_fit_views or 2, self.n_fit_views)
        sizes = list(map(size_of, views))
        if not all(size.n_rows and size.n_columns for size in sizes):
            return  # `fit` will say what is wrong with them
        if self.max_rows and (n_rows := sizes[0].n_rows) > self.max_rows:
            raise CorrNetLabError(
                f"{type(self).__name__} takes at most {self.max_rows:,} rows; got {n_rows:,}. {self.saving_memory}"
            )
        self._check_limits(sizes)
        alone = list(map(size_of, unpaired)) if self.uses_unpaired and isinstance(unpaired, list | tuple) else []
        working = max(self._step_bytes(sizes), self._memory(sizes), *(size.reading for size in sizes + alone))
        memory.require(working + sum(map(self._held, sizes + alone)), self._job(sizes), self.saving_memory)

    def _job(self, sizes: list[Size]) -> str:
        shapes = " and ".join(f"{size.n_rows:,} x {size.n_columns:,}" for size in sizes)
        return f"Fitting {type(self).__name__} on {shapes}"

    def _check_limits(self, sizes: list[Size]) -> None:
        """Refuse sizes that are too large on any machine."""

    def _memory(self, sizes: list[Size]) -> float:
        """The most bytes that `_fit` takes at once, apart from what is `_held`."""
        return 0

    def _held(self, size: Size) -> float:
        """The bytes of any copy of a view that lasts for the whole fit."""
        return 0 if self.accepts_sparse or size.stored is None else 8 * size.entries
