from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corrnet_lab.numerics.blocks import Matrix
from corrnet_lab.text.corpus import Corpus

PATIENCE = 10

_only_codes = ContextVar("only_codes", default=False)
wants_only_codes = _only_codes.get


@contextmanager
def only_codes() -> Iterator[None]:
    """Inside, a fit spares what only `reconstruct` and `check_familiar` need, which is a third of a small one."""
    token = _only_codes.set(True)
    try:
        yield
    finally:
        _only_codes.reset(token)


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

    @property
    def parts(self) -> list[list[Matrix]]:
        """For each view, its paired rows and any unpaired ones."""
        return [[rows for rows in pair if rows is not None] for pair in zip(self.views, self.unpaired, strict=True)]
