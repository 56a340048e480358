"""What a dataset gives a run."""

import copy
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, Self, dataclass_transform

import numpy as np

from corrnet_lab.declaring import Configurable
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.seeding import seeded

# No split depends on a run's seed.
DATA_SEED = 0


@dataclass(frozen=True)
class Split:
    """Row i of each view, and of any labels, is the same item. Rows of one group are never divided."""

    views: list[Any]
    labels: np.ndarray = field(default_factory=lambda: np.empty(0))
    groups: np.ndarray | None = None

    def __post_init__(self) -> None:
        for name in ("labels", "groups"):
            if (given := getattr(self, name)) is not None:
                object.__setattr__(self, name, values := np.asarray(given))  # a Series would be read by its index
                counts = [np.shape(view)[0] for view in self.views] if values.size else []
                if any(values.shape != (count,) for count in counts):
                    raise CorrNetLabError(
                        f"A Split's {name} have the shape {values.shape}, and its views {counts} rows."
                    )

    @property
    def labelled_rows(self) -> np.ndarray:
        """All but those whose label is empty."""
        return np.flatnonzero(np.asarray([] if self.labels is None else self.labels, object) != "")

    def groups_of(self, rows: np.ndarray) -> np.ndarray | None:
        return None if self.groups is None else self.groups[rows]


@dataclass(frozen=True)
class Data:
    """Models learn from `train` and `unpaired`. A subclass adds what one kind of task grades them on."""

    holds: ClassVar[str]

    train: Split
    unpaired: list[Any] | None = field(default=None, kw_only=True)

    @property
    def notes(self) -> list[str]:
        """What the user should know of how the rows were read."""
        return []

    def seen_by(self, model: Any) -> Self:
        """The data of a run with this model."""
        return self

    def check_views(self, model: Any) -> None:
        """Raise CorrNetLabError if `model` must not be fitted on these views."""

    def fit_arguments(self, model: Any) -> tuple[list[Any], dict[str, Any]]:
        """The views for `model.fit`, and its other arguments."""
        return model.own_views(self.train.views), {"unpaired": self.unpaired}

    def for_new_rows(self, fitted: Any) -> Any:
        """A fit on `train`, with all that was done to the rows before it."""
        return fitted

    def without_test(self) -> Self:
        """All that a trial of a search gets. Validation rows stand where the test rows were."""
        if not {"validation", "test"} <= {each.name for each in fields(self)}:
            raise CorrNetLabError(f"A search needs validation rows, and {type(self).__name__} names none.")
        return replace(self, test=copy.copy(vars(self)["validation"]))  # type: ignore[call-arg]

    def naming_views(self) -> AbstractContextManager[None]:
        """Inside, an error about views[0] gives the name by which the user knows that view."""
        return nullcontext()


@dataclass(frozen=True)
class Splits(Data):
    """Settings are chosen on `validation`, and `test` is reported."""

    holds = "labelled rows with two views"

    validation: Split
    test: Split

    def check_labels(self) -> None:
        splits = self.train, self.validation, self.test
        if not all(len(rows := split.labelled_rows) and len(set(split.labels[rows])) > 1 for split in splits):
            raise CorrNetLabError(
                "This task needs two classes among the training, the validation and the test rows. "
                "Name them as dataset.labels=COLUMN, or use task=retrieval."
            )


@dataclass_transform(eq_default=False)
class Dataset(Configurable, ABC):
    """The base class of datasets. A subclass declares each `setting`, and gives `load`."""

    # Two optional methods tell `needs_of` what to provide. `prerequisites()` lists the `Source`s and `Derived` files
    # that `load` reads. `task_sources()` lists the `Source`s that are read later, and only by some tasks.

    # The class of what `load` returns.
    gives: ClassVar[type[Data]] = Splits
    # The settings and files that only the evaluation reads. Changing them reuses the stored fit.
    grading_only: ClassVar[tuple[str, ...]] = ()

    def __post_init__(self) -> None:
        self.check_params()

    @abstractmethod
    def load(self) -> Data:
        """All its rows, usually as `Splits`."""

    def checksums(self) -> dict[str, str]:
        """Digests of all that `load` reads, which name the run. This one loads the data; those of files are quicker.

        It downloads nothing, except to build a derived file that is missing.
        """
        import joblib

        with seeded(DATA_SEED):
            return {"content": joblib.hash(self.load(), "sha1")}


def kind_of(dataset_class: type) -> type[Data]:
    return getattr(dataset_class, "gives", Splits)
