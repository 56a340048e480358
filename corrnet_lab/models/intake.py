"""How a model takes in views: it checks them, and remembers their columns for later calls."""

import copy
from typing import Any, Self, cast

import numpy as np
from sklearn.utils.validation import check_is_fitted

from corrnet_lab import checks
from corrnet_lab.data.categories import with_indicators
from corrnet_lab.data.pretrained.hub import revision_of
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.familiar import profiles
from corrnet_lab.models.fit_input import FitInput, wants_only_codes
from corrnet_lab.models.limits import SizeLimits
from corrnet_lab.models.names import column_names, is_numbered
from corrnet_lab.models.views import (
    as_list,
    as_matrix,
    check_list,
    check_paired,
    corpora_in,
    fill_values,
    rounding_errors,
)
from corrnet_lab.numerics.blocks import Matrix, dense
from corrnet_lab.numerics.columns import varies
from corrnet_lab.numerics.named import encoder_of
from corrnet_lab.numerics.rounding import without_rounding
from corrnet_lab.text.corpus import Corpus


class Intake(SizeLimits):
    n_features_per_view_: list[int]
    feature_names_per_view_: list[list[str] | None]
    # For each view, what stands for a missing value in each column. Without `impute` there are none.
    fill_values_: list[np.ndarray | None] | None = None
    # Which views were a `Corpus`. An older saved model does not say.
    text_views_: list[bool] | None = None
    # Which were data frames with the default labels, 0, 1, 2... Nor does it say that.
    numbered_views_: list[bool] | None = None
    # For each view, the pretrained encoder of its columns as NAME@REVISION, or None. Without any, there is no list.
    encoders_: list[str | None] | None = None
    # For each encoded view, what `check_familiar` knows of its training rows. Nor does it have these.
    profiles_: list[Any] | None = None

    @property
    def n_views(self) -> int:
        return len(self.n_features_per_view_)

    def checked(self, views: Any, argument: str = "views") -> list[Matrix | None]:
        """Each view that is not None as the model reads it: a matrix of the training columns, with gaps filled."""
        check_is_fitted(self)
        check_list(views, 2, self.n_views, argument)
        views = [*views, *[None] * (self.n_views - len(views))]
        if all(view is None for view in views):
            raise CorrNetLabError(f"Every entry of {argument} is None; give at least one view.")
        for index, (view, ours) in enumerate(zip(views, self.encoders_ or [], strict=False)):
            if ours and (theirs := encoder_of(view)) and revision_of(theirs) != revision_of(ours):
                raise CorrNetLabError(f"{argument}[{index}] has the features of {theirs}, and the model needs {ours}.")
        fills, numbered = self.fill_values_ or [None] * self.n_views, self.numbered_views_ or [False] * self.n_views
        fitted = zip(self.n_features_per_view_, self.feature_names_per_view_, numbered, fills, strict=True)
        return [
            None if view is None else as_matrix(view, f"{argument}[{index}]", *columns)
            for index, (view, columns) in enumerate(zip(views, fitted, strict=True))
        ]

    def _begun(self, views: Any, unpaired: Any = None, impute: str | None = None) -> tuple[Self, FitInput]:
        """A copy that knows its columns, and what it is to fit. A failure then leaves this model as it was."""
        read = getattr(views, "settings", None)
        if read and ((read.condition and not self.takes_third) or True in np.ravel(np.array(read.counts, object))):
            raise CorrNetLabError("These views have a condition or counts. Use Prepared(model), or cross_validate.")
        self.check_size(views := as_list(views), unpaired)
        views = list(map(with_indicators, views))
        checks.one_of(None, "mean").require("impute", impute)
        fills = [fill_values(view, f"views[{index}]") if impute else None for index, view in enumerate(views)]
        matrices = [as_matrix(view, f"views[{index}]", fill=fills[index]) for index, view in enumerate(views)]
        self._check_rows(views, matrices)
        model = copy.copy(self)
        model._note_columns(views)
        model.fill_values_ = fills if impute else None
        alone = model._check_unpaired(unpaired)
        for index, (view, matrix, lone) in enumerate(zip(views, matrices, alone, strict=True)):
            parts = without_rounding([matrix] if lone is None else [matrix, lone], rounding_errors(view, matrix))
            matrices[index], alone[index] = parts[0], None if lone is None else parts[1]
        for index, matrix in enumerate(matrices[: self.n_encoded]):
            if not varies(matrix):
                raise CorrNetLabError(f"All rows of views[{index}] are the same, so nothing can be learnt.")
        if any(matrix is not view for matrix, view in zip(matrices, views, strict=True)):
            self.check_size(matrices, alone)  # converting took memory, and shows the values
        described = [] if wants_only_codes() else views[: self.n_encoded]
        model.profiles_ = list(map(profiles.profile_of, described, matrices, fills))
        texts = corpora_in([*(unpaired or []), *alone][: len(views)])
        if not self.accepts_sparse:
            matrices, alone = list(map(dense, matrices)), [None if rows is None else dense(rows) for rows in alone]
        return model, FitInput(list(views), matrices, alone, corpora_in(views), texts)

    def _validation_input(self, views: Any) -> FitInput:
        check_list(views, self.n_views, self.n_views, "validation")
        if any(view is None for view in views):
            raise CorrNetLabError("validation needs every view, and one is None.")
        self._check_rows(views, matrices := cast(list[Matrix], self.checked(views, "validation")))
        named = zip(corpora_in(views), self.feature_names_per_view_, strict=True)
        corpora = [corpus and corpus.in_vocabulary(words or []) for corpus, words in named]
        return FitInput(list(views), matrices, [None] * len(views), corpora, [None] * len(views))

    def _note_columns(self, views: Any) -> None:
        self.n_features_per_view_ = [np.shape(view)[1] for view in views]
        self.feature_names_per_view_ = [column_names(view) for view in views]
        self.numbered_views_ = [is_numbered(view) for view in views]
        self.text_views_ = [isinstance(view, Corpus) for view in views]
        if any(encoders := list(map(encoder_of, views))) or self.encoders_:
            self.encoders_ = encoders if any(encoders) else None
        vars(self).update(rotation_=None, decoders_=None, search_=None)  # they belong to an earlier fit
        vars(self).update(dict.fromkeys(vars(self).keys() & {"classifier_", "embedding_files_"}))

    def _check_rows(self, views: Any, matrices: list[Matrix]) -> None:
        check_paired(views, matrices, min_rows=2)

    def _check_unpaired(self, unpaired: Any) -> list[Matrix | None]:
        if unpaired is None:
            return [None] * self.n_views
        check_list(unpaired, 2, self.n_views, "unpaired")
        unpaired = [None if rows is None or np.shape(rows)[:1] == (0,) else rows for rows in unpaired]
        if all(rows is None for rows in unpaired):
            return [None] * self.n_views
        if not self.uses_unpaired:
            raise CorrNetLabError(
                f"{type(self).__name__} cannot learn from unpaired rows. Leave them out, or use CorrNet."
            )
        return self.checked(unpaired, "unpaired")
