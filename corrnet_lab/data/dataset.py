"""What a dataset gives a run."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np


@dataclass(frozen=True)
class Split:
    views: list[np.ndarray]
    labels: np.ndarray


@dataclass(frozen=True)
class Splits:
    """Models learn from `train`, settings are chosen on `validation`, and `test` is reported."""

    train: Split
    validation: Split
    test: Split


class Dataset(Protocol):
    def checksums(self) -> dict[str, str]:
        """The SHA-256 of each file that `load` reads. It is quick, because it names the run."""

    def load(self) -> Splits: ...
