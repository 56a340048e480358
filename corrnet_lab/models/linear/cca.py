import copy
from collections.abc import Iterable, Iterator
from typing import Any, Self

from corrnet_lab import checks
from corrnet_lab.declaring import setting
from corrnet_lab.models.base import FitInput
from corrnet_lab.models.linear.base import CovarianceModel
from corrnet_lab.numerics.canonical import Canonical, Problem

# With so many rows for each column, the lightest ridge is enough.
AMPLE_ROWS_PER_COLUMN = 100


class CCA(CovarianceModel):
    """Regularised canonical correlation analysis (Hotelling 1936; ridge form of Vinod 1976).

    Maximises tr(W' Cxy V) subject to W'(Cxx + Rx)W = V'(Cyy + Ry)V = I, by one SVD in float64.

    standardize=False suits columns in one unit, some of them nearly constant, such as pixels.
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
        if not self._shares_work(name, options):
            return super().fits_along(name, values, views, **options)
        return self.ridge_path(views, values, impute=options.get("impute"))

    def ridges(self, n_rows: int, n_columns: int) -> list[Any]:
        return super().ridges(n_rows, n_columns)[: 1 if n_rows >= AMPLE_ROWS_PER_COLUMN * n_columns else None]

    def _fit(self, data: FitInput) -> None:
        self._solved(Problem(data.views, self.standardize))

    def _solve(self, problem: Problem, limit: int) -> Canonical:
        return problem.cca(self.reg, limit)
