"""Files that `rebuild=NAME` computes from public sources. Rounding differs between machines, so none is pinned."""

from pathlib import Path

from corrnet_lab.data.sources import find, search_folders, sha256
from corrnet_lab.errors import CorrNetLabError

DERIVED = {
    **{f"vectors_{language}": f"words/vectors/{language}.npz" for language in ("en", "de", "it", "ru")},
    "multi30k_images": "multi30k/features/resnet50_flickr8k_subset.npz",
    "mulberry_images": "wiw/mulberry/resnet18.npz",
    "emoji_images": "wiw/emoji/resnet18.npz",
}


def derived(name: str) -> Path:
    if path := find(DERIVED[name]):
        return path
    folders = ", ".join(map(str, search_folders()))
    raise CorrNetLabError(f"There is no {DERIVED[name]} in {folders}. Make it with: python run.py rebuild={name}")


def derived_checksum(name: str) -> dict[str, str]:
    return {f"derived {name}": sha256(derived(name))}
