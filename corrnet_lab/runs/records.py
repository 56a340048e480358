"""Records on disk: JSON with a format version."""

import json
import re
from pathlib import Path
from typing import Any

from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.files import write_atomically

RECORD_FORMAT_VERSION = 1
# Metrics with these endings are errors, of which less is better.
ERRORS = ("_norm", "_mse")

# A real line break never occurs inside a JSON string, so this matches no text.
_NUMBER_LIST = re.compile(r"\[\n[-+.\de,\s]+\]")

type Record = dict[str, Any]


def write_record(path: Path, record: Record) -> None:
    content = {"format_version": RECORD_FORMAT_VERSION} | record
    write_atomically(path, _NUMBER_LIST.sub(_one_line, json.dumps(content, indent=1)) + "\n")


def _one_line(match: re.Match[str]) -> str:
    return "".join(match[0].split())


def read_record(path: Path) -> Record:
    try:
        record = json.loads(path.read_bytes())
        version = record["format_version"]
    except (ValueError, KeyError, TypeError) as error:
        raise CorrNetLabError(f"'{path}' is damaged, or is not a record. Delete it to compute it again.") from error
    if version != RECORD_FORMAT_VERSION:
        raise CorrNetLabError(
            f"'{path}' has format version {version}, and this release reads version "
            f"{RECORD_FORMAT_VERSION}. Upgrade corrnet-lab."
        )
    return record
