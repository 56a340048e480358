"""Finding a dataset's files: in CORRNET_DATA, then in the user's cache, then by download."""

import hashlib
import json
import logging
import lzma
import os
import shutil
import socket
import tarfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from corrnet_lab.data.reading import open_bytes
from corrnet_lab.errors import CorrNetLabError

log = logging.getLogger(__name__)

STALLED_SECONDS = 30
LISTED_FILES = 4


def sha256(path: Path) -> str:
    """Of the file's content, decompressed if it is an .xz file."""
    with open_bytes(path) if path.suffix == ".xz" else path.open("rb") as file:
        try:
            return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
        except (lzma.LZMAError, EOFError) as error:
            raise CorrNetLabError(f"'{path}' is damaged: {error}.") from error


def git_blob_id(path: Path) -> str:
    return hashlib.sha1(b"blob %d\0" % path.stat().st_size + path.read_bytes()).hexdigest()


def digest_of(checksums: dict[str, str]) -> str:
    """One checksum for many files."""
    return hashlib.sha256(json.dumps(checksums, sort_keys=True).encode()).hexdigest()


def cache_folder() -> Path:
    return Path(os.environ.get("CORRNET_CACHE") or user_cache_path("corrnet-lab")).expanduser()


def search_folders() -> list[Path]:
    named = os.environ.get("CORRNET_DATA", "").split(os.pathsep)
    return [*(Path(folder).expanduser() for folder in named if folder), cache_folder()]


def find(name: str) -> Path | None:
    """A file in the search folders, where it may be compressed with xz."""
    candidates = (folder / f"{name}{ending}" for folder in search_folders() for ending in ("", ".xz"))
    return next(filter(Path.is_file, candidates), None)


def locate(setting: str, value: object) -> Path:
    """A file or folder of the user's: as it is named, or else under one of the search folders."""
    path, folders = Path(str(value)).expanduser(), [Path.cwd(), *search_folders()]
    if found := next(filter(Path.exists, (folder / path for folder in folders)), None):
        return found
    where = "" if path.is_absolute() else f" in {', '.join(map(str, folders))}"
    raise CorrNetLabError(f"There is no '{path}'{where}. Set dataset.{setting}, or name its folder in CORRNET_DATA.")


def sole_writer(name: str) -> FileLock:
    """The lock on one entry of the cache."""
    cache_folder().mkdir(parents=True, exist_ok=True)
    return FileLock(cache_folder() / f".{name}.lock")


@contextmanager
def stalled_downloads_fail() -> Iterator[None]:
    timeout = socket.getdefaulttimeout()
    socket.setdefaulttimeout(STALLED_SECONDS)
    try:
        yield
    finally:
        socket.setdefaulttimeout(timeout)


@dataclass(frozen=True)
class Source:
    """Files with known contents. `download` writes them under the folder that it is given.

    A checksum is a SHA-256 or, where a repository's history is all that vouches for a file, its git blob id.
    """

    name: str
    checksums: dict[str, str]
    download: Callable[[Path], None]

    @property
    def digest(self) -> str:
        return digest_of(self.checksums)

    def fetch(self) -> list[Path]:
        """The path of each file, in the order of `checksums`, verified."""
        if self.missing():
            self._download_missing()
        return [self._verified(name, path) for name in self.checksums if (path := find(name))]

    def missing(self) -> list[str]:
        return [name for name in self.checksums if find(name) is None]

    def _verified(self, name: str, path: Path) -> Path:
        kind, of = ("git blob id", git_blob_id) if len(self.checksums[name]) == 40 else ("SHA-256", sha256)
        if (found := of(path)) != self.checksums[name]:
            raise CorrNetLabError(
                f"'{path}' is not the original {self.name} file: its {kind} is {found[:12]}..., not "
                f"{self.checksums[name][:12]}.... Replace it with the uncompressed original, or remove it."
            )
        return path

    def _download_missing(self) -> None:
        cache = cache_folder()
        # Files enter the cache only whole and verified. What a killed download left here is discarded.
        staging = cache / f".{self.name}.partial"
        try:
            with sole_writer(self.name), stalled_downloads_fail():
                if not (missing := self.missing()):  # another process has just downloaded them
                    return
                log.info("Downloading %s to %s.", self.name, cache)
                shutil.rmtree(staging, ignore_errors=True)
                try:
                    self.download(staging)
                    for name, path in [(name, self._verified(name, staging / name)) for name in missing]:
                        (cache / name).parent.mkdir(parents=True, exist_ok=True)
                        path.replace(cache / name)
                finally:
                    shutil.rmtree(staging, ignore_errors=True)
        except (OSError, RuntimeError, HTTPException, tarfile.TarError, CorrNetLabError) as error:
            raise CorrNetLabError(self._unavailable(error)) from error

    def _unavailable(self, error: Exception) -> str:
        reason = str(error).strip().rpartition("\n")[2]
        missing = self.missing()
        files = "".join(f"  {name}\n" for name in missing[:LISTED_FILES])
        files += f"  and {len(missing) - LISTED_FILES} more\n" * (len(missing) > LISTED_FILES)
        return (
            f"{self.name} is not on this machine, and its download failed ({reason}). Missing:\n{files}"
            f"Looked in: {', '.join(map(str, search_folders()))}\n"
            "Put the files, uncompressed, under one of those folders, or name their folder in CORRNET_DATA.\n"
            "dataset=digits works now, without a download."
        )
