import copy
from collections.abc import Iterable, Iterator
from typing import Any, Self

from corrnet_lab import checks
from corrnet_lab.checks import AUTO
from corrnet_lab.declaring import setting
from corrnet_lab.models import decoders
from corrnet_lab.models.base import Encoder, FitInput
from corrnet_lab.models.projection import SolvedModel, component_limit
from corrnet_lab.models.sizes import Size
from corrnet_lab.numerics.canonical import Canonical, Problem, check_solvable, solving_bytes
from corrnet_lab.registry import is_built_in

# With so many rows for each column, the lightest ridge is enough.
AMPLE_ROWS_PER_COLUMN = 100


class CCA(SolvedModel):
    """Regularised canonical correlation analysis (Hotelling 1936; ridge form of Vinod 1976).

    Maximises tr(W' Cxy V) subject to W'(Cxx + Rx)W = V'(Cyy + Ry)V = I, by one SVD in float64.

    standardize=False suits columns in one unit, some of them nearly constant, such as pixels.

    Attributes:
        loadings_: Per view, each column's correlation with each component on the training rows.
    """

    positional = ("n_components", "reg")
    shares_work_along = "reg"
    few_ridges = (1e-4, 1e-2, 0.1, 1, 10)

    reg: float = setting(
        1e-4,
        "The ridge, as a share of the variance, so that units do not matter.",
        checks.number(0),
        search=(1e-5, 100.0),
    )
    standardize: bool = setting(
        True, "Whether that is each column's own variance, or else the view's mean variance.", search=[True, False]
    )

    def ridge_path(self, views: Any, ridges: Iterable[float], *, impute: str | None = None) -> Iterator[Self]:
        """A fitted copy for each of `ridges`, as its `reg`. The rows are read once, so each costs little."""
        for reg in (ridges := list(ridges)):
            checks.number(0).require("reg", reg)
        model, data = self._begun(views, impute=impute)
        problem = Problem(model._stepped(data).views, self.standardize)
        return (copy.copy(model).set_params(reg=reg)._solved(problem) for reg in ridges)

    def fits_along(self, name: str, values: Iterable[Any], views: Any, **options: Any) -> Iterator[Self]:
        fits_as_usual = is_built_in(type(self))  # a subclass may fit or encode in its own way
        if name != "reg" or not fits_as_usual or options.get("unpaired"):
            return super().fits_along(name, values, views, **options)
        return self.ridge_path(views, values, impute=options.get("impute"))

    def ridges(self, n_rows: int, n_columns: int) -> list[Any]:
        return super().ridges(n_rows, n_columns)[: 1 if n_rows >= AMPLE_ROWS_PER_COLUMN * n_columns else None]

    def _check_limits(self, sizes: list[Size]) -> None:
        for size in sizes:
            check_solvable(size.n_rows, size.n_columns)

    def _memory(self, sizes: list[Size]) -> float:
        n_rows, widths = sizes[0].n_rows, [size.n_columns for size in sizes]
        bases = [size.entries for size in sizes if size.n_columns > n_rows] or [0]
        weights = 4 * sum(widths) * min(component_limit(self.n_components), n_rows, *widths)
        solving = solving_bytes(n_rows, [min(n_rows, width) for width in widths])
        return 8 * sum(bases) + max(8 * max(bases), solving + 8 * weights)

    def _fit(self, data: FitInput) -> None:
        self._solved(Problem(data.views, self.standardize))

    def _solved(self, problem: Problem) -> Self:
        self._keep(solution := self._solve(problem, component_limit(self.n_components)), self.n_components)
        self.loadings_ = [self._padded(of_view) for of_view in solution.loadings or []]
        # A subclass from elsewhere may change the codes afterwards.
        if is_built_in(type(self)) and decoders.are_small(
            len(self.canonical_correlations_), self.n_features_per_view_, len(self.weights_)
        ):
            self.decoders_ = problem.decoders(list(map(self.weighted(AUTO, anew=True)._weighted, self.weights_)))
        return self

    def _solve(self, problem: Problem, limit: int) -> Canonical:
        return problem.cca(self.reg, limit)

    def _encoder(self, view: int) -> Encoder:
        return lambda rows: self._project(rows, view)

    def _torch_layers(self, view: int) -> list[Any]:
        return self._projection_layers(view)
