import numpy as np
import pytest
from samples import assert_same, paired
from scipy.spatial.distance import cdist
from scipy.stats import zscore

from corrnet_lab import NCCA, CorrNetLabError


def dense_ncca(views, n_neighbors, bandwidth):
    """The singular triplets of the balanced matrix, formed in full."""
    weights = []
    for view in views:
        distances = cdist(*[zscore(view) / np.sqrt(view.shape[1] * len(view) / (len(view) - 1))] * 2)
        near = distances <= np.sort(distances)[:, [n_neighbors - 1]]
        affinity = near * np.exp(-(distances**2) / (2 * bandwidth**2))
        weights.append(affinity / affinity.sum(axis=1, keepdims=True))
    joint = weights[0] @ weights[1].T
    for _ in range(15):
        joint /= joint.sum(axis=0)
        joint /= joint.sum(axis=1, keepdims=True)
    return np.linalg.svd(joint)


@pytest.mark.parametrize("n_rows", [150, 400], ids=["direct", "iterative"])
def test_training_rows_get_the_singular_vectors_that_follow_the_constant_one(n_rows):
    views = paired(n_rows, noise=1)
    left, values, right = dense_ncca(views, 20, 0.5)
    model = NCCA(3, variance=1).fit(views)
    assert values[0] == pytest.approx(1)
    assert_same([model.canonical_correlations_], [values[1:4]], 1e-5)
    expected = [np.sqrt(n_rows) * np.abs(vectors[:, 1:4]) for vectors in (left, right.T)]
    assert_same(map(np.abs, model.transform(views)), expected, 1e-3)


def test_a_relation_that_is_not_linear_is_found():
    x = np.random.default_rng(0).uniform(-1, 1, size=(1200, 2))
    assert NCCA(2, variance=1).fit([x[:900], x[:900] ** 2]).score([x[900:], x[900:] ** 2]) > 1.8


def test_a_far_row_has_a_finite_code():
    x, y = paired()
    assert np.isfinite(NCCA(3).fit([x, y]).transform_view(1e4 * x, 0)).all()


def test_too_many_rows_are_refused():
    column = np.arange(200_001.0)[:, None]
    with pytest.raises(CorrNetLabError, match="at most 200,000 rows"):
        NCCA().fit([column, column])


def test_values_that_are_too_close_to_sort_still_give_uncorrelated_components(monkeypatch):
    monkeypatch.setattr("corrnet_lab.models.kernel.ncca.EXACT_PRODUCTS", 0)
    views = paired(600, noise=0.01)
    model = NCCA(3, n_neighbors=3, bandwidth=0.05, variance=1).fit(views)
    assert_same([model.canonical_correlations_], [dense_ncca(views, 3, 0.05)[1][1:4]], 5e-3)
    assert_same([np.corrcoef(model.transform(views)[0].T)], [np.eye(3)], 0.05)
