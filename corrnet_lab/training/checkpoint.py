"""The state of an unfinished fit, on disk."""

import time
from pathlib import Path
from typing import Any

from corrnet_lab.archive import read_archive, write_archive
from corrnet_lab.errors import CorrNetLabError

FORMAT = ("checkpoint", 1)
MIN_SECONDS_BETWEEN_SAVES = 1.0


class Checkpoint:
    """`fingerprint` names the settings and the data, so that one fit never continues another's work."""

    def __init__(self, path: Path, fingerprint: str) -> None:
        self.path, self.fingerprint = path, fingerprint
        self.started = self.last_saved = time.perf_counter()

    def restore(self) -> tuple[dict[str, Any], list[dict[str, Any]]] | None:
        """The saved arrays, and the history of the epochs that are done."""
        if not self.path.exists():
            return None
        saved = read_archive(self.path, *FORMAT)
        if saved["fingerprint"] != self.fingerprint:
            raise CorrNetLabError(
                f"The checkpoint '{self.path}' belongs to other settings or data. Delete it or name another."
            )
        self.started -= saved["seconds"]
        return saved["state"], saved["history"]

    def is_due(self) -> bool:
        return time.perf_counter() - self.last_saved >= MIN_SECONDS_BETWEEN_SAVES

    def save(self, state: dict[str, Any], history: list[dict[str, Any]]) -> None:
        seconds = time.perf_counter() - self.started
        content = {"fingerprint": self.fingerprint, "seconds": seconds, "history": history, "state": state}
        write_archive(self.path, *FORMAT, content)
        self.last_saved = time.perf_counter()


def seconds_spent(path: Path) -> float:
    """How long the work that is kept at `path` took."""
    return read_archive(path, *FORMAT)["seconds"] if path.exists() else 0.0
