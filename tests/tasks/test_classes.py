"""The tasks that ask what codes say of classes, and the datasets that they were published on."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from sklearn.metrics import average_precision_score
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from corrnet_lab import CCA, CorrAE, CorrNetLabError, RawFeatures, Split, Splits
from corrnet_lab.data.digits import Digits
from corrnet_lab.data.mfeat import MFeat
from corrnet_lab.data.noisy_mnist import noisy_pairs
from corrnet_lab.data.wikipedia import Wikipedia
from corrnet_lab.tasks.class_retrieval import ClassRetrieval, average_precisions
from corrnet_lab.tasks.classification import Classification, matched
from corrnet_lab.tasks.matching import Retrieval


@pytest.fixture
def real_benchmarks():
    if Wikipedia.source.missing() or MFeat.source.missing():
        pytest.skip("needs benchmarks/ under CORRNET_DATA")


@given(st.integers(0, 1000))
def test_average_precision_is_scikit_learns_even_with_ties(seed):
    random = np.random.default_rng(seed)
    queries, labels = random.normal(size=(30, 3)), random.integers(3, size=30)
    candidates = random.normal(size=(12, 3))[random.integers(12, size=30)]
    cosines = cosine_similarity(queries, candidates).round(9)
    expected = [average_precision_score(labels == label, row) for label, row in zip(labels, cosines, strict=True)]
    assert average_precisions(queries, candidates, labels) == pytest.approx(expected)


@given(st.integers(0, 1000))
def test_clusters_get_the_best_of_all_matchings(seed):
    found, labels = np.random.default_rng(seed).integers(4, size=(2, 40))
    assert matched(found, labels).sum() == max(
        np.sum(np.array(order)[found] == labels) for order in permutations(range(4))
    )


def blobs(spread, seed):
    random = np.random.default_rng(seed)
    labels = random.integers(4, size=300)
    return Split([np.eye(4)[labels] + spread * random.normal(size=(300, 4))] * 2, labels)


def test_separate_classes_are_perfect_and_overlapping_ones_err_as_libsvm_does():
    def metrics(spread):
        data = Splits(*(blobs(spread, seed) for seed in range(3)))
        return data, Classification().evaluate(RawFeatures().fit(data.train.views), data)

    assert [metrics(0.05)[1][name] for name in ("svm_error", "clustering_accuracy", "clustering_nmi")] == pytest.approx(
        [0, 100, 100]
    )
    data, found = metrics(0.5)
    svm = make_pipeline(StandardScaler(), SVC(kernel="linear")).fit(data.train.views[0], data.train.labels)
    assert found["svm_error"] == pytest.approx(100 - 100 * svm.score(data.test.views[0], data.test.labels), abs=2)


@pytest.mark.parametrize("task", [Classification, ClassRetrieval])
def test_rows_without_labels_are_refused(task):
    with pytest.raises(CorrNetLabError, match="needs two classes"):
        task().check_data(Splits(*[Split(blobs(1, 0).views)] * 3))


def test_noisy_pairs_share_only_the_class():
    labels, images = np.arange(600) % 3, np.zeros((600, 28, 28), np.uint8)
    images[:, 13:15, 4:24] = 255  # a bar, whose slope shows the angle
    images[np.arange(600), 0, labels] = 255
    first, second = noisy_pairs(images, labels, 0).views
    assert np.array_equal(second[:, :3].argmax(axis=1), labels)
    assert (second[:, -28:].mean(), second[:, -28:].std()) == pytest.approx((0.5, 12**-0.5), abs=0.01)
    assert (second.max(), first.max(), first.min()) == (1, 1, 0)
    halves = [[ndimage.center_of_mass(half) for half in np.hsplit(image.reshape(28, 28)[3:], 2)] for image in first]
    angles = [np.degrees(np.arctan2(right[0] - left[0], 14 + right[1] - left[1])) for left, right in halves]
    assert np.percentile(angles, [0, 25, 75, 100]) == pytest.approx([-45, -22.5, 22.5, 45], abs=4)


def test_wikipedia_gives_plain_cca_its_known_scores(real_benchmarks):
    data = Wikipedia().load()
    assert (data.test.groups.tolist(), len(data.train.labels)) == (list(range(2173, 2866)), 1738)
    views = [np.vstack(parts) for parts in zip(data.train.views, data.validation.views, strict=True)]
    metrics = ClassRetrieval().evaluate(CCA(9, weighting=0).fit(views), data)
    assert (metrics["first_query_map"], metrics["second_query_map"]) == pytest.approx((0.242, 0.197), abs=0.002)
    first, second = (Wikipedia(split).load() for split in (0, 1))
    assert sorted(np.concatenate([part.groups for part in (first.train, first.validation, first.test)])) == [
        *range(2866)
    ]
    assert set(first.test.groups) != set(second.test.groups)


def test_mfeat_is_stratified_and_its_labels_are_no_column(real_benchmarks):
    data = MFeat().load()
    assert [view.shape[1] for view in data.train.views] == [76, 64, 216, 47, 240, 6]
    assert [set(np.bincount(part.labels)) for part in (data.train, data.validation, data.test)] == [{120}, {40}, {40}]
    assert np.array_equal(MFeat(["zer", "fou"]).load().test.views[1], data.test.views[0])


def test_a_model_with_no_weighting_can_be_offered_one():
    data = Digits().load()
    model = CorrAE(10, hidden=[16], epochs=3, random_state=0).fit(data.train.views)
    plain, offered = (Retrieval(weight_any=each).grade(model, data) for each in (False, True))
    assert offered.metrics["val_r1"] > plain.metrics["val_r1"]
    assert plain.chosen["weighting"] == "auto" != offered.chosen["weighting"]
