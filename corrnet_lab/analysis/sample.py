"""Rows to learn from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone

from corrnet_lab.data.user_files.paired import PairedViews
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.inference.design import Design
from corrnet_lab.inference.folds import folds_of
from corrnet_lab.models.base import MultiViewModel
from corrnet_lab.models.views import as_list, rows_of
from corrnet_lab.text.corpus import Corpus

MIN_WORD_COUNT = 2


@dataclass(frozen=True)
class Sample:
    """Paired `views` with a group number for each row. A row that has no group is one by itself.

    `unpaired` has, for each view, further rows and their groups. The rows of a `series` are in its order.
    """

    views: list[Any]
    groups: np.ndarray
    unpaired: list[tuple[Any, np.ndarray]] | None = None
    impute: str | None = None
    max_words: int | None = None
    series: bool = False

    @property
    def n_rows(self) -> int:
        return len(self.groups)

    def rows(self, rows: np.ndarray) -> list[Any]:
        return [rows_of(view, rows) for view in self.views]

    def without(self, rows: np.ndarray) -> Self:
        """All that shares no group with these paired rows."""

        def apart(view: Any, groups: np.ndarray) -> tuple[Any, np.ndarray]:
            kept = np.flatnonzero(~np.isin(groups, self.groups[rows]))
            return rows_of(view, kept), groups[kept]

        views, groups = zip(*(apart(view, self.groups) for view in self.views), strict=True)
        return replace(
            self,
            views=list(views),
            groups=groups[0],
            unpaired=self.unpaired and [apart(*each) for each in self.unpaired],
        )

    def seen_by(self, model: MultiViewModel) -> Self:
        return replace(self, views=model.own_views(self.views), unpaired=None)

    def thinned(self, n_rows: int) -> Self:
        return self.part(np.sort(np.random.RandomState(0).permutation(self.n_rows)[:n_rows]))

    def part(self, rows: np.ndarray) -> Self:
        return replace(self, views=self.rows(rows), groups=self.groups[rows])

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


def sample_of(views: Any, design: Design, impute: str | None) -> Sample:
    """The rows in the design's order. Views from `read_views` bring their unpaired rows and their settings."""
    ordered = [_in_order(view, design.rows) for view in as_list(views)]
    sample = Sample(ordered, design.groups, impute=impute, series=design.stretches)
    if not isinstance(views, PairedViews) or len(views.ids) != len(design.rows):
        return sample
    numbers = {} if views.groups is None else dict(zip(views.groups[design.rows], design.groups, strict=True))
    unpaired = []
    for alone in views.unpaired:
        rows = np.argsort(alone.ids)
        names = [None] * len(rows) if alone.groups is None else alone.groups[rows]
        unpaired.append((_in_order(alone.view, rows), np.array([numbers.get(name, -1) for name in names], int)))
    settings = views.settings
    return replace(sample, unpaired=unpaired, impute=impute or settings.impute, max_words=settings.max_words)


def _in_order(view: Any, rows: np.ndarray) -> Any:
    view = view.tocsr() if sparse.issparse(view) else view
    view = view if np.array_equal(rows, np.arange(len(rows))) else rows_of(view, rows)
    return view.reset_index(drop=True) if isinstance(view, pd.DataFrame) else view
