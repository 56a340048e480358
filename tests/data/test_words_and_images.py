"""The real vectors, ratings, captions and symbols, against figures that were measured independently."""

import numpy as np
import pytest

from corrnet_lab import CCA, CorrNetLabError, RawFeatures
from corrnet_lab.data.derived import DERIVED
from corrnet_lab.data.multimodal.dictionary import Dictionary
from corrnet_lab.data.multimodal.multi30k import Multi30k, descriptions, photo_names
from corrnet_lab.data.multimodal.ratings import simlex, words_in
from corrnet_lab.data.multimodal.symbols import Emoji, Mulberry
from corrnet_lab.tasks.retrieval import CaptionRetrieval
from corrnet_lab.tasks.similarity import BigramSimilarity, Judged, SimLex

pytestmark = pytest.mark.usefixtures("real_words_and_images")


def graded(task, model, data):
    return task.evaluate(model.fit(model.own_views(data.train.views)), data)


def test_the_raw_vectors_bigram_scores():
    metrics = graded(BigramSimilarity(), RawFeatures(), Dictionary(unit_length=False, n_pairs=100).load())
    assert [metrics["all_an"], metrics["all_vn"]] == pytest.approx([45.9, 38.7], abs=0.05)
    assert metrics["coverage"] == 100


def test_cca_on_the_dictionary_has_the_known_simlex_scores():
    metrics = graded(SimLex(), CCA(100, weighting=0), Dictionary(without_simlex=True).load())
    assert [metrics["en_all"], metrics["de_all"]] == pytest.approx([40, 50], abs=1)


def test_pairs_whose_words_share_a_vector_tie():
    judged = Judged(simlex("it"), Mulberry(language="it").load(), 1)
    vectors = judged.vectors.matrix[judged.phrases[:, :, 0]]
    same = (vectors[:, 0] == vectors[:, 1]).all(axis=1)
    assert same.sum() > 10
    assert set(judged.cosines(lambda rows, view: rows.astype(float))[same]) == {1}


def test_cca_on_all_of_multi30k_retrieves_96_percent():
    data = Multi30k(images=None).load()
    metrics = graded(CaptionRetrieval(), CCA(128), data)
    assert (len(data.train.views[0]), data.note) == (29_000, None)
    assert min(metrics["en_de_r1"], metrics["de_en_r1"]) >= 96


def test_task_2_pairs_each_description_with_its_own_photo(tmp_path):
    names = photo_names("train")
    np.savez(tmp_path / "two.npz", image_ids=[names[7], names[3]], features=[[7.0], [3.0]])
    data = Multi30k(task=2, text="tokens", images=str(tmp_path / "two.npz")).load()
    np.testing.assert_equal(data.train.views[2].ravel(), [3, 7] * 5)
    assert data.train.views[0].shape[0] == 10
    assert [pairs.texts[1] for pairs in data.test] == descriptions(2, "test", "de")
    assert "the same 2 of 29,000 photos" in data.note


@pytest.mark.parametrize(("language", "total"), [("de", 2831), ("it", 1807), ("ru", 2918)])
def test_mulberry_keeps_the_labels_that_have_vectors(language, total):
    data = Mulberry(language=language).load()
    assert data.counts["total"] == total == sum(data.counts.values()) - total
    assert [view.shape[1] for view in data.train.views] == [300, 300, 50]


def test_shuffling_moves_only_the_images():
    plain, shuffled = (Emoji(shuffle_images=on).load().train.views for on in (False, True))
    np.testing.assert_equal([plain[:2], np.sort(plain[2], axis=0)], [shuffled[:2], np.sort(shuffled[2], axis=0)])
    assert (plain[2] == shuffled[2]).all(axis=1).mean() < 0.01


def test_no_simlex_word_trains_a_model_that_simlex_grades():
    dataset = Mulberry(without_simlex=True)
    rated, train = dataset.read(1, words_in(simlex("de"))).matrix, dataset.load().train.views[1]
    leaky = Mulberry().load()
    assert [np.isclose(own @ rated.T, 1).any(axis=1).sum() > 50 for own in (leaky.train.views[1], train)] == [
        True,
        False,
    ]
    assert dataset.may_train_on([["a Tree", "x", "x"], ["x", "Alter Mann", "x"]]).tolist() == [False, False, True]
    with pytest.raises(CorrNetLabError, match="must stay out of training"):
        SimLex().check_data(leaky)


@pytest.mark.parametrize(
    ("dataset_class", "settings", "languages"),
    [(Mulberry, {"language": "it"}, ["en", "de"]), (Multi30k, {}, ["de", "en"]), (Dictionary, {}, ["en", "it"])],
)
def test_vectors_of_the_wrong_language_are_refused(dataset_class, settings, languages):
    with pytest.raises(CorrNetLabError, match="language"):
        dataset_class(vectors=[DERIVED[f"vectors_{name}"] for name in languages], **settings).load()


def test_all_pairings_join_every_description_with_each_of_its_photos_others(tmp_path):
    np.savez(tmp_path / "two.npz", image_ids=photo_names("train")[:2], features=[[0.0], [1.0]])
    once, every = (Multi30k(task=2, images=str(tmp_path / "two.npz"), pairings=n).load().train.views for n in (1, 5))
    expected = {
        (a.tobytes(), b.tobytes(), photo) for photo in (0, 1) for a in once[0][photo::2] for b in once[1][photo::2]
    }
    assert {(a.tobytes(), b.tobytes(), photo.item()) for a, b, photo in zip(*every, strict=True)} == expected
