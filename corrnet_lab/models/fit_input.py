from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corrnet_lab.numerics.blocks import Matrix
from corrnet_lab.text.corpus import Corpus

PATIENCE = 10


@dataclass(frozen=True)
class FitInput:
    """The checked arguments of `fit`. The corpora are those that any of the matrices were made from."""

    given: list[Any]
    views: list[Matrix]
    unpaired: list[Matrix | None]
    corpora: list[Corpus | None]
    unpaired_corpora: list[Corpus | None]
    checkpoint: Path | None = None
    validation: "FitInput | None" = None
    patience: int = PATIENCE
    callbacks: Sequence[Callable[..., Any]] = ()
    seed: int | None = None
