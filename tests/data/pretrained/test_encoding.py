"""The cache of features, and pictures as a viewer shows them."""

import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from encoders import PIXELS, WORDS, word_sum
from PIL import Image

from corrnet_lab import CCA, CorrNetLabError, encode, load
from corrnet_lab.data.pretrained import networks
from corrnet_lab.data.pretrained.pictures import opened

TEXTS = [f"text {number} " + "more " * (number % 7) for number in range(70)]


def test_each_text_is_encoded_once_for_a_revision_and_keeps_its_place(encoded, monkeypatch):
    np.testing.assert_array_equal(encode(TEXTS[:40] * 2, WORDS), list(map(word_sum, TEXTS[:40] * 2)))
    np.testing.assert_array_equal(encode(TEXTS[::-1], WORDS), list(map(word_sum, TEXTS[::-1])))
    assert sorted(encoded) == sorted(TEXTS)
    encode(TEXTS[:3], WORDS.replace("1", "3"))
    assert len(encoded) == 73
    monkeypatch.setattr(networks, "text_encoder", None)
    assert encode(TEXTS, WORDS).shape == (70, 16)


def test_texts_that_are_cut_short_are_counted_from_the_cache_too(encoded, caplog):
    for _ in range(2):
        encode(["a " * 12, "a " * 13, "b " * 99], WORDS)
    assert caplog.text.count("2 of 3 texts cut short, to 12 tokens") == 2


def test_a_picture_is_known_by_its_content_and_a_bad_one_is_named_and_loses_nothing(encoded):
    paths = [Path(f"{number}.png") for number in range(20)]
    for number, path in enumerate(paths):
        Image.new("RGB", (4, 4), (number, 0, 0)).save(path)
    paths[17].write_bytes(paths[17].read_bytes()[:30])
    with pytest.raises(CorrNetLabError, match=r"'17\.png' is not a readable picture"):
        encode(paths, PIXELS)
    Image.new("RGB", (4, 4), "white").save(paths[17])
    paths[0] = paths[0].rename("moved.png")
    assert (255 * encode(paths, PIXELS).iloc[:, 0]).round().tolist() == [*range(17), 255, 18, 19]
    assert len(encoded) == 20


def test_memory_does_not_grow_with_the_pictures(encoded, monkeypatch):
    of_pictures = networks.picture_encoder(PIXELS)
    monkeypatch.setattr(networks, "picture_encoder", lambda _: lambda batch: (of_pictures(batch), encoded.clear())[0])
    monkeypatch.setattr("corrnet_lab.data.pretrained.encoding.opened", lambda path: _Heavy(opened(path)))
    paths = [Path(f"{number}.png") for number in range(200)]
    for number, path in enumerate(paths):
        Image.new("RGB", (4, 4), (number, 0, 0)).save(path)
    encode(paths[:1], PIXELS)
    tracemalloc.start()
    encode(paths, PIXELS)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * 10**6


class _Heavy:
    def __init__(self, picture):
        self.resize, self.megabyte = picture.resize, bytes(10**6)


@pytest.mark.parametrize(
    ("picture", "colour"),
    [
        (Image.new("L", (2, 2), 100), (100, 100, 100)),
        (Image.new("1", (2, 2), 1), (255, 255, 255)),
        (Image.new("RGBA", (2, 2), (9, 9, 9, 0)), (255, 255, 255)),
        (Image.new("LA", (2, 2), (0, 102)), (153, 153, 153)),
        (Image.new("CMYK", (2, 2), (255, 0, 0, 0)), (0, 255, 255)),
        (Image.fromarray(np.array([[13107, 20000]], np.uint16)), (51, 51, 51)),
    ],
    ids=lambda value: getattr(value, "mode", ""),
)
def test_every_kind_of_picture_becomes_rgb_on_white(picture, colour, tmp_path):
    picture.save(tmp_path / "a.tif")
    assert opened(tmp_path / "a.tif").getpixel((0, 0)) == colour


def test_a_palette_with_a_transparent_colour(tmp_path):
    Image.new("P", (2, 2), 0).save(tmp_path / "a.png", transparency=0)
    assert opened(tmp_path / "a.png").getpixel((0, 0)) == (255, 255, 255)


def test_a_photo_is_turned_as_its_exif_says(tmp_path):
    upright, exif = np.random.default_rng(0).integers(256, size=(6, 4, 3), dtype=np.uint8), Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(upright)).save(tmp_path / "a.png", exif=exif)
    np.testing.assert_array_equal(opened(tmp_path / "a.png"), upright)


@pytest.mark.parametrize("items", ["one text", [], ["a", None], pd.DataFrame({"text": ["a"]}), ["a", Path("b.png")]])
def test_what_is_no_list_of_texts_or_of_paths_is_refused(items):
    with pytest.raises(CorrNetLabError, match="needs a list of texts"):
        encode(items, WORDS)


def test_a_damaged_cache_is_named(encoded):
    encode(["a"], WORDS)
    next(Path("cache").rglob("*.sqlite")).write_bytes(b"rubbish" * 99)
    with pytest.raises(CorrNetLabError, match=r"sqlite' cannot be used.*delete it"):
        encode(["a"], WORDS)


def test_a_model_remembers_its_encoders_and_refuses_the_features_of_another(encoded):
    features, numbers = encode(TEXTS, WORDS), np.random.default_rng(0).normal(size=(70, 3))
    CCA(2).fit([features.iloc[:50], numbers[:50]]).save("model")
    model = load("model")
    assert model.encoders_ == [WORDS, None]
    with pytest.raises(CorrNetLabError, match=f"the model needs {WORDS}"):
        model.transform([encode(TEXTS, WORDS.replace("1", "3")), None])
    assert model.fit([numbers, numbers + 1]).encoders_ is None
