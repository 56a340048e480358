"""What a task gives a run, and what it gets from one."""

from abc import ABC
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Protocol, dataclass_transform

from corrnet_lab.data.dataset import Data, Split, Splits
from corrnet_lab.declaring import Configurable
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.files import write_atomically
from corrnet_lab.models.base import MultiViewModel

VALIDATION_PREFIX = "val_"


class Outcome(NamedTuple):
    """What a task found, in JSON values.

    Attributes:
        examples: Outputs that a figure, a table or a report draws.
        chosen: The model's settings that the task chose from the data.
        notes: What the user should know of this run.
        remark: What a table adds to the row's label, and `table_note` what it adds to its notes.
        files: The names of those that it wrote into the run's folder.
        resampled: Some test metrics again, on each of the `resamples` of the test items.
    """

    metrics: dict[str, float]
    examples: dict[str, Any] | None = None
    chosen: Mapping[str, Any] = {}
    notes: Sequence[str] = ()
    remark: str | None = None
    table_note: str | None = None
    files: Sequence[str] = ()
    resampled: Mapping[str, Any] = {}


class Workspace(Protocol):
    """A run's unfitted model, its data and its folder."""

    model: Any
    data: Any
    folder: Path

    def fitted(self) -> Any:
        """The model, fitted on the training rows. All tasks share that fit."""

    def note_fit(self, model: Any, seconds: float) -> None:
        """Tell the record of a fit that the task made itself."""


@dataclass_transform(eq_default=False)
class Task(Configurable, ABC):
    """Grades a fitted model on held-out rows. A subclass gives `evaluate` or, if it has more to say, `grade`."""

    # The kind of data that it grades on, and the name of its default dataset.
    needs: ClassVar[type[Data]] = Splits
    dataset: ClassVar[str] = "digits"
    # The validation metric that ranks a sweep, and the metrics that a run shows first, as names or patterns.
    rank_by: ClassVar[str | None] = None
    headline: ClassVar[Sequence[str]] = ("*",)
    # Anything else that choosing it adds to Hydra's config.
    config: ClassVar[Mapping[str, Any]] = {}

    def __post_init__(self) -> None:
        self.check_params()

    def check(self, model: MultiViewModel) -> None:
        """Raise CorrNetLabError if `model` cannot do this task. This runs before the fit."""

    def check_data(self, data: Any) -> None:
        """The same for the data."""
        if not isinstance(data, self.needs):
            raise CorrNetLabError(
                f"This task needs {self.needs.holds}, and the dataset has {data.holds}. Choose another of either."
            )

    def evaluate(self, model: Any, data: Any) -> dict[str, float]:
        """Test metrics under their plain names, and validation metrics under `val_` and the name."""
        if type(self).grade is Task.grade:
            raise CorrNetLabError(f"The task {type(self).__name__} needs a method evaluate(model, data).")
        return self.grade(model, data).metrics

    def trial_data(self, data: Any) -> Any:
        """What is left of the data for a trial of a search."""
        return data.without_test()

    def validate(self, model: Any, data: Any) -> dict[str, float]:
        """A trial's validation metrics, from its `trial_data`. Replace this only to spare work."""
        return {name: value for name, value in self.evaluate(model, data).items() if name.startswith(VALIDATION_PREFIX)}

    def grade(self, model: Any, data: Any) -> Outcome:
        return Outcome(self.evaluate(model, data))

    def files(self, model: Any, data: Any) -> dict[str, str]:
        """The text of any further files for the run's folder, by name."""
        return {}

    def perform(self, workspace: Workspace) -> Outcome:
        """A task that does its own fitting replaces this."""
        model, data = workspace.fitted(), workspace.data
        outcome, files = self.grade(model, data), self.files(model, data)
        for name, text in files.items():
            write_atomically(workspace.folder / name, text)
        return outcome._replace(notes=[*data.notes, *outcome.notes], files=[*outcome.files, *files])


def on_held_out(measure: Callable[[Split], dict[str, float]], data: Splits) -> dict[str, float]:
    return measure(data.test) | as_validation(measure(data.validation))


def as_validation(metrics: Mapping[str, float]) -> dict[str, float]:
    return {VALIDATION_PREFIX + name: value for name, value in metrics.items()}
