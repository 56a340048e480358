"""Records on disk: JSON with a format version."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypedDict

from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.files import write_atomically

RECORD_FORMAT_VERSION = 2
PARTS = ("model", "dataset", "task")
# Metrics with these endings are errors, of which less is better.
ERRORS = ("_norm", "_mse", "_error")

# A real line break never occurs inside a JSON string, so this matches no text.
_NUMBER_LIST = re.compile(r"\[\n[-+.\de,\s]+\]")


class Fit(TypedDict, total=False):
    """`settings` are the model's as they were used, and `recipe` all that a neural model derived from them."""

    name: str
    settings: dict[str, Any] | None
    recipe: dict[str, Any] | None
    versions: dict[str, str]
    hardware: dict[str, Any]


class Record(TypedDict, total=False):
    """One run, as docs/formats.md describes it. A run that failed has only its `error`."""

    format_version: int
    name: str
    config: dict[str, Any]
    chosen: dict[str, Any]
    metrics: dict[str, float]
    resampled: dict[str, list[float]]
    notes: list[str]
    remark: str | None
    table_note: str | None
    examples: Any
    file_sizes: dict[str, int]
    seconds: dict[str, float]
    data: dict[str, str]
    code: dict[str, str]
    versions: dict[str, str]
    hardware: dict[str, Any]
    fit: Fit
    error: str


def write_record(path: Path, record: Mapping[str, Any]) -> None:
    content = {"format_version": RECORD_FORMAT_VERSION, **record}
    write_atomically(path, _NUMBER_LIST.sub(_one_line, json.dumps(content, indent=1)) + "\n")


def _one_line(match: re.Match[str]) -> str:
    return "".join(match[0].split())


def read_record(path: Path) -> Any:
    """A run's record, a fit's account, or an experiment's records, in today's format."""
    try:
        record = json.loads(path.read_bytes())
        version = record["format_version"]
    except (ValueError, KeyError, TypeError) as error:
        raise CorrNetLabError(f"'{path}' is damaged, or is not a record. Delete it to compute it again.") from error
    if version not in (1, RECORD_FORMAT_VERSION):
        raise CorrNetLabError(
            f"'{path}' has format version {version}, and this release reads version "
            f"{RECORD_FORMAT_VERSION}. Upgrade corrnet-lab."
        )
    return _to_version_2(record) if version == 1 else record


def _to_version_2(old: dict[str, Any]) -> dict[str, Any]:
    """What lay among the examples has fields of its own. Nothing is taken away."""
    new = old | ({} if "error" in old else {"format_version": 2})
    if "runs" in old:
        return new | {"runs": {key: list(map(_to_version_2, seeds)) for key, seeds in old["runs"].items()}}
    if "metrics" not in old:
        return new
    kept = old.get("examples") or {}
    return new | {
        "chosen": kept.get("adapted", {}) | ({"weighting": kept["weighting"]} if "weighting" in kept else {}),
        "notes": kept.get("notes", []),
        "remark": kept.get("remark"),
        "table_note": kept.get("note"),
        "file_sizes": dict.fromkeys(kept.get("files", []), 0) | old.get("file_sizes", {}),
        "fit": {"settings": None} | old.get("fit", {}),
    }
