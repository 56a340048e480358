"""Output folders, and files that appear whole or not at all."""

import os
import uuid
from pathlib import Path

from corrnet_lab.errors import CorrNetLabError


def folder_of(setting: str, value: object) -> Path:
    if not isinstance(value, str | int | float) or value == "":
        raise CorrNetLabError(f"{setting}={value!r} is not valid. Use a folder's path.")
    return Path(str(value)).expanduser()


def write_atomically(path: Path, content: bytes | str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
