"""Taking files out of archives, as streams."""

import gzip
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path
from typing import IO

from corrnet_lab.errors import CorrNetLabError

BLOCK_BYTES = 2**20


def join_members(archive: Path, wanted: dict[Path, tuple[str, int]]) -> None:
    """Write to each path the first so many members that match its pattern. The archive is read once."""
    with _undamaged(), tempfile.TemporaryDirectory(dir=archive.parent) as folder:
        parts: dict[Path, dict[str, Path]] = {target: {} for target in wanted}
        for number, (name, member) in enumerate(_members(archive)):
            if targets := [target for target, (pattern, _) in wanted.items() if fnmatchcase(name, pattern)]:
                _write(member, part := Path(folder, str(number)))
                for target in targets:
                    # The pattern's ending must not affect the order.
                    parts[target][name.removesuffix(wanted[target][0].rpartition("*")[2])] = part
        for target, (_, count) in wanted.items():
            with target.open("wb") as joined:
                for name in sorted(parts[target])[:count]:
                    with parts[target][name].open("rb") as file:
                        shutil.copyfileobj(file, joined)


def copy_folder(archive: Path, inside: str, folder: Path) -> None:
    """Copy into `folder` the files of the archive's folder whose path ends in `inside`."""
    with _undamaged():
        for path, member in _members(archive):
            parent, _, name = path.rpartition("/")
            if parent.endswith(f"/{inside}"):
                _write(member, folder / Path(name).name)
    if not any(folder.iterdir()):
        raise CorrNetLabError(f"the archive has no folder {inside}")


def gunzip(archive: Path, target: Path) -> None:
    with _undamaged(), gzip.open(archive) as file:
        _write(file, target)


def read_through(archive: Path) -> None:
    """Check a gzip file against the CRC at its own end."""
    with _undamaged(), gzip.open(archive) as file:
        while file.read(BLOCK_BYTES):
            pass


def _members(archive: Path) -> Iterator[tuple[str, IO[bytes]]]:
    if tarfile.is_tarfile(archive):
        with tarfile.open(archive) as tar:
            yield from ((each.name, file) for each in tar if each.isfile() and (file := tar.extractfile(each)))
    else:
        with zipfile.ZipFile(archive) as zipped:
            for name in zipped.namelist():
                with zipped.open(name) as member:
                    yield name, member


def _write(content: IO[bytes] | gzip.GzipFile, path: Path) -> None:
    with path.open("wb") as file:
        shutil.copyfileobj(content, file)


@contextmanager
def _undamaged() -> Iterator[None]:
    try:
        yield
    except (EOFError, gzip.BadGzipFile, tarfile.TarError, zipfile.BadZipFile, zlib.error) as error:
        raise CorrNetLabError("the archive is damaged") from error
