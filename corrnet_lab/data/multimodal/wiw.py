from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np

from corrnet_lab.data.cache import cached
from corrnet_lab.data.multimodal.triples import Entries, WordImageWord, split_by_position
from corrnet_lab.data.pinned import pinned
from corrnet_lab.data.reading import finite_table
from corrnet_lab.data.sources import Source, locate, sha256
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.text.tokens import folded
from corrnet_lab.text.vectors import WordVectors

CODES = {"en": "eng", "de": "ger", "it": "it", "ru": "ru"}
GROUPS = ("train", "val", "test")
SAME_SPACE_COSINE = 0.99


class WIW(WordImageWord):
    """Word Image Word (Rotman, Vulic and Reichart 2018), with the authors' vectors and image features.

    Their files leave the SimLex words out, so `task=simlex` also needs `vectors`: those that the files were made from.
    """

    image_size: int = setting(300)
    file: str | None = setting(None, "An HDF5 file of your own, whole or already split, in place of the download.")

    def prerequisites(self) -> list[Source]:
        return [*([self._source()] if self.file is None else []), *self.excluded_sources()]

    def own_checksums(self) -> dict[str, str]:
        of_file = {"WIW": self._source().digest if self.file is None else sha256(locate("file", self.file))}
        return of_file | (self.vector_checksums() if self.vectors else {})

    def entries(self) -> Entries:
        def read() -> dict[str, Any]:
            path = self._source().fetch()[0] if self.file is None else locate("file", self.file)
            return read_wiw(path, self.language)._asdict()

        entries = Entries(**cached(self, ["WIW", self.own_checksums(), self.language], read))
        for view in (0, 1) if self.unit_length else ():
            entries.views[view] = WordVectors(entries.texts[view], entries.views[view]).unit_length().matrix
        return entries

    def rated_vectors(self, entries: Entries, view: int, words: Collection[str]) -> WordVectors:
        if self.vectors is None:
            raise CorrNetLabError(
                "WIW has no vectors for rated words. Set dataset.vectors to those that it was made from."
            )
        stored = WordVectors(list(map(folded, entries.texts[view])), entries.views[view]).unit_length()
        given = self.read(view, stored.words).unit_length()
        same_size = stored.matrix.shape[1] == given.matrix.shape[1]
        if not (same_size and np.median((stored.of_words(given.words) * given.matrix).sum(1)) > SAME_SPACE_COSINE):
            raise CorrNetLabError(f"'{self.vectors[view]}' gives WIW's words other vectors than WIW does.")
        return self.read(view, words)

    def _source(self) -> Source:
        return pinned(f"WIW en-{self.language}", f"wiw/wiw_data/eng_{CODES[self.language]}/*")


def read_wiw(path: Path, language: str) -> Entries:
    """Either all entries are under /train and are split by position, or the authors' script has split them."""
    import h5py

    codes = [CODES["en"], CODES[language]]
    try:
        with h5py.File(path) as file:
            groups = [file[name] for name in (GROUPS if "test" in file else GROUPS[:1])]
            items = [group[name] for group in groups for name in sorted(group, key=int)]
            texts = [
                [np.ravel(item[f"{code}_descriptions_feats"].asstr("utf-8")[()])[0] for item in items] for code in codes
            ]
            views = [np.array([np.ravel(item[f"{code}_feats"]) for item in items]) for code in (*codes, "vis")]
            sizes = list(map(len, groups))
    except (OSError, KeyError, TypeError, ValueError) as error:
        raise CorrNetLabError(f"'{path}' is not a WIW file for en-{language}: {error}") from error
    splits = np.repeat(range(3), sizes) if len(sizes) == 3 else split_by_position(sizes[0])
    return Entries(
        [list(map(str, in_language)) for in_language in texts], [finite_table(view, path) for view in views], splits, []
    )
