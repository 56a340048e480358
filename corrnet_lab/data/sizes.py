"""Sizes of downloads, some of which are known only roughly or not at all."""

from collections.abc import Iterable
from typing import NamedTuple, Self


class DownloadSize(NamedTuple):
    """`n_bytes` is the part that is known. `complete` says whether that is all."""

    n_bytes: int
    approximate: bool = False
    complete: bool = True

    @classmethod
    def parse(cls, text: str) -> Self:
        """From "1200", from "~1200" for an approximate size, or from "" for an unknown one."""
        return cls(int(text.removeprefix("~") or 0), text.startswith("~"), bool(text))

    @classmethod
    def total(cls, sizes: Iterable["DownloadSize"]) -> Self:
        parts = list(sizes)
        return cls(
            sum(part.n_bytes for part in parts),
            any(part.approximate for part in parts),
            all(part.complete for part in parts),
        )

    def __str__(self) -> str:
        if not (self.complete or self.n_bytes):
            return "size unknown"
        unit, name = next(
            (unit for unit in ((10**9, "GB"), (10**6, "MB"), (10**3, "kB")) if self.n_bytes >= unit[0]), (1, "bytes")
        )
        count = self.n_bytes / unit
        known = f"{'about ' * self.approximate}{count:.{int(count < 10 and unit > 1)}f} {name}"
        return known if self.complete else f"{known}, plus files of unknown size"
