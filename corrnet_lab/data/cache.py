"""Keeping what is slow to make from a dataset's files, such as tokenised text."""

import hashlib
import json
from collections.abc import Callable
from typing import Any

from corrnet_lab.archive import read_archive, write_archive
from corrnet_lab.data.sources import cache_folder, cache_lock
from corrnet_lab.digest import source_digest
from corrnet_lab.errors import CorrNetLabError

FORMAT = ("corpus", 1)


def cached(reader: object, identity: Any, make: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """What `make` returns, in arrays and JSON values, computed once for this `identity` and `reader`'s code."""
    key = json.dumps([source_digest(type(reader).__module__), identity])
    path = cache_folder() / "corpora" / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.safetensors"
    with cache_lock(path.stem):
        if not path.exists():
            write_archive(path, *FORMAT, make())
    try:
        return read_archive(path, *FORMAT)
    except CorrNetLabError as error:
        raise CorrNetLabError(f"{error} Delete it to have it made again.") from error
