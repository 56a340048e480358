"""The interface of every model."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self, dataclass_transform

import numpy as np
from sklearn.utils.validation import check_is_fitted

from corrnet_lab import checks
from corrnet_lab.archive import write_archive
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.familiar import profiles
from corrnet_lab.models.names import column_names, is_numbered
from corrnet_lab.models.rotation import Rotation, rotate, rotation_of
from corrnet_lab.models.sizes import Size, size_of
from corrnet_lab.models.unset import TracksUnset
from corrnet_lab.models.views import (
    as_list,
    as_matrix,
    check_list,
    check_paired,
    corpora_in,
    fill_values,
    is_table,
    rounding_errors,
)
from corrnet_lab.numerics import memory
from corrnet_lab.numerics.blocks import Matrix, map_rows
from corrnet_lab.numerics.columns import unit_correlations, varies
from corrnet_lab.numerics.rounding import without_rounding
from corrnet_lab.text.corpus import Corpus
from corrnet_lab.text.vectors import WordVectors

MODEL_FORMAT_VERSION = 3
# In a saved file, this marks a model inside another.
NESTED = "$model"

type Encoder = Callable[[np.ndarray], np.ndarray]


@dataclass_transform(eq_default=False)
def settings[ModelClass: type](model_class: ModelClass) -> ModelClass:
    """Give a model the constructor that scikit-learn expects: one that stores each annotated field."""
    return dataclass(eq=False, repr=False)(model_class)  # type: ignore[return-value]


@dataclass(frozen=True)
class FitInput:
    """The checked arguments of `fit`. The corpora are those that any of the matrices were made from."""

    given: list[Any]
    views: list[Matrix]
    unpaired: list[Matrix | None]
    checkpoint: Path | None
    corpora: list[Corpus | None]
    unpaired_corpora: list[Corpus | None]


class MultiViewModel(TracksUnset, ABC):
    """Maps each of several views of the same items into one shared space.

    A subclass lists its fields under `@settings`, and keeps what it learns in attributes that end in `_`,
    as arrays, JSON values, and lists or dicts of those. Saving and loading then need no further code.
    """

    # How many views `fit` takes. None is any number from 2.
    n_fit_views: ClassVar[int | None] = 2
    # Any views after this many only guide the training, and have no codes.
    n_encoded: ClassVar[int | None] = None
    # Whether cosines of the codes mean something as they are, and not only after centring.
    centred: ClassVar[bool] = True
    # Whether it correlates only what its third view leaves unexplained.
    removes_condition: ClassVar[bool] = False
    uses_unpaired: ClassVar[bool] = False
    # A model that sets this gives `_word_matrix`.
    has_word_vectors: ClassVar[bool] = False
    # The remedy for a fit that needs too much memory.
    saving_memory: ClassVar[str] = "Use fewer columns."

    n_features_per_view_: list[int]
    feature_names_per_view_: list[list[str] | None]
    # For each view, what stands for a missing value in each column. Without `impute` there are none.
    fill_values_: list[np.ndarray | None] | None = None
    # Which views were a `Corpus`. An older saved model does not say.
    text_views_: list[bool] | None = None
    # Which were data frames with the default labels, 0, 1, 2... Nor does it say that.
    numbered_views_: list[bool] | None = None
    # For each encoded view, what `check_familiar` knows of its training rows. Nor does it have these.
    profiles_: list[Any] | None = None
    rotation_: Rotation | None = None

    @abstractmethod
    def check_params(self) -> None:
        """Raise CorrNetLabError for a bad setting. `fit` calls this first."""

    @abstractmethod
    def _fit(self, data: FitInput) -> None: ...

    def _encoder(self, view: int) -> Encoder:
        """The function that turns dense rows of one view into their codes."""
        raise NotImplementedError

    @property
    def n_views(self) -> int:
        return len(self.n_features_per_view_)

    @property
    def rebuilds(self) -> bool:
        """Whether `reconstruct` can be used. Before the fit, this is what the settings promise."""
        try:
            self.check_rebuilds()
        except CorrNetLabError:
            return False
        return True

    def check_rebuilds(self) -> None:
        """Raise CorrNetLabError, with the reason, unless it `rebuilds`."""
        if not hasattr(self, "reconstruct"):
            raise CorrNetLabError(f"{type(self).__name__} does not rebuild views. Use CorrNet (model=corrnet).")

    def check_encodes(self, view: int) -> None:
        """Raise CorrNetLabError if training leaves this view's encoder as it was drawn."""

    def check_size(self, views: Any, unpaired: Any = None) -> None:
        """Raise CorrNetLabError if a fit on `views` would pass this model's limits, or the memory that is available.

        It reads the views' shapes and a few values, so it takes no time. `fit` begins with it.
        """
        self.check_params()
        check_list(views := as_list(views), self.n_fit_views or 2, self.n_fit_views)
        sizes = list(map(size_of, views))
        if not all(size.n_rows and size.n_columns for size in sizes):
            return  # `fit` will say what is wrong with them
        self._check_limits(sizes)
        alone = list(map(size_of, unpaired)) if self.uses_unpaired and isinstance(unpaired, list | tuple) else []
        working = max(self._memory(sizes), *(size.reading for size in sizes + alone))
        memory.require(working + sum(map(self._held, sizes + alone)), self._job(sizes), self.saving_memory)

    def _job(self, sizes: list[Size]) -> str:
        shapes = " and ".join(f"{size.n_rows:,} x {size.n_columns:,}" for size in sizes)
        return f"Fitting {type(self).__name__} on {shapes}"

    def _check_limits(self, sizes: list[Size]) -> None:
        """Refuse sizes that are too large on any machine."""

    def _memory(self, sizes: list[Size]) -> float:
        """The most bytes that `_fit` takes at once, apart from what is `_held`."""
        return 0

    def _held(self, size: Size) -> float:
        """The bytes of any copy of a view that lasts for the whole fit."""
        return 0

    def own_views(self, views: list[Any]) -> list[Any]:
        """Those that this model learns from: a model of two views leaves a dataset's third aside."""
        return list(views[: self.n_fit_views])

    def fit(
        self,
        views: Any,
        y: Any = None,
        *,
        unpaired: Any = None,
        impute: str | None = None,
        checkpoint: str | Path | None = None,
    ) -> Self:
        """Learn from `views`, a list of arrays, data frames, tensors, sparse matrices or corpora with paired rows.

        `unpaired` lists, for each view, further rows that have no partner, or None. A model that trains
        in epochs keeps its progress in the file `checkpoint`, resumes from it, and removes it at the end.
        With impute="mean", a NaN stands for its column's mean over the paired rows, now and in all later calls.
        `fit(X, Y)` is `fit([X, Y])`, for scikit-learn's sake; beside a list, `y` is ignored.
        """
        model, data = self._begun(views, y, unpaired, impute, checkpoint)
        with memory.named_shortage(self._job(list(map(size_of, data.views))), self.saving_memory):
            model._fit(data)
        self.__dict__.update(vars(model))
        return self

    def _begun(
        self, views: Any, y: Any, unpaired: Any, impute: str | None, checkpoint: str | Path | None
    ) -> tuple[Self, FitInput]:
        """A copy that knows its columns, and what it is to fit. A failure then leaves this model as it was."""
        self.check_size(views := as_list(views, y), unpaired)
        checks.one_of("impute", impute, None, "mean")
        fills = [fill_values(view, f"views[{index}]") if impute else None for index, view in enumerate(views)]
        matrices = [as_matrix(view, f"views[{index}]", fill=fills[index]) for index, view in enumerate(views)]
        self._check_rows(views, matrices)
        model = copy.copy(self)
        model._note_columns(views)
        model.fill_values_ = fills if impute else None
        alone, path = model._check_unpaired(unpaired), Path(checkpoint) if checkpoint else None
        for index, (view, matrix, lone) in enumerate(zip(views, matrices, alone, strict=True)):
            parts = without_rounding([matrix] if lone is None else [matrix, lone], rounding_errors(view, matrix))
            matrices[index], alone[index] = parts[0], None if lone is None else parts[1]
        for index, matrix in enumerate(matrices[: self.n_encoded]):
            if not varies(matrix):
                raise CorrNetLabError(f"All rows of views[{index}] are the same, so nothing can be learnt.")
        if any(matrix is not view for matrix, view in zip(matrices, views, strict=True)):
            self.check_size(matrices, alone)  # converting took memory, and shows the values
        model.profiles_ = list(map(profiles.profile_of, views[: self.n_encoded], matrices, fills))
        texts = corpora_in([*(unpaired or []), *alone][: len(views)])
        return model, FitInput(list(views), matrices, alone, path, corpora_in(views), texts)

    def _note_columns(self, views: Any) -> None:
        self.n_features_per_view_ = [np.shape(view)[1] for view in views]
        self.feature_names_per_view_ = [column_names(view) for view in views]
        self.numbered_views_ = [is_numbered(view) for view in views]
        self.text_views_ = [isinstance(view, Corpus) for view in views]
        self.rotation_ = None

    def transform(self, views: Any) -> Any:
        """The codes of each view, computed from that view alone. Views after the second may be left out.

        A view that is given as None returns None, and so does one that only guided the training.
        One table in place of the list is the first view, and gives its codes as an array, as a `Pipeline` needs.
        """
        return self.transform_view(views, 0) if is_table(views) else self._transform(as_list(views))

    def _transform(self, views: list[Any]) -> list[Any]:
        matrices, n_encoded = self.checked(views), self.n_encoded or len(views)
        for index, matrix in enumerate(matrices):
            if matrix is not None:
                self.check_encodes(index)
        return [
            None if matrix is None or index >= n_encoded else rotate(self, self._codes(matrix, index, view), index)
            for index, (view, matrix) in enumerate(zip(views, matrices, strict=False))
        ]

    def rotated(self, means: Sequence[np.ndarray], weights: Sequence[np.ndarray]) -> Self:
        """A shallow copy whose codes for view v are (codes - means[v]) @ weights[v]. It reconstructs as before."""
        check_is_fitted(self)
        model = copy.copy(self)
        model.rotation_ = rotation_of(self, means, weights)
        return model

    def check_familiar(self, views: Any) -> None:
        """Raise CorrNetLabError if rows for `transform` are plainly in other units or another language."""
        views = [views, None] if is_table(views) else as_list(views)
        for index, matrix in enumerate(self.checked(views)[: self.n_encoded]):
            if matrix is not None:
                profiles.check(self, index, views[index], matrix)

    def origin(self, training_rows: Any, view: int) -> np.ndarray | float:
        """What to subtract from one view's codes before taking their cosines."""
        if self.centred and self.rotation_:
            return rotate(self, np.zeros_like(self.rotation_["means"][view]), view)
        return 0.0 if self.centred else self.transform_view(training_rows, view).mean(axis=0, dtype=np.float64)

    def transform_view(self, rows: Any, view: int) -> np.ndarray:
        return self.transform([rows if index == view else None for index in range(max(2, view + 1))])[view]

    def fit_transform(self, views: Any, y: Any = None, **options: Any) -> Any:
        return self.fit(views, y, **options).transform(views)

    def score(self, views: Any, y: Any = None) -> float:
        """The sum over components of the correlation between the two views' codes. Pass held-out rows."""
        check_list(views := as_list(views, y), 2, None)
        codes = self.transform(views)[:2]
        if any(code is None for code in codes):
            raise CorrNetLabError("A score compares two views, so neither may be None.")
        check_paired(views[:2], codes, min_rows=2)
        return float(unit_correlations(*codes).sum())

    def word_vectors(self) -> list[WordVectors]:
        """For each view, what each of its words adds to a code. The views must have been corpora or data frames."""
        check_is_fitted(self)
        if not self.has_word_vectors:
            raise CorrNetLabError(f"{type(self).__name__} has no word vectors: its codes are not sums over words.")
        vocabularies = [names for names in self.feature_names_per_view_ if names and len(set(names)) == len(names)]
        if len(vocabularies) < self.n_views:
            raise CorrNetLabError(
                "The columns have no words. Fit on a Corpus, or a data frame with distinct names, for each view."
            )
        matrices = (rotate(self, self._word_matrix(view), view, centre=False) for view in range(self.n_views))
        return list(map(WordVectors, vocabularies, matrices))

    def save(self, path: str | Path) -> None:
        """Write the settings and all learnt state to one safetensors file, for `corrnet_lab.load`."""
        check_is_fitted(self)
        write_archive(Path(path), "model", MODEL_FORMAT_VERSION, _content(self)[NESTED])

    def _check_rows(self, views: Any, matrices: list[Matrix]) -> None:
        check_paired(views, matrices, min_rows=2)

    def _word_matrix(self, view: int) -> np.ndarray:
        raise NotImplementedError

    def _codes(self, matrix: Matrix, view: int, given: Any) -> np.ndarray:
        """`matrix` is the checked form of `given`."""
        return map_rows(self._encoder(view), matrix)

    def checked(self, views: Any, argument: str = "views") -> list[Matrix | None]:
        """Each view that is not None as the model reads it: a matrix of the training columns, with gaps filled."""
        check_is_fitted(self)
        check_list(views, 2, self.n_views, argument)
        views = [*views, *[None] * (self.n_views - len(views))]
        if all(view is None for view in views):
            raise CorrNetLabError(f"Every entry of {argument} is None; give at least one view.")
        fills, numbered = self.fill_values_ or [None] * self.n_views, self.numbered_views_ or [False] * self.n_views
        fitted = zip(self.n_features_per_view_, self.feature_names_per_view_, numbered, fills, strict=True)
        return [
            None if view is None else as_matrix(view, f"{argument}[{index}]", *columns)
            for index, (view, columns) in enumerate(zip(views, fitted, strict=True))
        ]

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


def _content(value: Any) -> Any:
    if isinstance(value, MultiViewModel):
        state = {name: _content(item) for name, item in vars(value).items() if name.endswith("_")}
        params = {name: _content(item) for name, item in value.get_params(deep=False).items()}
        return {NESTED: {"model": type(value).__name__, "params": params, "state": state}}
    return value
