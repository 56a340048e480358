"""Encoders that need no download, real ones that do, and pictures with captions."""

import zlib
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from PIL import Image, ImageDraw

from corrnet_lab import CorrNetLabError
from corrnet_lab.data.pretrained import networks
from corrnet_lab.data.pretrained.hub import folder_of, pinned_name

WORDS, PIXELS = f"words@{'1' * 40}", f"pixels@{'2' * 40}"
MAX_TOKENS = 12
COLOURS, SHAPES = ["red", "green", "blue", "yellow", "black", "purple"], ["circle", "square", "triangle"]
GROUNDS = ["white", "grey", "pink"]


def word_sum(text):
    vectors = (np.random.default_rng(zlib.crc32(word.encode())).normal(size=16) for word in text.split()[:MAX_TOKENS])
    return sum(vectors, np.zeros(16)).astype(np.float32)


def stand_in_encoders(monkeypatch):
    """WORDS sums a random vector for each word, and PIXELS shrinks a picture. Returns a list of all that they read."""
    seen = []

    def of_texts(texts, **options):
        seen.extend(texts)
        return np.array(list(map(word_sum, texts)))

    def of_pictures(pictures):
        seen.extend(pictures)
        return torch.tensor(np.array([each.resize((2, 2), Image.Resampling.BOX) for each in pictures])).flatten(1) / 255

    def tokenizer(texts, **options):
        return {"input_ids": list(map(str.split, texts))}

    model = SimpleNamespace(
        encode=of_texts, tokenizer=tokenizer, max_seq_length=MAX_TOKENS, prompts={}, default_prompt_name=None
    )
    monkeypatch.setattr(networks, "text_encoder", lambda pinned: model)
    monkeypatch.setattr(networks, "picture_encoder", lambda pinned: of_pictures)
    return seen


def real(name):
    """Its folder, after any download."""
    pytest.importorskip("sentence_transformers")
    try:
        return folder_of(pinned_name(name))
    except CorrNetLabError as error:
        pytest.skip(f"needs {name}: {error}")


def draw_scenes(folder, scenes=None, shift=0):
    """Returns each file's name with its caption."""
    Path(folder).mkdir(exist_ok=True)
    captions = {}
    for number, (colour, shape, ground) in enumerate(scenes or product(COLOURS, SHAPES, GROUNDS)):
        pen, box = ImageDraw.Draw(picture := Image.new("RGB", (96, 96), ground)), np.array([16, 16, 80, 80]) + shift
        if shape == "triangle":
            pen.regular_polygon((48 + shift, 52, 40), 3, fill=colour)
        else:
            (pen.ellipse if shape == "circle" else pen.rectangle)(box.tolist(), fill=colour)
        picture.save(Path(folder, name := f"scene{number:02}.png"))
        captions[name] = f"a {colour} {shape} on {ground}"
    return captions
