"""Sources whose files are listed, with their addresses, checksums and sizes, in pinned.tsv."""

import csv
from fnmatch import fnmatch
from functools import cache
from pathlib import Path

from corrnet_lab.data.sources import PinnedFile, Source

TABLE = Path(__file__).with_name("pinned.tsv")


def pinned(name: str, pattern: str) -> Source:
    """The files whose paths match `pattern`, in the table's order."""
    return Source(name, tuple(file for file in _table() if fnmatch(file.path, pattern)))


@cache
def _table() -> list[PinnedFile]:
    return [PinnedFile(**row) for row in csv.DictReader(TABLE.read_text(encoding="utf-8").splitlines(), delimiter="\t")]
