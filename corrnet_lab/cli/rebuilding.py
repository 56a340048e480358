"""`rebuild=NAME`, which makes derived files."""

from corrnet_lab.data.derived import DERIVED
from corrnet_lab.data.multimodal.rebuilding import rebuild
from corrnet_lab.data.sources import find
from corrnet_lab.errors import CorrNetLabError, suggest


def rebuild_files(given: str) -> None:
    """`all` makes those that are missing."""
    names = [name for name, path in DERIVED.items() if not find(path)] if given == "all" else given.split(",")
    for name in set(names) - DERIVED.keys():
        raise CorrNetLabError(f"There is no derived file {name!r}. {suggest(name, [*DERIVED, 'all'])}")
    for name in names:
        print(f"Wrote {(path := rebuild(name))}")
        if (used := find(DERIVED[name])) != path:
            print(f"{used} comes first in CORRNET_DATA, and is still the one in use.")
    if not names:
        print("No derived file is missing.")
