"""What each kind of data leaves for a trial of a search."""

import numpy as np
import pytest
from samples import paired

from corrnet_lab import CCA, CLLSI, CorrNetLabError, Split
from corrnet_lab.analysis.files import Files
from corrnet_lab.data.dataset import Data
from corrnet_lab.data.digits import Digits
from corrnet_lab.data.documents.wikinews import Wikinews
from corrnet_lab.data.multimodal.dictionary import Dictionary
from corrnet_lab.data.multimodal.multi30k import Multi30k
from corrnet_lab.data.multimodal.symbols import Mulberry
from corrnet_lab.data.transliteration.wikititles import WikiTitles
from corrnet_lab.tasks.class_retrieval import ClassRetrieval
from corrnet_lab.tasks.classification import Classification
from corrnet_lab.tasks.cldc import CLDC
from corrnet_lab.tasks.correlation import Correlation
from corrnet_lab.tasks.matching import Retrieval
from corrnet_lab.tasks.retrieval import CaptionRetrieval, WordRetrieval
from corrnet_lab.tasks.similarity import BigramSimilarity
from corrnet_lab.tasks.transfer import Transfer
from corrnet_lab.tasks.transliteration import Transliteration


def checked_trial_data(task, data, model=None):
    """A trial must score as the run does on its validation data. The run's resamples must centre on its scores."""
    model = model or CCA(8)
    model.fit(model.own_views(data.train.views))
    outcome, validated = task.grade(model, data), task.validate(model, left := task.trial_data(data))
    assert task.rank_by in validated
    assert validated == pytest.approx({name: outcome.metrics[name] for name in validated})
    assert outcome.resampled
    for name, values in outcome.resampled.items():
        assert abs(np.mean(values) - outcome.metrics[name]) < 0.5 * np.std(values)
    return left


@pytest.mark.parametrize("task", [Transfer, Correlation, Retrieval, Classification, ClassRetrieval])
def test_labelled_rows(task):
    left = checked_trial_data(task(), data := Digits().load())
    assert left.test.views is data.validation.views
    assert left.test.labels is data.validation.labels


def test_your_own_files(tmp_path):
    for name, view in zip("ab", paired(), strict=True):
        np.save(tmp_path / name, view)
    data = Files(views=[str(tmp_path / "a.npy"), str(tmp_path / "b.npy")]).load()
    left = checked_trial_data(Retrieval(), data, CCA(2))
    assert (left.paired, left.test.views is data.validation.views) == (None, True)
    assert data.test.views is not data.validation.views


def test_captions_words_and_bigrams(real_words_and_images):
    for task, data in ((CaptionRetrieval(), Multi30k().load()), (WordRetrieval(), Mulberry().load())):
        assert checked_trial_data(task, data).test[0] is data.validation[0]
    for data in (Mulberry().load(), Dictionary(n_pairs=2000).load()):
        assert {rating.group for rating in data.bigrams()} == {0, 1, 2}
        assert {rating.group for rating in checked_trial_data(BigramSimilarity(), data).bigrams()} == {0}


def test_transliterations(real_transliterations):
    left = checked_trial_data(Transliteration(), data := WikiTitles().load())
    assert left.mining.test is data.mining.tuning
    assert left.look_alikes.test is data.look_alikes.tuning


def test_documents_keep_only_the_source_languages_training_labels(real_documents):
    left = checked_trial_data(CLDC(source="de", n_splits=2), Wikinews(max_pairs=5000).load(), CLLSI(10))
    german, english = map(left.documents, ("de", "en"))
    assert (set(english.pool_labels), set(german.pool_labels) >= {0, 1, 2, 3}) == ({-1}, True)
    assert [(each.test.shape[0], len(each.test_labels)) for each in (german, english)] == [(0, 0)] * 2
    assert left.test_texts("en") == []


def test_data_that_names_no_validation_rows_cannot_be_searched():
    with pytest.raises(CorrNetLabError, match="needs validation rows"):
        Data(Split(paired())).without_test()
