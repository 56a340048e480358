"""The word vectors of a dataset."""

from collections.abc import Collection
from pathlib import Path

from corrnet_lab.data.cache import cached
from corrnet_lab.data.dataset import Dataset
from corrnet_lab.data.derived import Derived
from corrnet_lab.data.embeddings import read_vectors
from corrnet_lab.data.sources import locate, sha256
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.text.vectors import WordVectors


class WithVectors(Dataset):
    """A dataset whose texts become vectors."""

    language: str = setting("de", "The one beside English.")
    vectors: list[str] | None = setting(None, "Two files of word vectors, English first, in place of the derived ones.")
    unit_length: bool = setting(True, "Whether each word vector is first scaled to length 1.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.vectors is not None and not (isinstance(self.vectors, list) and len(self.vectors) == 2):
            raise CorrNetLabError(f"vectors={self.vectors!r} is not valid. Use two files, such as [en.vec,de.vec].")
        self.languages = ["en", self.language]

    def derived_vectors(self) -> list[Derived]:
        return [] if self.vectors else [Derived(f"vectors_{language}") for language in self.languages]

    def vector_checksums(self) -> dict[str, str]:
        prefix = "" if self.vectors else "derived "
        return {f"{prefix}vectors_{name}": sha256(self._file(view)) for view, name in enumerate(self.languages)}

    def read(self, view: int, words: Collection[str], borrowed: bool = True) -> WordVectors:
        path, wanted = self._file(view), set(words)
        identity = ["vectors", sha256(path), sorted(wanted), borrowed]
        vectors = WordVectors(**cached(self, identity, lambda: vars(read_vectors(path, wanted, borrowed=borrowed))))
        return vectors.unit_length() if self.unit_length else vectors

    def check_coverage(self, view: int, share: float, least: float, of_what: str) -> None:
        """Vectors of another language still cover names and loanwords, and would give plausible scores."""
        if share < least:
            raise CorrNetLabError(
                f"'{self._file(view)}' covers only {share:.0%} of the {of_what} in {self.languages[view]!r}. "
                "Is it in that language?"
            )

    def _file(self, view: int) -> Path:
        return locate("vectors", self.vectors[view]) if self.vectors else self.derived_vectors()[view].path()
