"""Users' word vectors and image features."""

import gzip
import json

import h5py
import numpy as np
import pytest
from PIL import Image
from scipy.io import savemat
from texts import write

from corrnet_lab import CorrNetLabError, read_vectors
from corrnet_lab.data.multimodal import extraction
from corrnet_lab.data.multimodal.images import ImageFeatures

GLOVE = "the 0.5 -1 2e-1\nBär 1 2 3\nbär 7 8 9\n"
WORD2VEC = "3 3\n" + GLOVE
FEATURES = np.arange(12.0).reshape(3, 4)
NAMES = ["10.jpg", "11.jpg", "12.jpg"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", GLOVE),
        ("word2vec.txt", WORD2VEC),
        ("fasttext.vec", WORD2VEC.replace("\n", " \n")),
        ("windows.txt", "\ufeff" + WORD2VEC.replace("\n", "\r\n")),
        ("blank lines.txt", "\n" + GLOVE.replace("\n", "\n\n")),
        ("notepad.txt", WORD2VEC.encode("utf-16")),
        ("tabs.tsv", GLOVE.replace(" ", "\t")),
        ("decomposed.txt", GLOVE.replace("ä", "a\u0308")),
        ("phrase.txt", GLOVE + ". . . 4 5 6\n"),
        ("packed.vec.GZ", gzip.compress(WORD2VEC.encode(), mtime=0)),
    ],
)
def test_every_text_form_gives_the_same_vectors(tmp_path, name, content):
    vectors = read_vectors(write(tmp_path / name, content))
    assert vectors.words == ["the", "bär"]
    np.testing.assert_allclose(vectors.matrix, [[0.5, -1, 0.2], [1, 2, 3]])


@pytest.mark.parametrize("wanted", [None, {"the", "bär", "last", "gr", "gr\ufffd"}])
@pytest.mark.parametrize("broken", [[b"gr\xc3"], [b"\xe2\x80", b"\xd0\xb0\xd0", b"\xff\xfe"], [b"caf\xe9s"]])
def test_a_few_undecodable_words_are_left_out_and_counted(tmp_path, caplog, broken, wanted):
    entries = b"".join(word + b" 4 5 6\n" for word in [*broken, b"last"])
    vectors = read_vectors(write(tmp_path / "v.vec", f"{4 + len(broken)} 3\n{GLOVE}".encode() + entries), wanted)
    assert vectors.words == ["the", "bär", "last"]
    assert f"({len(broken)} of {4 + len(broken)})" in caplog.text


def test_a_cut_word_may_be_all_that_is_not_ascii(tmp_path):
    assert read_vectors(write(tmp_path / "v.txt", b"gr\xc3 1 2\nthe 3 4\n")).words == ["the"]


def test_an_npz_may_mark_borrowed_vectors_and_only_wanted_words_are_kept(tmp_path):
    np.savez(path := tmp_path / "v.npz", words=["A", "b", "c"], vectors=FEATURES, own_vector=[True, False, True])
    assert read_vectors(path, {"a", "b"}).words == ["a", "b"]
    np.testing.assert_equal(read_vectors(path, borrowed=False).matrix, FEATURES[::2])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (WORD2VEC[:-10], "cut off: it announces 3 words and has 2"),
        (GLOVE + "short 1 2\n", "line 4.*a word and 3 numbers"),
        (GLOVE + "odd 1 nan 2\n", "line 4"),
        (GLOVE.replace(" ", ","), "line 1.*separated by spaces"),
        (GLOVE.replace(".", ","), "line 1"),
        (GLOVE.encode("cp1252"), "not UTF-8"),
        (b"1 3\nthe " + np.array([0.5, -1, 0.2], np.float32).tobytes(), "line 2"),
    ],
)
def test_a_bad_vector_file_is_named(tmp_path, content, message):
    with pytest.raises(CorrNetLabError, match=message):
        read_vectors(write(tmp_path / "v.txt", content))


def test_an_npz_is_never_unpickled(tmp_path):
    np.savez(tmp_path / "v.npz", words=np.array(["a", "b", "c"], object), vectors=FEATURES)
    with pytest.raises(CorrNetLabError, match="never unpickled"):
        read_vectors(tmp_path / "v.npz")


def test_every_file_of_image_features_gives_the_same_rows(tmp_path):
    (tmp_path / "official").mkdir()
    np.save(tmp_path / "official" / "train-resnet50-avgpool.npy", FEATURES)
    np.savez(tmp_path / "own.npz", image_ids=[12, 11, 10], features=FEATURES[::-1])
    savemat(tmp_path / "columns.mat", {"feats": FEATURES.T})
    write(tmp_path / "listed" / "dataset.json", json.dumps({"images": [{"filename": name} for name in NAMES[::-1]]}))
    with h5py.File(tmp_path / "listed" / "vgg_feats.mat", "w") as file:
        file["feats"] = FEATURES[::-1]
    for name in ("official", "own.npz", "columns.mat", "listed/vgg_feats.mat"):
        np.testing.assert_equal(ImageFeatures(tmp_path / name, "").of(NAMES), ([True] * 3, FEATURES))


def test_features_for_some_images_say_which_and_unnamed_ones_must_cover_all(tmp_path):
    np.savez(tmp_path / "some.npz", image_ids=["12.jpg", "99.jpg", "10.jpg"], features=FEATURES)
    np.testing.assert_equal(ImageFeatures(tmp_path / "some.npz", "").of(NAMES), ([True, False, True], FEATURES[::-2]))
    np.save(tmp_path / "short.npy", FEATURES[:2])
    with pytest.raises(CorrNetLabError, match=r"shape \(2, 4\), and there are 3 images"):
        ImageFeatures(tmp_path / "short.npy", "").of(NAMES)


def test_a_folder_of_pictures_goes_through_the_network(tmp_path, mean_colour_network):
    Image.new("RGB", (30, 20), (255, 0, 0)).save(tmp_path / "12_a1b2.JPG")
    Image.new("LA", (5, 9), (0, 0)).save(tmp_path / "10.png")
    found, features = ImageFeatures(tmp_path, "any").of(NAMES)
    np.testing.assert_equal(found, [True, False, True])
    np.testing.assert_allclose(features, [[1, 1, 1], [1, -1, -1]], atol=0.02)
    write(tmp_path / "11.jpg", "not a picture")
    with pytest.raises(CorrNetLabError, match=r"11\.jpg' is not a readable picture"):
        ImageFeatures(tmp_path, "any").of(NAMES)


def test_a_drawing_keeps_its_proportions(tmp_path):
    Image.new("RGB", (40, 20), "black").save(tmp_path / "wide.png")
    assert np.mean(extraction.drawing(tmp_path / "wide.png")) == pytest.approx(255 / 2, abs=1)
