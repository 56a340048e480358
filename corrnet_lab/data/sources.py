"""Finding a dataset's files: in CORRNET_DATA, then in the user's cache, then by download."""

import hashlib
import json
import logging
import lzma
import os
import shutil
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock
from platformdirs import user_cache_path

from corrnet_lab.data.reading import open_bytes
from corrnet_lab.data.sizes import DownloadSize
from corrnet_lab.data.unpacking import gunzip, join_members, read_through
from corrnet_lab.errors import CorrNetLabError

log = logging.getLogger(__name__)

LISTED_FILES = 4


def sha256(path: Path) -> str:
    """Of the file's content, decompressed if it is an .xz file."""
    with open_bytes(path) if path.suffix == ".xz" else path.open("rb") as file:
        try:
            return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
        except (lzma.LZMAError, EOFError) as error:
            raise CorrNetLabError(f"'{path}' is damaged: {error}.") from error


def git_blob_id(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.sha1(b"blob %d\0" % path.stat().st_size)).hexdigest()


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


def cache_lock(name: str) -> FileLock:
    """The lock on one entry of the cache."""
    cache_folder().mkdir(parents=True, exist_ok=True)
    return FileLock(cache_folder() / f".{name}.lock")


@dataclass(frozen=True)
class PinnedFile:
    """A row of pinned.tsv. The sizes are written as `DownloadSize.parse` reads them.

    After a #, the address has a pattern: the file is then that archive's first `n_members` matches, joined.
    A checksum is a SHA-256 or, where a repository's history is all that vouches for a file, its git blob id.
    Only the archive of a whole repository has none, since its bytes may change while its commit stays the same.
    """

    path: str
    url: str
    checksum: str
    n_members: str = ""
    size: str = ""
    archive_size: str = ""

    @property
    def address(self) -> str:
        return self.url.partition("#")[0]

    @property
    def pattern(self) -> str:
        return self.url.partition("#")[2]

    @property
    def gzipped(self) -> bool:
        return not self.pattern and self.url.endswith(".gz") and not self.path.endswith("gz")

    @property
    def download_size(self) -> DownloadSize:
        return DownloadSize.parse(self.archive_size if self.pattern or self.gzipped else self.size)

    def mismatch(self, path: Path) -> str | None:
        """How the content at `path` differs from this file's, if it does."""
        kind, of = ("git blob id", git_blob_id) if len(self.checksum) == 40 else ("SHA-256", sha256)
        if self.checksum and (found := of(path)) != self.checksum:
            return f"its {kind} is {found[:12]}..., not {self.checksum[:12]}..."
        return None


@dataclass(frozen=True)
class Source:
    """Files that are used together."""

    name: str
    files: tuple[PinnedFile, ...]

    @property
    def checksums(self) -> dict[str, str]:
        return {file.path: file.checksum for file in self.files}

    @property
    def digest(self) -> str:
        return digest_of(self.checksums)

    def fetch(self) -> list[Path]:
        """The path of each file, in the order of `checksums`, verified."""
        self.download(announce=True)
        return [self._verified(file, path) for file in self.files if (path := find(file.path))]

    def missing(self) -> list[str]:
        return [file.path for file in self.files if find(file.path) is None]

    def missing_size(self) -> DownloadSize:
        """What `download` would transfer now."""
        return DownloadSize.total(files[0].download_size for files in self._missing_by_address().values())

    def download(self, announce: bool = False) -> None:
        """Put the missing files into the cache. Each enters it as soon as it is whole and verified."""
        if not self.missing():
            return
        staging = cache_folder() / f".{self.name}.partial"
        try:
            with cache_lock(self.name):
                if announce and self.missing():  # unless another process has just downloaded them
                    log.warning("Downloading %s (%s) to %s.", self.name, self.missing_size(), cache_folder())
                shutil.rmtree(staging, ignore_errors=True)  # what a killed download left
                try:
                    self._download_each(staging)
                finally:
                    shutil.rmtree(staging, ignore_errors=True)
        except (OSError, CorrNetLabError) as error:
            raise CorrNetLabError(self._unavailable(error)) from error

    def _missing_by_address(self) -> dict[str, list[PinnedFile]]:
        """A mirror is laid out like a data folder, so it has each file itself and not its archive."""
        mirror, missing = os.environ.get("CORRNET_MIRROR"), set(self.missing())
        groups: dict[str, list[PinnedFile]] = {}
        for file in self.files:
            if file.path in missing:
                served = replace(file, url=f"{mirror.rstrip('/')}/{quote(file.path)}") if mirror else file
                groups.setdefault(served.address, []).append(served)
        return groups

    def _download_each(self, staging: Path) -> None:
        from corrnet_lab.data.transfer import download  # serving a stored run need not import requests

        for number, (address, files) in enumerate((groups := self._missing_by_address()).items(), 1):
            if not address.lower().startswith(("http://", "https://")):
                raise CorrNetLabError("CORRNET_MIRROR must start with http:// or https://")
            label = self.name + f", file {number} of {len(groups)}" * (len(groups) > 1)
            download(
                address, staging / "download", partial(_keep, files), label, files[0].download_size.n_bytes or None
            )

    def _verified(self, file: PinnedFile, path: Path) -> Path:
        if mismatch := file.mismatch(path):
            raise CorrNetLabError(
                f"'{path}' is not the original {self.name} file: {mismatch}. "
                "Replace it with the uncompressed original, or remove it."
            )
        return path

    def _unavailable(self, error: Exception) -> str:
        missing = self.missing()
        files = "".join(f"  {name}\n" for name in missing[:LISTED_FILES])
        files += f"  and {len(missing) - LISTED_FILES} more\n" * (len(missing) > LISTED_FILES)
        return (
            f"{self.name} is not on this machine, and its download failed ({error}). Missing:\n{files}"
            f"Looked in: {', '.join(map(str, search_folders()))}\n"
            "Finished files are kept, so the same command fetches only the rest.\n"
            "Or put the files, uncompressed, under one of those folders, or name their folder in CORRNET_DATA.\n"
            "dataset=digits works now, without a download."
        )


def _keep(files: list[PinnedFile], downloaded: Path) -> None:
    """Move `files`, which all come from the one that was `downloaded`, into the cache."""
    paths = [downloaded.with_name(str(number)) for number in range(len(files))]
    if files[0].pattern:
        join_members(
            downloaded, {path: (file.pattern, int(file.n_members)) for path, file in zip(paths, files, strict=True)}
        )
    elif files[0].gzipped:
        gunzip(downloaded, paths[0])
    else:
        paths = [downloaded]
    for path, file in zip(paths, files, strict=True):
        if not file.checksum:
            read_through(path)
        if mismatch := file.mismatch(path):
            raise CorrNetLabError(f"it is not the original {Path(file.path).name}: {mismatch}")
        (target := cache_folder() / file.path).parent.mkdir(parents=True, exist_ok=True)
        path.replace(target)
