"""What a task gives a run."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from corrnet_lab.data.dataset import Data, Split, Splits
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.base import MultiViewModel

VALIDATION_PREFIX = "val_"


class Outcome(NamedTuple):
    """What a `Job` found. `examples["files"]` names what it wrote."""

    metrics: dict[str, float]
    examples: dict[str, Any]
    fit_seconds: float = 0.0
    recipe: dict[str, Any] | None = None


class _Checked(ABC):  # noqa: B024
    needs: ClassVar[type[Data]] = Splits

    def check(self, model: MultiViewModel) -> None:  # noqa: B027
        """Raise CorrNetLabError if `model` cannot do this task. This runs before the fit."""

    def check_data(self, data: Any) -> None:
        """The same for the data."""
        if not isinstance(data, self.needs):
            raise CorrNetLabError(
                f"This task needs {self.needs.holds}, and the dataset has {data.holds}. Choose another of either."
            )


class Job(_Checked):
    """A task that does any fitting itself, and so shares no fit."""

    @abstractmethod
    def perform(self, model: Any, data: Any, folder: Path) -> Outcome: ...


class Task(_Checked):
    """Grades a fitted model on held-out rows."""

    @abstractmethod
    def evaluate(self, model: Any, data: Any) -> dict[str, float]:
        """Test metrics under their plain names, and validation metrics under `val_` and the name."""

    def examples(self, model: Any, data: Any) -> dict[str, Any] | None:
        """Any outputs that the record should keep for a figure, as JSON values.

        A table adds the text under "remark" to its row's label, and that under "note" to its notes.
        """
        return None

    def grade(self, model: Any, data: Any) -> tuple[dict[str, float], dict[str, Any] | None]:
        """The metrics and the examples, for a task that finds both at once to override."""
        return self.evaluate(model, data), self.examples(model, data)

    def files(self, model: Any, data: Any) -> dict[str, str]:
        """The text of any further files for the run's folder, by name."""
        return {}


def on_held_out(measure: Callable[[Split], dict[str, float]], data: Splits) -> dict[str, float]:
    validation = {VALIDATION_PREFIX + name: value for name, value in measure(data.validation).items()}
    return measure(data.test) | validation
