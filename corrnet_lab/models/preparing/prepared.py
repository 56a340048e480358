"""A model together with the preparation of its views."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import clone

from corrnet_lab import checks
from corrnet_lab.data.categories import with_indicators
from corrnet_lab.data.user_files.paired import PairedViews
from corrnet_lab.data.user_files.per_file import of_file
from corrnet_lab.data.user_files.settings import MAX_COLUMNS
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models import saving
from corrnet_lab.models.base import require_model
from corrnet_lab.models.preparing.confounds import confounds_of, measured_in
from corrnet_lab.models.preparing.preparation import Preparation
from corrnet_lab.models.views import as_list, check_list


class Prepared:
    """Any model, fitted on views whose counts are scaled and whose confounds are removed.

    New rows are prepared as the training rows were. `counts` says whether the views are raw counts, for all or for
    each. Those are scaled to the median row's total and logged, and the `max_columns` that vary most are kept.
    Views from `read_views` bring their own counts and condition.

    Attributes:
        model_: The fit on the prepared views.
    """

    preparation_: Preparation
    model_: Any

    def __init__(self, model: Any, counts: bool | Sequence[bool] = False, max_columns: int = MAX_COLUMNS) -> None:
        self.model, self.counts, self.max_columns = model, counts, max_columns

    @classmethod
    def of(cls, fitted: Any, preparation: Preparation | None = None) -> Self:
        """Around a model that is fitted already. Without a `preparation`, its views pass as they are."""
        if isinstance(fitted, cls):
            return fitted
        texts = fitted.text_views_ or [None] * fitted.n_views
        columns = zip(fitted.feature_names_per_view_, fitted.n_features_per_view_, texts, strict=True)
        plain = [{"names": n, "width": w, "is_text": text, "counts": None, "effect": None} for n, w, text in columns]
        preparation = preparation or Preparation(plain)
        prepared = cls(fitted, [bool(step["counts"]) for step in preparation.views])
        prepared.model_, prepared.preparation_ = fitted, preparation
        return prepared

    @property
    def takes_third(self) -> bool:
        return self.model.takes_third

    def check_params(self) -> None:
        require_model(self.model, "Prepared")
        checks.integer(1).require("max_columns", self.max_columns)
        self.model.check_params()

    def fit(self, views: Any, condition: Any = None, *, impute: str | None = None, **options: Any) -> Self:
        """`condition` has numbers or categories for each row. The `options` go to the model's `fit` as they are."""
        self.check_params()
        check_list(views := as_list(views), 2, None)
        if options.keys() & {"unpaired", "validation"}:
            raise CorrNetLabError("Prepared takes neither unpaired nor validation rows. Use cross_validate.")
        counts, most = self.counts, self.max_columns
        if isinstance(read := views, PairedViews) and counts is False:
            counts = [of_file(read.settings, view).counts is True for view in range(len(read.settings.views))]
            most = read.settings.max_columns if most == MAX_COLUMNS else most
        views, condition = _apart(read, condition)
        views = list(map(with_indicators, views))
        given = None if condition is None else confounds_of(condition, measured_in(read, condition))
        preparation = Preparation.of(views, for_each_view(counts, len(views)), most, given, impute)
        ready = [preparation.applied(view, index, given) for index, view in enumerate(views)]
        self.model_, self.preparation_ = clone(self.model).fit(ready, impute=impute, **options), preparation
        return self

    def prepared(self, views: Any, condition: Any = None) -> list[Any]:
        """The views as `model_` takes them."""
        views, condition = _apart(as_list(views), condition)
        check_list(views, 2, len(self.preparation_.views))
        return [self.preparation_.applied(view, index, condition) for index, view in enumerate(views)]

    def transform(self, views: Any, condition: Any = None) -> list[Any]:
        """The codes of each view that is not None."""
        return self.model_.transform(self.prepared(views, condition))

    def transform_view(self, rows: Any, view: int, condition: Any = None) -> np.ndarray:
        return self.model_.transform_view(self.preparation_.applied(rows, view, condition), view)

    def reconstruct(self, views: Any, condition: Any = None) -> list[np.ndarray]:
        """All views in their own units, with the condition's effect. Counts are for a row of the median total."""
        views, condition = _apart(views, condition)
        rebuilt = self.model_.reconstruct(self.prepared(views, condition))
        return [self.preparation_.undone(rows, index, condition) for index, rows in enumerate(rebuilt)]

    def save(self, path: str | Path) -> None:
        """Write the model and its preparation to one file, for `load`."""
        saving.save_prepared(self.model_, vars(self.preparation_), Path(path))

    def __repr__(self) -> str:
        return f"Prepared({self.model!r}, counts={self.counts!r})"


def _apart(views: Any, condition: Any) -> tuple[Any, Any]:
    """Views from `read_views` have any condition as their last entry."""
    is_listed = isinstance(views, PairedViews) and views.settings.condition
    return (views[:-1], views[-1] if condition is None else condition) if is_listed else (views, condition)


def for_each_view(counts: Any, n_views: int, *also: str) -> list[Any]:
    checks.one_or_each(*also, True, False).require("counts", list(counts) if isinstance(counts, tuple) else counts)
    if not isinstance(counts, list | tuple):
        return [counts] * n_views
    if len(counts) != n_views:
        raise CorrNetLabError(f"counts={counts!r} is not valid. Give one value, or one for each of {n_views} views.")
    return list(counts)
