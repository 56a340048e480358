import copy
from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY
from typing import Any, Self

from corrnet_lab import checks
from corrnet_lab.checks import AUTO
from corrnet_lab.models.base import Encoder, FitInput, settings
from corrnet_lab.models.projection import CanonicalProjection, component_limit
from corrnet_lab.models.sizes import Size
from corrnet_lab.numerics.canonical import Canonical, Problem, check_solvable, solving_bytes


@settings
class CCA(CanonicalProjection):
    """Regularised canonical correlation analysis (Hotelling 1936; ridge form of Vinod 1976).

    Maximises tr(W' Cxy V) subject to W'(Cxx + Rx)W = V'(Cyy + Ry)V = I, by one SVD in float64.

    Args:
        n_components: Width of the codes. "auto" is 50, or the data's rank if that is lower.
        reg: The ridge R as a share of the variance, so that units do not matter.
        standardize: Whether that is each column's own variance, or else the view's mean variance.
            The latter suits columns in one unit, some of them nearly constant, such as pixels.

    Attributes:
        loadings_: Per view, each column's correlation with each component on the training rows.
    """

    n_components: int | str = AUTO
    reg: float = 1e-4
    _: KW_ONLY
    standardize: bool = True

    def check_params(self) -> None:
        super().check_params()
        checks.integer("n_components", self.n_components, 1, AUTO)
        checks.non_negative("reg", self.reg)
        checks.one_of("standardize", self.standardize, True, False)

    def ridge_path(self, views: Any, ridges: Iterable[float], *, impute: str | None = None) -> Iterator[Self]:
        """A fitted copy for each of `ridges`, as its `reg`. The rows are read once, so each costs little."""
        for reg in (ridges := list(ridges)):
            checks.non_negative("reg", reg)
        model, data = self._begun(views, None, None, impute, None)
        problem = Problem(data.views, self.standardize)
        return (copy.copy(model).set_params(reg=reg)._solved(problem) for reg in ridges)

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
        self.loadings_ = [self._padded(own) for own in solution.loadings or []]
        return self

    def _solve(self, problem: Problem, limit: int) -> Canonical:
        return problem.cca(self.reg, limit)

    def _encoder(self, view: int) -> Encoder:
        return lambda rows: self._project(rows, view)
