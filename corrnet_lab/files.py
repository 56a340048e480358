"""Output folders, and files that appear whole or not at all."""

import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from corrnet_lab.errors import CorrNetLabError

_FORMULA = re.compile(r"\s*(?:[=+@]|-(?![\d.]+(?:e-?\d+)?$))")


def folder_of(setting: str, value: object) -> Path:
    if not isinstance(value, str | int | float) or value == "":
        raise CorrNetLabError(f"{setting}={value!r} is not valid. Use a folder's path.")
    return Path(str(value)).expanduser()


@contextmanager
def atomic_file(path: Path) -> Iterator[IO[bytes]]:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes | str) -> None:
    with atomic_file(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def spreadsheet_safe(value: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets an apostrophe."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
