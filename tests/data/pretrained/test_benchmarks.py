"""The benchmarks' texts through an encoder."""

import numpy as np
import pytest
from encoders import WORDS, stand_in_encoders

from corrnet_lab import TiedCCA
from corrnet_lab.data.multimodal.multi30k import Multi30k, descriptions
from corrnet_lab.data.multimodal.symbols import Mulberry

pytestmark = pytest.mark.usefixtures("real_words_and_images")


def features(texts):
    return np.array([[len(text), text.count("a"), text.count(" ")] for text in texts], np.float32)


@pytest.fixture(autouse=True)
def _letter_counts(monkeypatch):
    stand_in_encoders(monkeypatch)
    monkeypatch.setattr("encoders.word_sum", lambda text: features([text])[0])


@pytest.mark.parametrize("text", ["vectors", "tokens"])
def test_multi30k_trains_on_its_first_photos_and_holds_out_all(text):
    data = Multi30k(encoder=WORDS, max_encoded=30, images=None, text=text).load()
    np.testing.assert_array_equal(data.train.views[1], features(descriptions(1, "train", "de")[0][:30]))
    np.testing.assert_array_equal(data.test[0].views[0], features(descriptions(1, "test", "en")[0]))


def test_beside_the_words_each_pairing_has_the_features_of_its_own_descriptions():
    views = Multi30k(task=2, encoder=WORDS, max_encoded=3, images=None, text="both", pairings=2).load().train.views
    english, german = ([lines[:3] for lines in descriptions(2, "train", each)] for each in ("en", "de"))
    assert views[0].shape[0] == 2 * 5 * 29_000
    expected = [np.ravel(english * 2), np.ravel([*german, german[-1], *german[:-1]])]
    np.testing.assert_array_equal(TiedCCA().own_views(views), list(map(features, expected)))


def test_words_are_encoded_in_place_of_their_vectors():
    data = Mulberry(encoder=WORDS).load()
    np.testing.assert_array_equal(data.test[0].views[1], features(data.test[0].texts[1]))
    np.testing.assert_array_equal(data.vectors(0, {"banana"}).matrix, [[6, 3, 0]])
