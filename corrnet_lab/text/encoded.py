"""Sentences as words and, beside those, as a pretrained encoder's features."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from corrnet_lab.text.corpus import Corpus


@dataclass(frozen=True, eq=False, kw_only=True)
class EncodedCorpus(Corpus):
    """`places` has each sentence's row of `features`, or -1 for one that was not encoded."""

    features: np.ndarray = field(repr=False)
    places: np.ndarray = field(repr=False)

    def take(self, rows: np.ndarray) -> Self:
        return replace(super().take(rows), places=self.places[rows])

    def select(self, wanted: np.ndarray) -> Self:
        return replace(super().select(wanted), places=self.places[wanted])
