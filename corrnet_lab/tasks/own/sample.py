"""Rows to learn from, and their division into folds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import GroupKFold

from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.base import MultiViewModel
from corrnet_lab.models.linear.cca import CCA
from corrnet_lab.models.views import rows_of
from corrnet_lab.text.corpus import Corpus

N_FOLDS = 5
MIN_FOLD_ROWS = 4
MAX_FOLD_ROWS = 10_000
MIN_WORD_COUNT = 2


@dataclass(frozen=True)
class Sample:
    """Paired `views` with a group number for each row. A row that has no group is one by itself.

    `unpaired` has, for each view, further rows and their groups.
    """

    views: list[Any]
    groups: np.ndarray
    unpaired: list[tuple[Any, np.ndarray]] | None = None
    impute: str | None = None
    max_words: int | None = None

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
        rows = np.sort(np.random.RandomState(0).permutation(self.n_rows)[:n_rows])
        return replace(self, views=self.rows(rows), groups=self.groups[rows])

    def folds(self) -> list[np.ndarray]:
        """The rows of each. They depend on no seed, so that all models meet the same ones."""
        numbers = np.unique(self.groups, return_inverse=True)[1]
        if (n_folds := min(N_FOLDS, numbers.max() + 1, self.n_rows // MIN_FOLD_ROWS)) < 2:
            return []
        # Shuffling the groups' names, and not the folds, keeps the folds' sizes even.
        shuffled = np.random.RandomState(0).permutation(numbers.max() + 1)[numbers]
        if numbers.max() + 1 == self.n_rows:
            return [np.flatnonzero(shuffled % n_folds == fold) for fold in range(n_folds)]
        folds = [rows for _, rows in GroupKFold(n_folds).split(shuffled, groups=shuffled)]
        return [rows for rows in folds if MIN_FOLD_ROWS <= len(rows) <= self.n_rows - MIN_FOLD_ROWS]

    def fitted(self, model: Any) -> MultiViewModel:
        """A fitted copy. Vocabularies, fill values and scales all come from these rows alone."""
        unpaired = [rows for rows, _ in self.unpaired] if self.unpaired and model.uses_unpaired else None
        return clone(model).fit(self._trimmed_views(), unpaired=unpaired, impute=self.impute)

    def fits(self, model: Any, name: str, values: Sequence[float]) -> Iterator[MultiViewModel]:
        """One for each value of a setting, made when it is asked for."""
        if name == "reg" and isinstance(model, CCA):
            return model.ridge_path(self._trimmed_views(), values, impute=self.impute)
        return (self.fitted(clone(model).set_params(**{name: value})) for value in values)

    def _trimmed_views(self) -> list[Any]:
        return [self._trimmed(view) if isinstance(view, Corpus) else view for view in self.views]

    def _trimmed(self, corpus: Corpus) -> Corpus:
        if not self.max_words:
            return corpus
        if not (trimmed := corpus.frequent(self.max_words, MIN_WORD_COUNT)).words:
            raise CorrNetLabError(f"No word of a text view occurs twice in its {corpus.shape[0]:,} training lines.")
        return trimmed
