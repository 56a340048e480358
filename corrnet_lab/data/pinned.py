"""Sources whose files are listed, with their addresses, checksums and sizes, in pinned.tsv."""

import csv
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from typing import ClassVar

from corrnet_lab.data.dataset import Dataset
from corrnet_lab.data.sources import PinnedFile, Source

TABLE = Path(__file__).with_name("pinned.tsv")


def pinned(name: str, pattern: str) -> Source:
    """The files whose paths match `pattern`, in the table's order."""
    return Source(name, tuple(file for file in _table() if fnmatch(file.path, pattern)))


class PinnedDataset(Dataset):
    """A dataset that reads one `source`, and nothing else."""

    source: ClassVar[Source]

    def checksums(self) -> dict[str, str]:
        return self.source.checksums

    def prerequisites(self) -> list[Source]:
        return [self.source]


@cache
def _table() -> list[PinnedFile]:
    return [PinnedFile(**row) for row in csv.DictReader(TABLE.read_text(encoding="utf-8").splitlines(), delimiter="\t")]
