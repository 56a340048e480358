"""Comparing the names of columns, and quoting a few of many."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from corrnet_lab.text.tokens import folded

# The name of a first column that has none, where pandas and R put row labels.
INDEX = "index"
SHOWN_NAMES = 5


@lru_cache(2**17, typed=True)
def match_key(name: object) -> str:
    """Two names may be the same if only letter case, spacing or the # before a header differ."""
    return "".join(folded(str(name)).casefold().replace("_", " ").split()).removeprefix("#")


def places_of(wanted: Iterable[Any], names: dict[int, str]) -> list[list[int]]:
    """For each wanted name, the columns that have exactly it or, failing that, its key."""
    exact: dict[str, list[int]] = {}
    loose: dict[str, list[int]] = {}
    for place, name in names.items() if (wanted := list(wanted)) else ():
        exact.setdefault(name, []).append(place)
        loose.setdefault(match_key(name), []).append(place)
    return [exact.get(str(name)) or loose.get(match_key(name), []) for name in wanted]


def listed(values: Sequence[Any] | Any, most: int = SHOWN_NAMES) -> str:
    shown = ", ".join(repr(value[:60]) if isinstance(value, str) else str(value) for value in values[:most])
    return shown + (f" and {len(values) - most:,} more" if len(values) > most else "")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
