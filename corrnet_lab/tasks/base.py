"""What a task gives a run."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from corrnet_lab.data.dataset import Split, Splits
from corrnet_lab.models.base import MultiViewModel

VALIDATION_PREFIX = "val_"


class Task(ABC):
    """Grades a fitted model on held-out rows."""

    def check(self, model: MultiViewModel) -> None:  # noqa: B027
        """Raise CorrNetLabError if `model` cannot do this task. This runs before the fit."""

    @abstractmethod
    def evaluate(self, model: Any, data: Splits) -> dict[str, float]:
        """Test metrics under their plain names, and validation metrics under `val_` and the name."""

    def examples(self, model: Any, data: Splits) -> dict[str, Any] | None:
        """Any outputs that the record should keep for a figure, as JSON values."""
        return None


def on_held_out(measure: Callable[[Split], dict[str, float]], data: Splits) -> dict[str, float]:
    validation = {VALIDATION_PREFIX + name: value for name, value in measure(data.validation).items()}
    return measure(data.test) | validation
