"""Files that are computed here from public sources. Rounding differs between machines, so none is pinned."""

from dataclasses import dataclass
from pathlib import Path

from corrnet_lab.data.needs import Need, download_needs, provide
from corrnet_lab.data.sources import cache_folder, find
from corrnet_lab.errors import CorrNetLabError, suggest

DERIVED = {
    **{f"vectors_{language}": f"words/vectors/{language}.npz" for language in ("en", "de", "it", "ru")},
    "multi30k_images": "multi30k/features/resnet50_flickr8k_subset.npz",
    "mulberry_images": "wiw/mulberry/resnet18.npz",
    "emoji_images": "wiw/emoji/resnet18.npz",
}


@dataclass(frozen=True)
class Derived:
    name: str

    def __post_init__(self) -> None:
        if self.name not in DERIVED:
            raise CorrNetLabError(f"There is no derived file {self.name!r}. {suggest(self.name, [*DERIVED, 'all'])}")

    def path(self) -> Path:
        """The file, which is built first if it is missing."""
        provide(self.needs())
        return find(DERIVED[self.name]) or cache_folder() / DERIVED[self.name]

    def needs(self, replace: bool = False) -> list[Need]:
        """The missing downloads and then the build itself. A file that exists has none, unless it is to be replaced."""
        if find(DERIVED[self.name]) and not replace:
            return []
        from corrnet_lab.data.multimodal.rebuilding import derivation, rebuild  # it imports this module's users

        steps = derivation(self.name)
        return [
            *download_needs(steps.sources),
            # The build fetches these under its own lock, since another process's build would remove them.
            *download_needs([steps.pictures] if steps.pictures else [], deferred=True),
            Need(self.name, 0, derived=True, check=steps.check, meet=lambda: rebuild(self.name, replace)),
        ]
