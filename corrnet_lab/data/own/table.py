"""One view, as its file gives it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from corrnet_lab.data.own.files import File, Files
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.numerics.blocks import Matrix, first_entry


@dataclass
class Table:
    """`view` is a data frame, a matrix or a `Corpus`.

    `sides` has the file's labels and groups, `keys` all its columns' names, and `row_labels` any saved index.
    `blanks` has, for each blank row inside the data, the number of items before it.
    """

    file: File
    view: Any
    ids: pd.Index | None = None
    sides: dict[str, pd.Index] = field(default_factory=dict)
    keys: set[str] = field(default_factory=set)
    row_labels: pd.Index | None = None
    blanks: list[int] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def n_rows(self) -> int:
        return self.view.shape[0]


def refuse_gaps(matrix: Matrix, file: File, settings: Files, describe: Callable[[int, int], str]) -> None:
    if isinstance(matrix, np.ndarray) and np.isfinite(matrix).all():
        return
    if place := first_entry(matrix, np.isinf):
        raise CorrNetLabError(f"{file}, {describe(*place)} is infinite. Correct it or remove the row.")
    if not settings.impute and (place := first_entry(matrix, np.isnan)):
        raise CorrNetLabError(
            f"{file}, {describe(*place)} is a missing value. Remove the row, or set dataset.impute=mean."
        )
