"""Making the derived files from their public sources."""

import io
import logging
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
from PIL import Image

from corrnet_lab.data.derived import DERIVED
from corrnet_lab.data.multimodal import multi30k
from corrnet_lab.data.multimodal.dictionary import N_PAIRS, dictionary_source, read_dictionary, usable_pairs
from corrnet_lab.data.multimodal.extraction import EXTRA, SIDE, drawing, features_of, photo
from corrnet_lab.data.multimodal.images import pictures_under
from corrnet_lab.data.multimodal.ratings import bigram_ratings, bigram_source, simlex, simlex_source, words_in
from corrnet_lab.data.multimodal.symbols import Emoji, Mulberry, Symbols
from corrnet_lab.data.pinned import pinned
from corrnet_lab.data.pretrained.extras import optional
from corrnet_lab.data.sources import Source, cache_folder, cache_lock, find
from corrnet_lab.data.unpacking import copy_folder
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.files import atomic_file
from corrnet_lab.text.tokens import folded, words_of

log = logging.getLogger(__name__)

# Where each repository has its pictures.
PICTURE_FOLDERS = {"multi30k": "data/images", "mulberry": "public/symbols/mulberry", "emoji": "png/128"}
DRAWING_NETWORK = "resnet18.a1_in1k"
DESCRIBED_LANGUAGES = ("en", "de")


@dataclass(frozen=True)
class Derivation:
    """How a derived file is made. The archive of `pictures` is removed once it has been used."""

    make: Callable[[], dict[str, np.ndarray]]
    modules: list[str]
    sources: list[Source]
    pictures: Source | None = None

    def check(self) -> None:
        """Raise CorrNetLabError unless the optional packages are installed."""
        for module in self.modules:
            optional(module, EXTRA)


def derivation(name: str) -> Derivation:
    first, second = name.split("_")
    if first == "vectors":
        return Derivation(partial(_vectors, second), ["spacy.vocab"], _vector_sources(second))
    if first == "multi30k":
        sources = [*map(multi30k.names_source, multi30k.SPLITS), _weights(multi30k.NETWORK)]
        return Derivation(_photos, ["timm"], sources, _archive(first))
    kind, modules = (Mulberry, ["timm", "resvg_py"]) if first == "mulberry" else (Emoji, ["timm"])
    return Derivation(partial(_drawings, kind), modules, [kind.source(), _weights(DRAWING_NETWORK)], _archive(first))


def rebuild(name: str, replace: bool = True) -> Path:
    """Write a derived file to the cache. Of several processes that do not `replace` it, only one builds it."""
    (steps := derivation(name)).check()
    with cache_lock(name):
        if not replace and (found := find(DERIVED[name])):
            return found
        log.warning("Building %s.", name)
        arrays = steps.make()
        with atomic_file(path := cache_folder() / DERIVED[name]) as file:
            np.savez_compressed(file, allow_pickle=False, **arrays)
        if steps.pictures:
            _discard(steps.pictures)
    return path


def _partners(language: str) -> list[str]:
    """The languages whose dictionaries have words of this one."""
    return list(N_PAIRS) if language == "en" else [language]


def _vector_sources(language: str) -> list[Source]:
    """All that `_vectors` reads."""
    splits = multi30k.SPLITS if language in DESCRIBED_LANGUAGES else ()
    return [
        *map(_spacy_model, ["en", *_partners(language)]),
        *map(dictionary_source, _partners(language)),
        simlex_source(language),
        *([bigram_source()] if language == "en" else []),
        Mulberry.source(),
        Emoji.source(),
        *(multi30k.text_source(2, split, language) for split in splits),
    ]


def _spacy_model(language: str) -> Source:
    return pinned(f"spaCy {language}", f"spacy/{language}_*")


def _weights(network: str) -> Source:
    return pinned(network, f"networks/{network}.*")


def _archive(name: str) -> Source:
    return pinned(f"{name.capitalize()} pictures", f"pictures/{name}.*")


def _vectors(language: str) -> dict[str, np.ndarray]:
    """Of the words that any dataset or task needs. Only a rated word may have one that it borrows from another."""
    rows, unshared, table = _spacy_vectors(language)
    rated = words_in(simlex(language) + (bigram_ratings() if language == "en" else []))
    wanted = {
        word for kind in (Mulberry, Emoji) for each in kind.concepts() for word in words_of(each.labels[language])
    }
    for foreign in _partners(language):
        known = [unshared if name == language else _spacy_vectors(name)[1] for name in ("en", foreign)]
        pairs = usable_pairs(read_dictionary(foreign), list(known), N_PAIRS[foreign])
        wanted |= {pair[language != "en"] for pair in pairs}
    if language in DESCRIBED_LANGUAGES:
        lists = chain.from_iterable(multi30k.descriptions(2, split, language) for split in multi30k.SPLITS)
        counts = Counter(chain.from_iterable(map(words_of, chain.from_iterable(lists))))
        wanted |= {word for word, count in counts.items() if count > 1 or language == "en"}
    words = sorted(wanted & unshared | rated & rows.keys())
    vectors = table[[rows[word] for word in words]].astype(np.float16)
    return {"words": np.array(words), "vectors": vectors, "own_vector": np.array([word in unshared for word in words])}


def _spacy_vectors(language: str) -> tuple[dict[str, int], set[str], np.ndarray]:
    """Each lower-case word's row, the words that are the first to use theirs, and the table."""
    vocabulary = optional("spacy.vocab", EXTRA).Vocab()
    with tempfile.TemporaryDirectory() as folder:
        copy_folder(_spacy_model(language).fetch()[0], "vocab", Path(folder))
        vocabulary.from_disk(folder, exclude=["lookups"])
    rows: dict[str, int] = {}
    owners: dict[int, str] = {}
    for key, row in vocabulary.vectors.key2row.items():
        spelling = vocabulary.strings[key]
        owners.setdefault(row, folded(spelling))
        # The English model has every word in lower case. In the others the commonest spelling comes first.
        if language != "en" or spelling == folded(spelling):
            rows.setdefault(folded(spelling), row)
    return rows, {word for word, row in rows.items() if owners[row] == word}, np.asarray(vocabulary.vectors.data)


def _photos() -> dict[str, np.ndarray]:
    with _pictures("multi30k") as folder:
        paths = pictures_under(folder)
        names = [name for split in multi30k.SPLITS for name in multi30k.photo_names(split) if Path(name).stem in paths]
        return _features(names, (photo(paths[Path(name).stem]) for name in names), multi30k.NETWORK)


def _drawings(kind: type[Symbols]) -> dict[str, np.ndarray]:
    with _pictures(kind.name) as folder:
        drawn = {path.name: _drawn(path) for each in kind.concepts() if (path := folder / each.picture).exists()}
    # A few symbols are only lettering, which is left out along with the fonts.
    drawn = {name: picture for name, picture in drawn.items() if np.ptp(np.asarray(picture))}
    return _features(list(drawn), iter(drawn.values()), DRAWING_NETWORK)


def _drawn(path: Path) -> Image.Image:
    if path.suffix != ".svg":
        return drawing(path)
    png = optional("resvg_py", EXTRA).svg_to_bytes(
        svg_path=str(path), width=SIDE, height=SIDE, dpi=96, skip_system_fonts=True
    )
    return drawing(io.BytesIO(bytes(png)))


def _features(names: list[str], pictures: Iterator[Image.Image], network: str) -> dict[str, np.ndarray]:
    features = features_of(pictures, len(names), network, _weights(network).fetch()[0])
    return {"image_ids": np.array(names), "features": features.astype(np.float16)}


@contextmanager
def _pictures(name: str) -> Iterator[Path]:
    (archive,) = _archive(name).fetch()
    with tempfile.TemporaryDirectory() as folder:
        try:
            copy_folder(archive, PICTURE_FOLDERS[name], Path(folder))
        except CorrNetLabError as error:
            raise CorrNetLabError(f"Cannot use '{archive}': {error}. Remove it to download it again.") from error
        yield Path(folder)


def _discard(source: Source) -> None:
    for name in source.checksums:
        (cache_folder() / name).unlink(missing_ok=True)
