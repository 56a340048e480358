"""Making the derived files from their public sources."""

import io
import logging
import tarfile
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import chain
from pathlib import Path
from urllib.request import urlretrieve

import numpy as np
from PIL import Image

from corrnet_lab.data.derived import DERIVED
from corrnet_lab.data.multimodal import multi30k
from corrnet_lab.data.multimodal.dictionary import N_PAIRS, read_dictionary, usable_pairs
from corrnet_lab.data.multimodal.extraction import SIDE, drawing, features_of, optional, photo
from corrnet_lab.data.multimodal.images import pictures_under
from corrnet_lab.data.multimodal.ratings import bigram_ratings, simlex, words_in
from corrnet_lab.data.multimodal.symbols import Emoji, Mulberry, Symbols
from corrnet_lab.data.pinned import pinned
from corrnet_lab.data.sources import cache_folder, stalled_downloads_fail
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.files import write_atomically
from corrnet_lab.text.tokens import folded, words_of

log = logging.getLogger(__name__)

# A repository at one commit, and the folder of its pictures.
PICTURES = {
    "multi30k": ("RlNZLER/Image-Text-Matching", "56a15d913c3f290e2ee896386ece6076c1eea02e", "data/images"),
    "mulberry": ("cboard-org/cboard", "a48ef1c81ea48567b6c7b5e8010c86227dd7f8d4", "public/symbols/mulberry"),
    "emoji": ("googlefonts/noto-emoji", "b3e3051a088047d19fd4d49b1c3ac42fb8c3aaf8", "png/128"),
}
ARCHIVE = "https://github.com/{}/archive/{}.tar.gz"
DRAWING_NETWORK = "resnet18.a1_in1k"


def rebuild(name: str) -> Path:
    first, second = name.split("_")
    makers: dict[str, Callable[[], dict[str, np.ndarray]]] = {
        "vectors": lambda: _vectors(second),
        "multi30k": _photos,
        "mulberry": lambda: _drawings(Mulberry),
        "emoji": lambda: _drawings(Emoji),
    }
    np.savez_compressed(content := io.BytesIO(), allow_pickle=False, **makers[first]())
    write_atomically(path := cache_folder() / DERIVED[name], content.getvalue())
    return path


def _vectors(language: str) -> dict[str, np.ndarray]:
    """Of the words that any dataset or task needs. Only a rated word may have one that it borrows from another."""
    rows, own, table = _spacy_vectors(language)
    rated = words_in(simlex(language) + (bigram_ratings() if language == "en" else []))
    wanted = {
        word for kind in (Mulberry, Emoji) for each in kind.concepts() for word in words_of(each.labels[language])
    }
    for foreign in N_PAIRS if language == "en" else [language]:
        pairs = usable_pairs(
            read_dictionary(foreign), [_spacy_vectors(name)[1] for name in ("en", foreign)], N_PAIRS[foreign]
        )
        wanted |= {pair[language != "en"] for pair in pairs}
    if language in ("en", "de"):
        lists = chain.from_iterable(multi30k.descriptions(2, split, language) for split in multi30k.SPLITS)
        counts = Counter(chain.from_iterable(map(words_of, chain.from_iterable(lists))))
        wanted |= {word for word, count in counts.items() if count > 1 or language == "en"}
    words = sorted(wanted & own | rated & rows.keys())
    vectors = table[[rows[word] for word in words]].astype(np.float16)
    return {"words": np.array(words), "vectors": vectors, "own_vector": np.array([word in own for word in words])}


@cache
def _spacy_vectors(language: str) -> tuple[dict[str, int], set[str], np.ndarray]:
    """Each lower-case word's row, the words that are the first to use theirs, and the table."""
    vocabulary = optional("spacy.vocab").Vocab()
    with _unpacked(pinned(f"spaCy {language}", f"spacy/{language}_*").fetch()[0], "vocab") as folder:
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
    png = optional("resvg_py").svg_to_bytes(svg_path=str(path), width=SIDE, height=SIDE, dpi=96, skip_system_fonts=True)
    return drawing(io.BytesIO(bytes(png)))


def _features(names: list[str], pictures: Iterator[Image.Image], network: str) -> dict[str, np.ndarray]:
    return {"image_ids": np.array(names), "features": features_of(pictures, len(names), network).astype(np.float16)}


@contextmanager
def _pictures(name: str) -> Iterator[Path]:
    optional("timm")  # before a long download
    repository, commit, inside = PICTURES[name]
    log.info("Downloading %s.", url := ARCHIVE.format(repository, commit))
    with tempfile.TemporaryDirectory() as folder:
        try:
            with stalled_downloads_fail():
                urlretrieve(url, archive := Path(folder, "archive"))
        except OSError as error:
            raise CorrNetLabError(f"The download of {url} failed ({error}).") from error
        with _unpacked(archive, inside) as pictures:
            yield pictures


@contextmanager
def _unpacked(archive: Path, inside: str) -> Iterator[Path]:
    """A temporary copy of the files in one of the archive's folders."""
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(archive) as tar:
            for member in tar:
                parent, _, name = member.name.rpartition("/")
                if member.isfile() and parent.endswith(f"/{inside}") and (file := tar.extractfile(member)):
                    Path(folder, name).write_bytes(file.read())
        yield Path(folder)
