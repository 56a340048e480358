"""From texts and pictures to a pretrained encoder's features."""

import hashlib
import logging
import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import batched
from pathlib import Path
from typing import Any

import numpy as np

from corrnet_lab.data.pretrained.hub import pinned_name
from corrnet_lab.data.pretrained.outputs import Output, remembered
from corrnet_lab.data.pretrained.pictures import opened, picture_checksum
from corrnet_lab.errors import CorrNetLabError

log = logging.getLogger(__name__)

# The library forms its own batches among so many texts.
TEXTS_AT_ONCE, PICTURE_BATCH = 512, 8
SPECIAL_TOKENS = 8


def encode(items: Iterable[str] | Iterable[Path], encoder: str | Path) -> Any:
    """A data frame with a pretrained encoder's features of each text, or of each picture that is given as a `Path`.

    `encoder` is a name on the Hugging Face hub, which may end in @REVISION, or a folder. Features are cached. The
    frame knows its encoder, so a model that is fitted on it has that in `encoders_`.
    """
    from corrnet_lab.numerics.named import from_encoder  # naming a run imports this module, and must not wait for SciPy

    items = [] if isinstance(items, str | Path) or getattr(items, "ndim", 1) != 1 else list(items)  # type: ignore[assignment]
    if not (items and any(all(isinstance(item, kind) for item in items) for kind in (str, Path))):
        raise CorrNetLabError("encode needs a list of texts, or a list with a Path for each picture.")
    features, notes = encoded(list(items), pinned := pinned_name(encoder), "The list")
    for note in notes:
        log.warning("%s", note)
    return from_encoder(features, pinned)


def encoded(items: Sequence[Any], pinned: str, label: object) -> tuple[np.ndarray, list[str]]:
    """A row of features for each item, and a note on any texts that were cut short."""
    if isinstance(items[0], Path):
        keys = [bytes.fromhex(picture_checksum(path)) for path in items]
        outputs = remembered(pinned, "pictures", keys, partial(_of_pictures, pinned, items))
    else:
        outputs = remembered(pinned, "texts", list(map(text_key, items)), partial(_of_texts, pinned, items))
    features, cuts = np.empty((0, 0), np.float32), np.zeros(len(items), int)
    for row, (output, cut) in enumerate(outputs):
        values = np.frombuffer(output, "<f4")
        features = features if row else np.empty((len(items), len(values)), np.float32)
        features[row], cuts[row] = values, cut
    note = f"{label} has {np.count_nonzero(cuts):,} of {len(items):,} texts cut short, to {cuts.max()} tokens."
    return features, [note] * bool(cuts.any())


def text_key(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()


def longest_first(texts: Sequence[str], places: list[int], size: int) -> Iterator[tuple[int, ...]]:
    """Batches of those places. Texts of one length need little padding, and a lack of memory shows at once."""
    return batched(sorted(places, key=lambda place: -len(texts[place])), size)


def _of_texts(pinned: str, texts: Sequence[str], places: list[int]) -> Iterator[list[Output]]:
    from corrnet_lab.data.pretrained.networks import text_encoder  # imports torch

    model = text_encoder(pinned)
    limit, prompt = model.max_seq_length or math.inf, model.prompts.get(model.default_prompt_name) or ""

    def cut(text: str) -> int:
        """No tokeniser makes many more tokens than a text has bytes."""
        may_be_cut = len(text.encode()) + SPECIAL_TOKENS > limit
        return int(limit) if may_be_cut and len(model.tokenizer([text], verbose=False)["input_ids"][0]) > limit else 0

    for some in longest_first(texts, places, TEXTS_AT_ONCE):
        rows = model.encode([texts[place] for place in some], show_progress_bar=False)
        yield [(n, row.astype("<f4").tobytes(), cut(prompt + texts[n])) for n, row in zip(some, rows, strict=True)]


def _of_pictures(pinned: str, paths: Sequence[Path], places: list[int]) -> Iterator[list[Output]]:
    import torch

    from corrnet_lab.data.pretrained.networks import picture_encoder

    features = torch.inference_mode()(picture_encoder(pinned))
    for batch in batched(places, PICTURE_BATCH):
        rows = features([opened(paths[place]) for place in batch]).cpu().numpy()
        yield [(place, row.astype("<f4").tobytes(), 0) for place, row in zip(batch, rows, strict=True)]
