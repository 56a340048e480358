"""Finding a pretrained model, on the Hugging Face hub or in a folder, at one revision.

A model is pinned as NAME@REVISION. The revision is a hub's commit, or the SHA-256 of a folder's files.
"""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

from corrnet_lab.data.pretrained.extras import optional
from corrnet_lab.data.sources import digest_of, sha256
from corrnet_lab.errors import CorrNetLabError

CONFIGS = ["config.json", "modules.json"]
# Settings, vocabularies and safetensors. Neither code nor a pickle is ever fetched.
READ_FILES = ["*.json", "*.safetensors", "*.txt", "*.model", "*.jinja"]
EXPORTS = ["onnx/*", "openvino/*", "coreml/*"]
PICKLES = ("*pytorch_model*.bin", "*.pth", "*.pt")
_PINNED = re.compile(r".+@(?:[0-9a-f]{40}|[0-9a-f]{64})")
_FOLDER_DIGITS = 64


def pinned_name(name: object) -> str:
    """NAME@REVISION. A hub model that is on this machine keeps the revision that it has, and needs no network."""
    if (folder := Path(name := str(name)).expanduser()).is_dir():
        return f"{folder.resolve()}@{_digest(folder)}"
    if _PINNED.fullmatch(name):
        return name
    repository, _, branch = name.partition("@")
    return f"{repository}@{_snapshot(repository, branch or None, CONFIGS).name}"


def name_of(pinned: str) -> str:
    return pinned.rpartition("@")[0]


def revision_of(pinned: str) -> str:
    return pinned.rpartition("@")[2]


def folder_of(pinned: str) -> Path:
    """Where its files are, after any download. They can be loaded without unpickling and without fetching code."""
    name, revision = name_of(pinned), revision_of(pinned)
    if len(revision) < _FOLDER_DIGITS:
        folder = _snapshot(name, revision, READ_FILES, "*.safetensors")
    elif not (folder := Path(name)).is_dir() or _digest(folder) != revision:
        raise CorrNetLabError(f"The encoder in '{name}' has gone or changed. Name a copy of it in dataset.encoders.")
    pickled = {path.parent for pattern in PICKLES for path in folder.rglob(pattern)}
    if not any(folder.rglob("*.safetensors")) or not all(any(each.glob("*.safetensors")) for each in pickled):
        raise CorrNetLabError(f"{name!r} lacks weights as safetensors. Other formats can run code, and are not loaded.")
    if any(re.search(r'attn_implementation"[^}]*/', path.read_text("utf-8")) for path in folder.rglob("*config.json")):
        raise CorrNetLabError(f"{name!r} asks for an attention kernel from the hub. Remote code is never run.")
    return folder


def config_in(folder: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes()) if (path := folder / CONFIGS[0]).exists() else {}


def _snapshot(name: str, revision: str | None, patterns: list[str], needed: str = "*.json") -> Path:
    hub = optional("huggingface_hub", "pretrained")

    def snapshot(cached: bool) -> Path:
        options = {"allow_patterns": patterns, "ignore_patterns": EXPORTS, "local_files_only": cached}
        return Path(hub.snapshot_download(name, revision=revision, **options))

    try:
        try:
            if any((folder := snapshot(cached=True)).rglob(needed)):
                return folder
        except hub.errors.LocalEntryNotFoundError:
            pass
        return snapshot(cached=False)
    except (
        hub.errors.HFValidationError,
        hub.errors.RepositoryNotFoundError,
        hub.errors.RevisionNotFoundError,
    ) as error:
        raise CorrNetLabError(
            f"{name!r} is no folder, and no model that the Hugging Face hub gives you. Check its name and any "
            "revision. A private or gated one needs `hf auth login`."
        ) from error
    except OSError as error:
        raise CorrNetLabError(
            f"{name!r} is not on this machine, and could not be fetched from the Hugging Face hub. Check the name and "
            f"the network. Or run `hf download {name} --local-dir FOLDER` elsewhere, copy that folder here, and name "
            "it instead."
        ) from error


def _digest(folder: Path) -> str:
    paths = {path for pattern in READ_FILES for path in folder.rglob(pattern)}
    names = {path.relative_to(folder).as_posix(): path for path in paths}
    return digest_of({name: _sha256(path, path.stat().st_mtime_ns) for name, path in names.items()})


@cache
def _sha256(path: Path, modified: int) -> str:
    return sha256(path)
