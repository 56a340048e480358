"""Keeping what a pretrained model made of each text or picture, so that none is computed twice."""

import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing

from tqdm import tqdm

from corrnet_lab.data.pretrained.hub import revision_of
from corrnet_lab.data.sources import cache_folder, cache_lock
from corrnet_lab.errors import CorrNetLabError

# Raise it with any change to how an input becomes an output.
VERSION = 1
SECONDS_PER_COMMIT = 5

# An input's place, its output, and the number of tokens that it was cut to, or 0.
type Output = tuple[int, bytes, int]


def remembered(
    model: str, job: str, keys: Sequence[bytes], compute: Callable[[list[int]], Iterator[list[Output]]]
) -> Iterator[tuple[bytes, int]]:
    """Each key's output and cut. `compute` gets the places of the new ones, if there are any, and gives batches."""
    path = cache_folder() / "pretrained" / f"{revision_of(model)}-{job}-{VERSION}.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with cache_lock(path.stem), closing(sqlite3.connect(path)) as known:
            known.execute("CREATE TABLE IF NOT EXISTS outputs (key BLOB PRIMARY KEY, output BLOB, cut INTEGER)")

            def found(key: bytes) -> tuple[bytes, int]:
                return known.execute("SELECT output, cut FROM outputs WHERE key = ?", [key]).fetchone()

            distinct = {key: place for place, key in enumerate(keys)}
            if new := [place for key, place in distinct.items() if not found(key)]:
                _store(known, keys, compute(new), tqdm(desc=job, total=len(new), leave=False, disable=None))
            yield from map(found, keys)
    except sqlite3.DatabaseError as error:
        raise CorrNetLabError(f"The cache '{path}' cannot be used ({error}). If it is damaged, delete it.") from error


def _store(known: sqlite3.Connection, keys: Sequence[bytes], batches: Iterator[list[Output]], bar: tqdm) -> None:
    """What is finished stays, even if the run is stopped."""
    committed = time.monotonic()
    try:
        for batch in batches:
            known.executemany("INSERT INTO outputs VALUES (?, ?, ?)", [(keys[place], *rest) for place, *rest in batch])
            bar.update(len(batch))
            if time.monotonic() - committed > SECONDS_PER_COMMIT:
                known.commit()
                committed = time.monotonic()
    finally:
        known.commit()
        bar.close()
