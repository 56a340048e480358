"""What a dataset still has to download or build on this machine: listing it, describing it and providing it."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from corrnet_lab.data.sizes import DownloadSize
from corrnet_lab.data.sources import Source, cache_folder
from corrnet_lab.errors import CorrNetLabError

log = logging.getLogger(__name__)


def _nothing() -> None:
    pass


@dataclass(frozen=True)
class Need:
    """A download, or a file to build. Datasets that lack the same thing have equal needs.

    Args:
        n_bytes: The bytes to download, or None if that is unknown. It is 0 for a derived file.
        derived: Whether it is computed here, from downloads that are needs of their own.
        approximate: Whether `n_bytes` is only an estimate.
        optional: Whether only some tasks read it.
        check: Raises CorrNetLabError at once if `meet` cannot succeed.
        meet: Downloads or builds it, under a lock, unless that has happened meanwhile.
    """

    name: str
    n_bytes: int | None
    derived: bool = False
    approximate: bool = False
    optional: bool = field(default=False, compare=False)
    check: Callable[[], object] = field(default=_nothing, compare=False, repr=False)
    meet: Callable[[], object] = field(default=_nothing, compare=False, repr=False)

    @property
    def size(self) -> DownloadSize:
        return DownloadSize(self.n_bytes or 0, self.approximate, complete=self.n_bytes is not None)


def needs_of(dataset: Any) -> list[Need]:
    """All that `dataset.load()`, or a task on its data, would download or build now. This only looks for files."""
    needs: list[Need] = []
    for each in _stated(dataset, "prerequisites"):
        needs += download_needs([each]) if isinstance(each, Source) else each.needs()
    return _ordered(needs + download_needs(_stated(dataset, "task_sources"), optional=True))


def described(needs: Iterable[Need]) -> list[str]:
    """Lines for the user, or none if nothing is needed. Equal needs count once."""
    distinct, lines = _ordered(needs), []
    if downloads := [need for need in distinct if not need.derived]:
        lines.append(f"To download into {cache_folder()}: {DownloadSize.total(need.size for need in downloads)}")
        lines += [f"  {need.name}: {need.size}" for need in downloads]
    if names := [need.name for need in distinct if need.derived]:
        lines.append(f"To build, with the extra [sources]: {', '.join(names)}")
    return lines


def provide(needs: Iterable[Need]) -> None:
    """Check that the needs can be met, announce them as `described` does, and then download and build."""
    distinct = _ordered(needs)
    for need in distinct:
        need.check()
    for line in described(distinct):
        log.warning("%s", line)  # a warning is shown even where logging is not set up
    for need in distinct:
        try:
            need.meet()
        except CorrNetLabError as error:
            if not need.optional:
                raise
            log.warning("%s\nGoing on, since only some tasks read it.", str(error).partition(" Missing:")[0])


def build_derived(dataset: Any) -> None:
    """Build all of a dataset's missing derived files in one go, so that a missing package stops it at the start."""
    derived = [each for each in _stated(dataset, "prerequisites") if not isinstance(each, Source)]
    provide(need for each in derived for need in each.needs())


def download_needs(sources: Iterable[Source], *, optional: bool = False, deferred: bool = False) -> list[Need]:
    """A need for each source that lacks a file. A `deferred` one is announced, and left to its reader to fetch."""
    sizes = {source: source.missing_size() for source in sources if source.missing()}
    return [
        Need(
            source.name,
            size.n_bytes if size.complete else None,
            approximate=size.approximate,
            optional=optional,
            meet=_nothing if deferred else source.download,
        )
        for source, size in sizes.items()
    ]


def _stated(dataset: Any, method: str) -> list[Any]:
    return getattr(dataset, method, list)()


def _ordered(needs: Iterable[Need]) -> list[Need]:
    """Each need once: the downloads that are certainly read, then the optional ones, then the builds."""
    return list(dict.fromkeys(sorted(needs, key=lambda need: (need.derived, need.optional))))
