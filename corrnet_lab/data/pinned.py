"""Sources whose files are listed, with their addresses and checksums, in pinned.tsv."""

import csv
import io
import tarfile
import zipfile
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cache, partial
from pathlib import Path
from urllib.request import urlopen, urlretrieve

from corrnet_lab.data.sources import Source

TABLE = Path(__file__).with_name("pinned.tsv")


@dataclass(frozen=True)
class _File:
    """After a #, the address has a pattern: the file is then that archive's first `n_members` matches, joined."""

    path: str
    url: str
    checksum: str
    n_members: str


def pinned(name: str, pattern: str) -> Source:
    """The files whose paths match `pattern`, in the table's order."""
    files = [file for file in _table() if fnmatch(file.path, pattern)]
    return Source(name, {file.path: file.checksum for file in files}, partial(_download, files))


@cache
def _table() -> list[_File]:
    return [_File(**row) for row in csv.DictReader(TABLE.read_text(encoding="utf-8").splitlines(), delimiter="\t")]


def _download(files: list[_File], folder: Path) -> None:
    archive_at = cache(_content)
    for file in files:
        (path := folder / file.path).parent.mkdir(parents=True, exist_ok=True)
        url, _, pattern = file.url.partition("#")
        if pattern:
            members = _members(archive_at(url), pattern)
            path.write_bytes(b"".join(members[name] for name in sorted(members)[: int(file.n_members)]))
        else:
            urlretrieve(url, path)


def _content(url: str) -> bytes:
    with urlopen(url) as response:
        return response.read()


def _members(archive: bytes, pattern: str) -> dict[str, bytes]:
    """The content of each match, under its name without the pattern's ending, which must not affect their order."""
    ending = pattern.rpartition("*")[2]
    if zipfile.is_zipfile(io.BytesIO(archive)):
        with zipfile.ZipFile(io.BytesIO(archive)) as zipped:
            found = {name: zipped.read(name) for name in zipped.namelist() if fnmatch(name, pattern)}
    else:
        with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
            matches = (member for member in tar if fnmatch(member.name, pattern))
            found = {member.name: file.read() for member in matches if (file := tar.extractfile(member))}
    return {name.removesuffix(ending): content for name, content in found.items()}
