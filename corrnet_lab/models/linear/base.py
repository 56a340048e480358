"""What the models share whose codes are weighted sums of a view's columns."""

from abc import abstractmethod
from typing import Any, Self

import numpy as np

from corrnet_lab.checks import AUTO
from corrnet_lab.models import decoders
from corrnet_lab.models.base import Encoder
from corrnet_lab.models.fit_input import wants_only_codes
from corrnet_lab.models.projection import SolvedModel, component_limit
from corrnet_lab.models.sizes import Size
from corrnet_lab.numerics.blocks import Matrix, map_rows, suits_sparse_products
from corrnet_lab.numerics.canonical import Canonical, Problem, check_solvable, solving_bytes
from corrnet_lab.registry import is_built_in


class LinearModel(SolvedModel):
    """A view's codes are (view - means_[i]) @ weights_[i].

    Attributes:
        loadings_: Per view, each column's correlation with each component on the training rows.
    """

    def column_weights(self, view: int) -> np.ndarray | None:
        return self._weighted(self.weights_[view]) if is_built_in(type(self)) else None

    def _shares_work(self, name: str, options: dict[str, Any]) -> bool:
        """Whether `fits_along` may. A subclass from elsewhere may fit or encode in its own way."""
        return name == self.shares_work_along and is_built_in(type(self)) and not options.get("unpaired")

    def _keep(self, solution: Canonical, n_components: int | str) -> None:
        super()._keep(solution, n_components)
        self.loadings_ = [self._padded(of_view) for of_view in solution.loadings or []]

    def _encoder(self, view: int) -> Encoder:
        return lambda rows: self._project(rows, view)

    def _codes(self, matrix: Matrix, view: int, given: Any) -> np.ndarray:
        if not suits_sparse_products(matrix) or (weights := self.column_weights(view)) is None:
            return super()._codes(matrix, view, given)
        offset = self.means_[view] @ weights
        return map_rows(lambda rows: rows @ weights - offset, matrix, width=weights.shape[1], densify=False)

    def _torch_layers(self, view: int) -> list[Any]:
        return self._projection_layers(view)


class CovarianceModel(LinearModel):
    """It is solved from the views' covariances."""

    @abstractmethod
    def _solve(self, problem: Problem, limit: int) -> Canonical: ...

    def _check_limits(self, sizes: list[Size]) -> None:
        for size in sizes:
            check_solvable(size.n_rows, size.n_columns)

    def _memory(self, sizes: list[Size]) -> float:
        n_rows, widths = sizes[0].n_rows, [size.n_columns for size in sizes]
        bases = [size.entries for size in sizes if size.n_columns > n_rows] or [0]
        weights = 4 * sum(widths) * min(component_limit(self.n_components), n_rows, *widths)
        solving = solving_bytes(n_rows, [min(n_rows, width) for width in widths])
        return 8 * sum(bases) + max(8 * max(bases), solving + 8 * weights)

    def _solved(self, problem: Problem) -> Self:
        self._keep(self._solve(problem, component_limit(self.n_components)), self.n_components)
        # A subclass from elsewhere may change the codes afterwards.
        if (
            not wants_only_codes()
            and is_built_in(type(self))
            and decoders.are_small(len(self.canonical_correlations_), self.n_features_per_view_, len(self.weights_))
        ):
            self.decoders_ = problem.decoders(list(map(self.weighted(AUTO, anew=True)._weighted, self.weights_)))
        return self
