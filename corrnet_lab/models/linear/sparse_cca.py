import copy
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

import numpy as np

from corrnet_lab import checks
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.base import FitInput
from corrnet_lab.models.linear.base import LinearModel
from corrnet_lab.models.projection import component_limit
from corrnet_lab.models.sizes import Size
from corrnet_lab.numerics.selecting import Selection, selecting_bytes


class SparseCCA(LinearModel):
    """Sparse CCA (Witten, Tibshirani and Hastie 2009), for two or more views, with an exact number of variables.

    Columns are standardised. Weights of length 1, with `n_selected` that are not 0, maximise the sum over pairs of
    views of their components' covariance. In place of the paper's L1 bound, each step keeps the largest weights (Yuan
    and Zhang 2013). It starts from PLS and from the most correlated pairs of columns, and keeps the best end.

    A later component's weights are chosen for what the view's earlier components leave unexplained. They apply to
    the columns as they are, so `weights_` stays exactly sparse, and components may correlate with each other.
    """

    cli_name = "sparse_cca"
    positional = ("n_components", "n_selected")
    n_fit_views = None
    selects_columns = True
    shares_work_along = "n_selected"

    n_selected: int | Sequence[int] = setting(
        20,
        "The columns in each component: one number, or one for each view. A view with fewer gives all that vary.",
        checks.either(checks.integer(1), checks.list_of(checks.integer(1), "a list with one for each view")),
        search=(2, 200),
    )

    def _check_limits(self, sizes: list[Size]) -> None:
        if np.ndim(self.n_selected) and np.size(self.n_selected) != len(sizes):
            raise CorrNetLabError(f"n_selected={self.n_selected!r} needs one number for each of {len(sizes)} views.")

    def _memory(self, sizes: list[Size]) -> float:
        scaled = sum(8 * size.entries if size.stored is None else 12 * size.stored for size in sizes)
        widths = [size.n_columns for size in sizes]
        return scaled + selecting_bytes(sizes[0].n_rows, widths, component_limit(self.n_components))

    def fits_along(self, name: str, values: Iterable[Any], views: Any, **options: Any) -> Iterator[Self]:
        if not self._shares_work(name, options):
            yield from super().fits_along(name, values, views, **options)
            return
        begun, data = self._begun(views, impute=options.get("impute"))
        selection = Selection(begun._stepped(data).views)
        for value in values:
            (model := copy.copy(begun).set_params(n_selected=value)).check_size(data.views)
            model._solve(selection)
            model._add_decoders(data)
            yield model

    def _fit(self, data: FitInput) -> None:
        self._solve(Selection(data.views))

    def _solve(self, selection: Selection) -> None:
        counts = np.broadcast_to(self.n_selected, len(selection.views)).tolist()
        self._keep(selection.solved(counts, component_limit(self.n_components)), self.n_components)
