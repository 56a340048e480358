import dataclasses

import numpy as np
import pytest
from samples import paired, small
from sklearn.metrics import top_k_accuracy_score
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.model_selection import KFold, cross_val_score
from sklearn.svm import LinearSVC

from corrnet_lab import CCA, CorrNet, RawFeatures
from corrnet_lab.data.dataset import Split, Splits
from corrnet_lab.data.digits import Digits
from corrnet_lab.tasks.correlation import Correlation, effective_dimension
from corrnet_lab.tasks.matching import Retrieval
from corrnet_lab.tasks.reconstruction import Reconstruction
from corrnet_lab.tasks.transfer import Transfer, transfer_accuracies

DIGITS = Digits().load()


def splits_of(views):
    return Splits(*(Split([view[start::3] for view in views], None) for start in range(3)))


def test_same_view_accuracy_is_scikit_learns_cross_validation():
    metrics = Transfer().evaluate(RawFeatures().fit(DIGITS.train.views), DIGITS)
    for name, view in zip(["left_to_left", "right_to_right"], DIGITS.test.views, strict=True):
        assert metrics[name] == pytest.approx(
            100 * cross_val_score(LinearSVC(), view, DIGITS.test.labels, cv=KFold(5)).mean()
        )


def test_left_to_right_trains_on_the_left_and_tests_on_the_right():
    labels = np.arange(100) % 2
    sign = 2.0 * labels - 1
    # A classifier of the left view ignores the second column. One of the right view leans on it,
    # and the left view holds it shifted to one side.
    scores = transfer_accuracies([np.c_[sign, np.full(100, 9)], np.c_[sign, sign]], labels, 5)
    assert (scores["left_to_right"], scores["right_to_left"], scores["transfer"]) == (100, 50, 75)


def test_copies_of_a_unit_count_again_per_unit_but_once_canonically():
    views = [np.repeat(view, 6, axis=1) for view in paired(900, (1, 1), n_shared=1)]
    data = splits_of(views)
    metrics = Correlation().evaluate(RawFeatures().fit(views), data)
    single = np.corrcoef(*(view[:, 0] for view in data.test.views))[0, 1]
    assert metrics["sum_correlation"] == pytest.approx(6 * single)
    assert metrics["canonical_correlation"] == pytest.approx(abs(single))
    assert metrics["effective_dimension"] == pytest.approx(1)


def test_the_canonical_sum_is_fitted_on_training_rows_so_noise_scores_nothing():
    views = list(np.random.default_rng(0).normal(size=(2, 600, 40)))
    assert abs(Correlation().evaluate(RawFeatures().fit(views), splits_of(views))["canonical_correlation"]) < 1.5


def test_white_codes_span_all_their_dimensions():
    assert effective_dimension(CCA(4, reg=0).fit_transform(paired())[0]) == pytest.approx(4)


def test_reconstruction_errors_in_closed_form():
    class OffByAConstant:
        checked = list

        def reconstruct(self, views):
            assert views[1] is None
            return [views[0] + 0.5, np.full((len(views[0]), 9), 2.0)]

    metrics = Reconstruction().evaluate(OffByAConstant(), splits_of([np.ones((30, 4)), np.zeros((30, 9))]))
    assert [metrics[name] for name in ("self_mse", "self_norm", "cross_mse", "cross_norm")] == [0.25, 1, 4, 6]


@pytest.mark.parametrize(
    "task", [Transfer(), Correlation(), Reconstruction(), Retrieval()], ids=lambda task: type(task).__name__
)
def test_validation_metrics_never_see_the_test_rows(task):
    model = small(CorrNet).fit(DIGITS.train.views)
    before, after = (task.evaluate(model, data) for data in (DIGITS, dataclasses.replace(DIGITS, test=DIGITS.train)))
    assert {name for name in before if before[name] == after[name]} == {
        name for name in before if name.startswith("val_")
    }


def test_recalls_are_scikit_learns_top_k_accuracies():
    data = splits_of(paired(600, noise=1))
    model = CCA(3, weighting=1).fit(data.train.views)
    cosines, metrics = cosine_similarity(*model.transform(data.test.views)), Retrieval().evaluate(model, data)
    for k in (1, 5, 10):
        both = [top_k_accuracy_score(np.arange(len(cosines)), scores, k=k) for scores in (cosines, cosines.T)]
        assert metrics[f"r{k}"] == pytest.approx(100 * np.mean(both))
