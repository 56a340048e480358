from collections.abc import Sequence
from typing import Any

import numpy as np

from corrnet_lab import checks
from corrnet_lab.analysis.adaptation import low_rank_allowed
from corrnet_lab.analysis.auto.candidates import CANDIDATES
from corrnet_lab.analysis.auto.choosing import compared, counts_chosen, size_for
from corrnet_lab.analysis.components import TRAINING_ROWS
from corrnet_lab.analysis.sample import Sample
from corrnet_lab.checks import AUTO
from corrnet_lab.declaring import setting
from corrnet_lab.inference.repeats import exact_repeats
from corrnet_lab.models.base import FitInput, Seeded
from corrnet_lab.models.fit_input import only_codes, wants_only_codes
from corrnet_lab.models.views import as_list, check_paired
from corrnet_lab.numerics.blocks import Matrix, dense, limited
from corrnet_lab.numerics.canonical import with_fixed_signs
from corrnet_lab.numerics.named import from_encoder
from corrnet_lab.numerics.partners import gain_of
from corrnet_lab.numerics.ridge import predicted, ridge_maps

KINDS = ["unfitted", "tied", "linear", "sparse", "kernel", "neural"]


class Auto(Seeded):
    """The simplest of a few linear, sparse, kernel and neural models that validation rows cannot tell from the best.

    The tuner searches each candidate, for how well validation rows find their partners. The best two side by side
    are a last candidate. The codes of two, or of a network, are turned to the axes of their covariance across the
    views, which orders them and keeps their cosines.

    Where both views have one pretrained encoder's features, the first candidates are those as they are, and `TiedCCA`.

    It rebuilds a missing view by ridge regression on the given ones. A kernel or neural model's own prediction is
    averaged with that.

    Attributes:
        choice_: The comparison, with a row for each candidate.
        first_, second_: The fitted model, and the second of two or else None.
    """

    n_fit_views = None
    accepts_sparse = True
    has_own_decoders = True
    takes_steps = False
    chooses_itself = True

    n_components: int | str = setting(
        AUTO,
        '"auto" is the least of 50, the second widest view and half the rows, or all columns of a tied model.',
        checks.integer(1, AUTO),
    )
    candidates: Sequence[str] = setting(KINDS, "The kinds of model to try.", checks.subset(KINDS))
    choice: Any = setting(
        AUTO,
        "The `choice_` of another fit, to take without a comparison.",
        checks.list_of(checks.anything(), "a list", AUTO),
    )

    @property
    def ordered(self) -> bool:
        return True

    @property
    def members(self) -> list[Any]:
        return [each for each in (self.first_, self.second_) if each is not None]

    @property
    def selects_columns(self) -> bool:  # type: ignore[override]
        return "first_" in vars(self) and self.turn_ is None and self.first_.selects_columns

    def summary(self) -> str:
        def named(member: Any, settings: dict[str, Any]) -> str:
            return f"{type(member).__name__}({', '.join(f'{name}={to:g}' for name, to in settings.items())})"

        return f"Auto chose {' beside '.join(map(named, self.members, (to for _, to in self._chosen())))}."

    def _chosen(self) -> list[Any]:
        """The kind and the settings of each member."""
        return next(row["members"] for row in self.choice_ if row.get("chosen"))

    def settings_for(self, sample: Sample) -> dict[str, Any]:
        if self.choice != AUTO:
            return {}
        with low_rank_allowed(), only_codes():
            return {"choice": compared(sample, self.candidates, self.n_components, self.random_state or 0)}

    def counts_for(self, sample: Sample) -> list[bool]:
        with low_rank_allowed(), only_codes():
            return counts_chosen(sample)

    def _fit(self, data: FitInput) -> None:
        views = data.views
        encoders = self.encoders_ or [None] * len(views)
        known = [from_encoder(view, name) if name else view for view, name in zip(views, encoders, strict=True)]
        self.choice_ = self.settings_for(Sample(known, exact_repeats(views))).get("choice", self.choice)
        models, size = [], 0
        for kind, settings in self._chosen():
            own = size_for(self.n_components, views[0].shape[0], self.n_features_per_view_, CANDIDATES[kind].tied)
            models.append(
                CANDIDATES[kind].make(views[0].shape[0], len(views), own, data.seed or 0).set_params(**settings)
            )
            size = max(size, own)
        with low_rank_allowed():
            self.first_: Any = models[0].fit(views)
            self.second_: Any = models[1].fit(views) if models[1:] else None
        self.turn_, self.width_ = None, self.first_.n_components if self.n_components == AUTO else size
        if self.second_ is not None or not self.first_.ordered:
            self.turn_, self.width_ = self._turn(views, size), size
        self.ridges_ = None if wants_only_codes() else ridge_maps(views)

    def _turn(self, views: list[Matrix], size: int) -> np.ndarray:
        rows = limited(np.arange(views[0].shape[0]), TRAINING_ROWS)
        parts = [member.transform([view[rows] for view in views]) for member in self.members]
        gains = np.concatenate([np.full(codes[0].shape[1], gain_of(codes)) for codes in parts])
        codes = [np.hstack(of_view) * gains for of_view in zip(*parts, strict=True)]
        codes = [each - each.mean(axis=0) for each in codes]
        total = np.sum(codes, axis=0)
        axes = np.linalg.eigh(total.T @ total - sum(each.T @ each for each in codes))[1][:, ::-1][:, :size]
        return gains[:, None] * with_fixed_signs([axes])[0]

    def _joined(self, parts: list[np.ndarray]) -> np.ndarray:
        joined = parts[0] if self.turn_ is None else np.hstack(parts) @ self.turn_
        return np.pad(joined, [(0, 0), (0, self.width_ - joined.shape[1])])

    def _codes(self, matrix: Matrix, view: int, given: Any) -> np.ndarray:
        return self._joined([member.transform_view(matrix, view) for member in self.members])

    def column_weights(self, view: int) -> np.ndarray | None:
        parts = [member.column_weights(view) for member in self.members]
        return None if any(part is None for part in parts) else self._joined(parts)

    def check_rebuilds(self) -> None:
        if "first_" in vars(self) and not self.ridges_:
            self.first_.check_rebuilds()

    def reconstruct(self, views: Any) -> list[np.ndarray]:
        """All views in their own units. One that is given comes back as it is."""
        matrices = self.checked(views := as_list(views))
        given = {view: matrix for view, matrix in enumerate(matrices) if matrix is not None}
        check_paired(views, list(given.values()), min_rows=1)
        self.check_rebuilds()
        curved = [each for each in self.members if each.column_weights(0) is None and each.rebuilds]
        guesses = [each.reconstruct(matrices) for each in (curved if self.ridges_ else [self.first_])[:1]]

        def rebuilt(target: int) -> np.ndarray:
            linear = [predicted(self.ridges_, given, target)] if self.ridges_ else []
            return np.mean([*linear, *(guess[target] for guess in guesses)], axis=0)

        return [dense(given[view]).astype(float) if view in given else rebuilt(view) for view in range(self.n_views)]
