"""What a dataset gives a run."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol

import numpy as np


@dataclass(frozen=True)
class Split:
    """Row i of each view, and of any labels, is the same item."""

    views: list[Any]
    labels: np.ndarray = field(default_factory=lambda: np.empty(0))


@dataclass(frozen=True)
class Data:
    """Models learn from `train` and `unpaired`. A subclass adds what one kind of task grades them on."""

    holds: ClassVar[str]

    train: Split
    unpaired: list[Any] | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class Splits(Data):
    """Settings are chosen on `validation`, and `test` is reported."""

    holds = "labelled rows with two views"

    validation: Split
    test: Split


class Dataset(Protocol):
    """If `load` returns anything but `Splits`, the class attribute `gives` names that class.

    Any `grading_only` names the settings, and the beginnings of checksums' names, on which no fit depends.

    Two optional methods tell `needs_of` what to provide. `prerequisites()` lists the `Source`s and `Derived` files
    that `load` reads. `task_sources()` lists the `Source`s that are read later, and only by some tasks.
    """

    def checksums(self) -> dict[str, str]:
        """SHA-256 digests of all that `load` reads. It is quick, because it names the run.

        It downloads nothing, except to build a derived file that is missing.
        """

    def load(self) -> Data: ...


def kind_of(dataset_class: type) -> type[Data]:
    return getattr(dataset_class, "gives", Splits)
