"""The interface of every model."""

import copy
import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any, ClassVar, Self, dataclass_transform

import numpy as np
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from corrnet_lab import checks
from corrnet_lab.checks import AUTO
from corrnet_lab.declaring import setting
from corrnet_lab.declaring import settings as settings
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models import decoders, saving
from corrnet_lab.models.familiar import profiles
from corrnet_lab.models.fit_input import PATIENCE, FitInput, wants_only_codes
from corrnet_lab.models.intake import Intake
from corrnet_lab.models.rotation import Rotation, rotate, rotation_of
from corrnet_lab.models.sizes import size_of
from corrnet_lab.models.unset import TracksUnset
from corrnet_lab.models.views import (
    as_list,
    check_list,
    check_paired,
    is_table,
)
from corrnet_lab.numerics import memory
from corrnet_lab.numerics.blocks import Matrix, map_rows
from corrnet_lab.numerics.columns import unit_correlations
from corrnet_lab.seeding import seeded
from corrnet_lab.text.vectors import WordVectors

type Encoder = Callable[[np.ndarray], np.ndarray]


@dataclass_transform(eq_default=False)
class MultiViewModel(TracksUnset, Intake, ABC):
    """Maps each of several views of the same items into one shared space.

    A subclass declares each `setting`, states its `Abilities`, and gives `_fit` and `_encoder`. It keeps what it learns
    in attributes that end in `_`, as arrays, JSON values, and lists or dicts of those.
    Saving then needs no further code.
    """

    positional: ClassVar[tuple[str, ...]] = ("n_components",)

    rotation_: Rotation | None = None
    # For each encoded view, the linear maps from its codes to every view.
    decoders_: list[list[np.ndarray]] | None = None
    # The mean loss of each epoch, on the training rows and on any validation rows, and the epoch that was kept.
    loss_curve_: Sequence[float] = ()
    validation_curve_: Sequence[float] = ()
    best_epoch_: int | None = None
    # For a model that `tune` returned, the search that chose its settings.
    search_: dict[str, Any] | None = None
    # For a model that `cross_validate` fitted with labels, what `predict_labels` needs.
    classifier_: dict[str, Any] | None = None
    # For a model of `task=embed`, the names of the files beside it that have the training rows' codes.
    embedding_files_: list[str] | None = None
    # For a model that learns to represent its condition, the share of each view's output that this explains.
    explained_by_condition_: list[float] | None = None

    @abstractmethod
    def _fit(self, data: FitInput) -> None: ...

    def _encoder(self, view: int) -> Encoder:
        """The function that turns dense rows of one view into their codes."""
        raise NotImplementedError

    @property
    def history_(self) -> Any:
        """A data frame with a row for each epoch: its number from 1, its `loss` and any `val_loss`."""
        import pandas as pd

        check_is_fitted(self)
        curves = {"loss": self.loss_curve_} | ({"val_loss": self.validation_curve_} if self.validation_curve_ else {})
        return pd.DataFrame(curves, dtype=float).assign(epoch=range(1, len(self.loss_curve_) + 1))[["epoch", *curves]]

    @property
    def weighting_is_open(self) -> bool:
        return vars(self).get("weighting") == AUTO and not self.rotation_

    def weighted(self, weighting: float | str, anew: bool = False) -> Self:
        """The same fit with this `weighting`, if that is open. `anew` replaces one that was set, too."""
        if not (self.weighting_is_open or (anew and "weighting" in vars(self))):
            return self
        twin: Any = copy.copy(self)
        twin.weighting = weighting  # set_params would inspect the class each time
        return twin

    def used_settings(self) -> dict[str, Any]:
        """The settings of the fit as JSON values, with the value that "auto" took where the model knows it."""
        return saving.described_settings(self)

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
        if self.translates:
            raise CorrNetLabError(f"{type(self).__name__} does not rebuild views. Use CorrNet (model=corrnet).")
        if "n_features_per_view_" in vars(self) and not (self.has_own_decoders or self.decoders_):
            raise CorrNetLabError(f"This {type(self).__name__} does not rebuild views. {decoders.WHY_NONE}")

    def check_encodes(self, view: int) -> None:
        """Raise CorrNetLabError if training leaves this view's encoder as it was drawn."""

    def fit(
        self,
        views: Any,
        y: Any = None,
        *,
        unpaired: Any = None,
        impute: str | None = None,
        checkpoint: str | Path | None = None,
        validation: Any = None,
        patience: int = PATIENCE,
        callbacks: Sequence[Callable[..., Any]] = (),
    ) -> Self:
        """Learn from `views`, a list of arrays, data frames, tensors, sparse matrices or corpora with paired rows.

        `unpaired` lists, for each view, further rows that have no partner, or None. A model that trains
        in epochs keeps its progress in the file `checkpoint`, resumes from it, and removes it at the end.
        Given `validation` views, it stops after `patience` epochs that bring no lower loss on them, and keeps the best
        epoch. It calls each of `callbacks` with an `Epoch` after each, and stops if one returns True.
        With impute="mean", a NaN stands for its column's mean over the paired rows, now and in all later calls.
        `fit(X, Y)` is `fit([X, Y])`, for scikit-learn's sake; beside a list, `y` is ignored.
        """
        checks.integer(1).require("patience", patience)
        checks.list_of(checks.Valid(None, callable), "a list of functions").require("callbacks", callbacks)
        model, data = self._begun(as_list(views, y), unpaired, impute)
        held_out = None if validation is None else model._validation_input(as_list(validation))
        path = Path(checkpoint) if checkpoint else None
        data = replace(
            data, checkpoint=path, validation=held_out, patience=patience, callbacks=callbacks, seed=self._seed()
        )
        with seeded(data.seed), memory.named_shortage(self._job(list(map(size_of, data.views))), self.saving_memory):
            model._fit(model._stepped(data))
            model._add_decoders(data)
        self.__dict__.update(vars(model))
        return self

    def _add_decoders(self, data: FitInput) -> None:
        if not wants_only_codes():
            self.decoders_ = self.decoders_ or decoders.fitted(self, data.given, data.views)

    def fits_along(self, name: str, values: Iterable[Any], views: Any, **options: Any) -> Iterator[Self]:
        """A fitted copy for each value of a setting, made when it is asked for. A model may share work among them."""
        return (clone(self).set_params(**{name: value}).fit(views, **options) for value in values)

    def _seed(self) -> int | None:
        """None for a model that has no `random_state`, which draws from wherever the generators stand."""
        if "random_state" not in vars(self):
            return None
        return int(seed) if isinstance(seed := vars(self)["random_state"], Integral) else secrets.randbits(32)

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

    def reconstruct(self, views: Any) -> list[np.ndarray]:
        """All views in their own units: the mean of the linear predictions from the code of each view that is given."""
        matrices = self.checked(views := as_list(views))
        self.check_rebuilds()
        return decoders.rebuilt(self, views, matrices)

    def to_torch(self, view: int) -> Any:
        """An `nn.Module`, in evaluation mode on the CPU, that turns a tensor of one view's rows into their codes."""
        from corrnet_lab.models.export import exported  # imports torch

        check_is_fitted(self)
        checks.integer(0, maximum=(self.n_encoded or self.n_views) - 1).require("view", view)
        self.check_encodes(view)
        return exported(self, view)

    def _torch_layers(self, view: int) -> list[Any]:
        """`_codes` as torch modules. This one calls NumPy, so no gradient passes it."""
        from corrnet_lab.models.export import InNumPy

        return [InNumPy(copy.copy(self), view)]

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
        """The codes of one view's rows. Views are numbered from 0."""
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
        saving.save(self, Path(path))

    def _word_matrix(self, view: int) -> np.ndarray:
        raise NotImplementedError

    def _codes(self, matrix: Matrix, view: int, given: Any) -> np.ndarray:
        """`matrix` is the checked form of `given`."""
        return map_rows(self._encoder(view), matrix)


class Seeded(MultiViewModel):
    """A model that draws random numbers. `fit` seeds the global generators of Python, NumPy and torch for it."""

    random_state: int | None = setting(None, "A seed, or None for a new one at each fit.", checks.integer(0, None))


def require_model(model: Any, function: str) -> None:
    if not isinstance(model, MultiViewModel):
        raise CorrNetLabError(f"{function} needs a model such as CCA(), and then the views; got {model!r:.40}.")
