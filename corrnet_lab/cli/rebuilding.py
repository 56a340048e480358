"""`rebuild=NAME`, which makes derived files anew."""

from corrnet_lab.data.derived import DERIVED, Derived
from corrnet_lab.data.needs import provide
from corrnet_lab.data.sources import cache_folder, find


def rebuild_files(given: str) -> None:
    """`all` makes those that are missing."""
    names = [name for name, path in DERIVED.items() if not find(path)] if given == "all" else given.split(",")
    provide([need for name in names for need in Derived(name).needs(replace=given != "all")])
    for name in names:
        print(f"Wrote {(path := cache_folder() / DERIVED[name])}")
        if (used := find(DERIVED[name])) != path:
            print(f"{used} comes first in CORRNET_DATA, and is still the one in use.")
    if not names:
        print("No derived file is missing.")
