"""One view, as its file gives it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from corrnet_lab.data.user_files.lookup import Lookup
from corrnet_lab.data.user_files.settings import File
from corrnet_lab.text.corpus import Corpus


@dataclass
class Table:
    """`view` is a data frame, a matrix or a `Corpus`.

    `sides` has the file's labels, groups and times, `dropped` its dropped columns, `keys` all its columns' names, and
    `row_labels` any saved index. `empty` lists the rows that have no value. Those of them in `spacers` hold nothing at
    all, so they may be items or may only space the file. If it is `open_ended`, its format cannot show such rows at
    its end. `numbers` counts the rows from 1, with a gap where one was left out.

    `raw` has each row's text or picture for a pretrained encoder. Until that has run, `view` has no columns.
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
    open_ended: bool = False
    numbers: pd.Index = field(default_factory=lambda: pd.RangeIndex(0))
    raw: np.ndarray | None = None

    def __post_init__(self) -> None:
        if len(self.numbers) != self.n_rows:
            self.numbers = pd.RangeIndex(1, self.n_rows + 1)

    @property
    def n_rows(self) -> int:
        return self.view.shape[0]

    @property
    def is_numeric(self) -> bool:
        """Whether its file has numbers, and neither text nor pictures."""
        return self.raw is None and not isinstance(self.view, Corpus)

    @cached_property
    def lookup(self) -> Lookup:
        """Of the ids, for their check and then for the join."""
        return Lookup(self.ids)

    def without(self, rows: Any, counted: bool = False) -> Self:
        """Unless those rows are `counted`, they only spaced the file, and later rows' numbers close up."""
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
            raw=None if self.raw is None else self.raw[kept],
            empty=np.flatnonzero(np.isin(kept, self.empty)),
            spacers=np.flatnonzero(np.isin(kept, self.spacers)),
            numbers=self.numbers[kept] - (0 if counted else kept - np.arange(len(kept))),
        )

    def padded(self, n_rows: int) -> Self:
        """With so many rows, of which the new ones are blank. It has no ids."""
        new = np.arange(self.n_rows, n_rows)
        view, blank = pd.DataFrame(self.view).reindex(range(n_rows)), pd.Index([""] * len(new), dtype=str)
        return replace(
            self,
            view=view if isinstance(self.view, pd.DataFrame) else view.to_numpy(),
            sides={name: values.append(blank) for name, values in self.sides.items()},
            dropped={name: values.append(blank) for name, values in self.dropped.items()},
            empty=np.r_[self.empty, new],
            spacers=np.r_[self.spacers, new],
            numbers=self.numbers.append(pd.Index(new - self.n_rows + 1 + self.numbers[-1])),
        )


def taken(view: Any, rows: np.ndarray) -> Any:
    """Those rows, with no copy if they are all of them in order."""
    if len(rows) == view.shape[0] and (np.diff(rows) == 1).all():
        return view
    if isinstance(view, pd.DataFrame):
        return pd.DataFrame(view.to_numpy().T.take(rows, axis=1).T, columns=view.columns, copy=False)
    return view.take(rows) if isinstance(view, Corpus) else view[rows]
