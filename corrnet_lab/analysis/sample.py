"""Rows to learn from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone

from corrnet_lab.data.categories import with_indicators
from corrnet_lab.data.user_files.paired import PairedViews
from corrnet_lab.data.user_files.settings import MAX_COLUMNS
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.inference.design import Design
from corrnet_lab.inference.folds import folds_of
from corrnet_lab.inference.study import confounds_in
from corrnet_lab.models.base import MultiViewModel
from corrnet_lab.models.names import column_names
from corrnet_lab.models.preparing.confounds import named_frame
from corrnet_lab.models.preparing.preparation import Preparation
from corrnet_lab.models.views import as_list, rows_of
from corrnet_lab.numerics.named import named_like
from corrnet_lab.text.corpus import Corpus

MIN_WORD_COUNT = 2


@dataclass(frozen=True)
class Sample:
    """Paired `views` with a group number for each row. A row that has no group is one by itself.

    `unpaired` has, for each view, further rows and their groups. The rows of a `series` are in its order. `counts` says
    for each view whether it is raw counts, and `condition` has the confounds. `prepared` deals with both.
    """

    views: list[Any]
    groups: np.ndarray
    unpaired: list[tuple[Any, np.ndarray]] | None = None
    impute: str | None = None
    max_words: int | None = None
    series: bool = False
    counts: Sequence[bool | str] = ()
    max_columns: int = MAX_COLUMNS
    condition: pd.DataFrame | None = None

    @property
    def n_rows(self) -> int:
        return len(self.groups)

    @property
    def stated_counts(self) -> list[bool]:
        return [stated is True for stated in self.counts]

    def rows(self, rows: np.ndarray) -> list[Any]:
        return [rows_of(view, rows) for view in self.views]

    def without(self, rows: np.ndarray) -> Self:
        """All that shares no group with these paired rows."""

        def apart(view: Any, groups: np.ndarray) -> tuple[Any, np.ndarray]:
            kept = np.flatnonzero(~np.isin(groups, self.groups[rows]))
            return rows_of(view, kept), groups[kept]

        paired = self.part(np.flatnonzero(~np.isin(self.groups, self.groups[rows])))
        return replace(paired, unpaired=self.unpaired and [apart(*each) for each in self.unpaired])

    def seen_by(self, model: MultiViewModel) -> Self:
        return replace(self, views=model.own_views(self.views), unpaired=None)

    def thinned(self, n_rows: int) -> Self:
        return self.part(np.sort(np.random.RandomState(0).permutation(self.n_rows)[:n_rows]))

    def part(self, rows: np.ndarray) -> Self:
        condition = None if self.condition is None else self.condition.iloc[rows]
        return replace(self, views=self.rows(rows), groups=self.groups[rows], condition=condition)

    def preparation(self, counts: Sequence[bool]) -> Preparation | None:
        """That of these rows, if there is anything to prepare."""
        if self.condition is None and not any(counts):
            return None
        return Preparation.of(self.trimmed_views(), counts, self.max_columns, self.condition, self.impute)

    def prepared(self, preparation: Preparation | None) -> Self:
        """With a condition, unpaired rows are left out, since they may have none."""
        if preparation is None:
            return self
        views = [preparation.applied(view, index, self.condition) for index, view in enumerate(self.views)]
        if self.condition is not None:
            return replace(self, views=self._without_unseen(views, preparation), unpaired=None, condition=None)
        alone = enumerate(self.unpaired or [])
        unpaired = [(preparation.applied(rows, n) if len(groups) else rows, groups) for n, (rows, groups) in alone]
        return replace(self, views=views, unpaired=unpaired or None)

    def _without_unseen(self, views: list[Any], preparation: Preparation) -> list[Any]:
        """The rows of a category that training lacked lose their own mean, and get that of the training rows."""
        assert self.condition is not None
        assert preparation.condition
        moments, given = preparation.condition["moments"], self.condition.to_numpy()
        unseen = np.nan_to_num(given - moments["mean"])[:, moments["std"] == 0]
        if not len(rows := np.flatnonzero(unseen.any(axis=1))):
            return views
        projector, cleaned = unseen[rows], []
        for view, step in zip(views, preparation.views, strict=True):
            values = np.array(view)
            deviations = np.nan_to_num(values[rows] - step["effect"]["means"])
            values[rows] -= projector @ np.linalg.lstsq(projector, deviations)[0]
            cleaned.append(named_like(view, values, column_names(view)))
        return cleaned

    def folds(self, labels: np.ndarray | None = None) -> list[np.ndarray]:
        return folds_of(self.groups, labels, self.series)

    def fitted(self, model: Any, checkpoint: Path | None = None) -> MultiViewModel:
        """A fitted copy. Vocabularies, fill values and scales all come from these rows alone."""
        return clone(model).fit(self.trimmed_views(), checkpoint=checkpoint, **self.fit_options(model))

    def fits(self, model: Any, name: str, values: Sequence[float]) -> Iterator[MultiViewModel]:
        """One for each value of a setting, made when it is asked for."""
        return model.fits_along(name, values, self.trimmed_views(), **self.fit_options(model))

    def fit_options(self, model: MultiViewModel) -> dict[str, Any]:
        return {"unpaired": self._unpaired_for(model), "impute": self.impute}

    def check_size(self, model: MultiViewModel) -> None:
        model.check_size(self.trimmed_views(), self._unpaired_for(model))

    def _unpaired_for(self, model: MultiViewModel) -> list[Any] | None:
        return [rows for rows, _ in self.unpaired] if self.unpaired and model.uses_unpaired else None

    def trimmed_views(self) -> list[Any]:
        return [self._trimmed(view) if isinstance(view, Corpus) else view for view in self.views]

    def _trimmed(self, corpus: Corpus) -> Corpus:
        if not self.max_words:
            return corpus
        if not (trimmed := corpus.frequent(self.max_words, MIN_WORD_COUNT)).words:
            raise CorrNetLabError(f"No word of a text view occurs twice in its {corpus.shape[0]:,} training lines.")
        return trimmed


def sample_of(
    views: Any, design: Design, impute: str | None, condition: Any = None, counts: Sequence[bool | str] = ()
) -> Sample:
    """The rows in the design's order. Views from `read_views` bring their unpaired rows and their settings.

    A `condition` is to be removed before any model sees the views. If it is their last entry, it is no view.
    """
    given = as_list(views)
    listed = given[:-1] if condition is not None and given[-1] is condition else given
    ordered = [_in_order(with_indicators(view), design.rows) for view in listed]
    sample = Sample(ordered, design.groups, impute=impute, series=design.stretches, counts=counts)
    if condition is not None:
        table = named_frame(confounds_in(views, condition.bags() if isinstance(condition, Corpus) else condition))
        sample = replace(sample, condition=_in_order(table, design.rows))
    if not isinstance(views, PairedViews) or len(views.ids) != len(design.rows):
        return sample
    numbers = {} if views.groups is None else dict(zip(views.groups[design.rows], design.groups, strict=True))
    unpaired = []
    for alone in views.unpaired[: len(listed)]:
        rows = np.argsort(alone.ids)
        names = [None] * len(rows) if alone.groups is None else alone.groups[rows]
        unpaired.append((_in_order(alone.view, rows), np.array([numbers.get(name, -1) for name in names], int)))
    settings = views.settings
    sample = replace(sample, max_columns=settings.max_columns)
    return replace(sample, unpaired=unpaired, impute=impute or settings.impute, max_words=settings.max_words)


def _in_order(view: Any, rows: np.ndarray) -> Any:
    view = view.tocsr() if sparse.issparse(view) else view
    view = view if np.array_equal(rows, np.arange(len(rows))) else rows_of(view, rows)
    return view.reset_index(drop=True) if isinstance(view, pd.DataFrame) else view
