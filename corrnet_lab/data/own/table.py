"""One view, as its file gives it."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from corrnet_lab.data.own.files import File
from corrnet_lab.text.corpus import Corpus


@dataclass
class Table:
    """`view` is a data frame, a matrix or a `Corpus`.

    `sides` has the file's labels, groups and times, `dropped` its dropped columns, `keys` all its columns' names, and
    `row_labels` any saved index. `empty` lists the rows that have no value. Those of them in `spacers` hold nothing at
    all, so they may be items or may only space the file.
    """

    file: File
    view: Any
    ids: pd.Index | None = None
    sides: dict[str, pd.Index] = field(default_factory=dict)
    dropped: dict[str, pd.Index] = field(default_factory=dict)
    keys: set[str] = field(default_factory=set)
    row_labels: pd.Index | None = None
    empty: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    spacers: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    notes: list[str] = field(default_factory=list)

    @property
    def n_rows(self) -> int:
        return self.view.shape[0]

    def without(self, rows: Any) -> Self:
        if not len(rows):
            return self
        kept = np.delete(np.arange(self.n_rows), rows)
        return replace(
            self,
            view=taken(self.view, kept),
            ids=None if self.ids is None else self.ids[kept],
            sides={name: values[kept] for name, values in self.sides.items()},
            dropped={name: values[kept] for name, values in self.dropped.items()},
            row_labels=None if self.row_labels is None else self.row_labels[kept],
            empty=np.flatnonzero(np.isin(kept, self.empty)),
            spacers=np.flatnonzero(np.isin(kept, self.spacers)),
        )


def taken(view: Any, rows: np.ndarray) -> Any:
    """Those rows, with no copy if they are all of them in order."""
    if len(rows) == view.shape[0] and (np.diff(rows) == 1).all():
        return view
    if isinstance(view, pd.DataFrame):
        return pd.DataFrame(view.to_numpy().T.take(rows, axis=1).T, columns=view.columns, copy=False)
    return view.take(rows) if isinstance(view, Corpus) else view[rows]
