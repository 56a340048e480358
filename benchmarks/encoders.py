"""`encode` against calling each library directly, loading included."""

import os
import tempfile
from argparse import Namespace
from collections.abc import Callable, Sequence
from functools import partial
from itertools import batched
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import timm
import torch
from PIL import Image
from sentence_transformers import SentenceTransformer
from sklearn.datasets import load_sample_images
from transformers import AutoImageProcessor, AutoModel

from benchmarks.measure import in_turns, show
from corrnet_lab import encode
from corrnet_lab.data.multimodal.multi30k import descriptions
from corrnet_lab.data.pretrained.hub import folder_of, pinned_name
from corrnet_lab.data.pretrained.networks import text_encoder

MINI_LM, RESNET, DINO = "sentence-transformers/all-MiniLM-L6-v2", "timm/resnet18.a1_in1k", "facebook/dinov2-small"
BATCH = 32


def report(options: Namespace) -> None:
    texts = descriptions(1, "train", "en")[0]
    with tempfile.TemporaryDirectory() as folder:
        photos = crops(Path(folder), 64)
        jobs: list[tuple[str, Sequence[Any], Callable, int]] = [
            (MINI_LM, texts[:50], by_sentence_transformers, 31),
            (MINI_LM, texts[:1000], by_sentence_transformers, 7),
            (RESNET, photos, by_timm, 5),
            (DINO, photos[:16], by_transformers, 5),
        ]
        show([race(*job) for job in jobs])


def crops(folder: Path, count: int) -> list[Path]:
    scenes, paths = load_sample_images().images, [folder / f"{number}.jpg" for number in range(count)]
    for number, path in enumerate(paths):
        Image.fromarray(scenes[number % 2][:, number // 2 :]).save(path)
    return paths


def race(name: str, items: Sequence[Any], direct: Callable, n_turns: int) -> dict[str, Any]:
    def ours() -> Any:
        text_encoder.cache_clear()
        with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, CORRNET_CACHE=cache):
            return encode(items, name)

    theirs = torch.inference_mode()(partial(direct, str(folder_of(pinned_name(name))), items))
    seconds, found = in_turns({"ours": ours, "direct": theirs}, n_turns=n_turns)
    difference = np.abs(found["ours"].to_numpy() - found["direct"]).max()
    ratio = seconds["ours"] / seconds["direct"]
    return {"encoder": name, "items": len(items), **seconds, "ratio": ratio, "difference": difference}


def by_sentence_transformers(folder: str, texts: list[str]) -> Any:
    return SentenceTransformer(folder, device="cpu", use_kernels=False).encode(texts, batch_size=BATCH)


def by_timm(folder: str, paths: list[Path]) -> np.ndarray:
    model = timm.create_model(f"local-dir:{folder}", pretrained=True, num_classes=0).eval()
    prepare = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
    return np.vstack([model(torch.stack([prepare(Image.open(p)) for p in some])) for some in batched(paths, BATCH)])


def by_transformers(folder: str, paths: list[Path]) -> np.ndarray:
    prepare, model = AutoImageProcessor.from_pretrained(folder), AutoModel.from_pretrained(folder)
    inputs = (prepare(list(map(Image.open, some)), return_tensors="pt") for some in batched(paths, BATCH))
    return np.vstack([model(**each).pooler_output for each in inputs])
