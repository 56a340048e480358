"""PLS and SparseCCA, against scikit-learn, cca-zoo, exhaustive search and planted variables."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import assert_same, paired
from scipy import sparse
from sklearn.cross_decomposition import PLSSVD, PLSCanonical

from benchmarks.zoo import zoo
from corrnet_lab import PLS, CorrNetLabError, SparseCCA
from corrnet_lab.numerics.columns import standardized, unit_correlations


def assert_same_but_for_signs(ours, theirs, tolerance=1e-6):
    np.testing.assert_allclose(ours * np.sign((ours * theirs).sum(axis=0)), theirs, atol=tolerance)


def planted(seed, n_rows=100, widths=(3000, 2000), count=15):
    """Two factors, each in its own few columns, and every column in its own units."""
    random = np.random.default_rng(seed)
    shared, views, places = random.normal(size=(n_rows, 2)), [], []
    for width in widths:
        view, own = random.normal(size=(n_rows, width)), random.permutation(width)[: 2 * count].reshape(2, count)
        for factor, columns, size in zip(shared.T, own, (1.6, 1.2), strict=True):
            view[:, columns] += size * factor[:, None] * random.choice([-1, 1], count)
        views.append((view + random.normal(0, 50, width)) * 10.0 ** random.integers(-6, 7, width))
        places.append({frozenset(columns) for columns in own})
    return views, places


@pytest.mark.parametrize("views", [paired(200), paired(30, (80, 50))], ids=["tall", "wide"])
def test_pls_is_scikit_learns_and_cca_zoos(views):
    model = PLS(3).fit(views)
    ours, scores = model.transform(views), list(map(standardized, views))
    for theirs in (PLSSVD(3).fit_transform(*views), zoo("linear").PLS(3).fit(scores).transform(scores)):
        for our_codes, their_codes in zip(ours, theirs, strict=True):
            assert_same_but_for_signs(our_codes, their_codes)
    np.testing.assert_allclose(model.canonical_correlations_, unit_correlations(*ours))


def test_pls_of_three_views_takes_the_eigenvectors_of_all_cross_covariances():
    views = paired(200, (6, 5, 4))
    across = np.corrcoef(np.hstack(views), rowvar=False)
    for block in np.split(np.arange(15), [6, 11]):
        across[np.ix_(block, block)] = 0
    parts = np.split(np.linalg.eigh(across)[1][:, [-1, -2]], [6, 11])
    for weights, view, part in zip(PLS(2).fit(views).weights_, views, parts, strict=True):
        assert_same_but_for_signs(weights * view.std(axis=0, ddof=1)[:, None], part / np.linalg.norm(part, axis=0))


def test_with_every_column_selected_the_weights_are_scikit_learns():
    views = paired(200)
    theirs = PLSCanonical(3, algorithm="svd").fit(*views)
    ours = SparseCCA(3, n_selected=100).fit(views).weights_
    for weights, view, expected in zip(ours, views, (theirs.x_weights_, theirs.y_weights_), strict=True):
        assert_same_but_for_signs(weights * view.std(axis=0, ddof=1)[:, None], expected, 1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_the_first_component_is_the_best_of_all_subsets_and_as_good_as_cca_zoos(seed):
    scores = list(map(standardized, paired(60, (7, 6), noise=1, seed=seed)))
    across = scores[0].T @ scores[1] / 59
    subsets = product(combinations(range(7), 2), combinations(range(6), 3))
    best = max(np.linalg.norm(across[np.ix_(*each)], 2) for each in subsets)

    def covariance(weights):
        first, second = (each[:, 0] / np.linalg.norm(each[:, 0]) for each in weights)
        return first @ across @ second

    assert covariance(SparseCCA(1, [2, 3]).fit(scores).weights_) == pytest.approx(best)
    assert covariance(zoo("sparse").SpanCCA(1, span=[2, 3], random_state=0).fit(scores).weights_) <= best + 1e-9


@pytest.mark.parametrize("widths", [(3000, 2000), (1000, 1500, 200)])
def test_planted_variables_are_found_among_thousands_in_any_units(widths):
    views, places = planted(len(widths), widths=widths)
    for weights, expected in zip(SparseCCA(2, 15).fit(views).weights_, places, strict=True):
        assert {frozenset(np.flatnonzero(column)) for column in weights.T} == expected


@given(st.integers(0, 99), st.integers(1, 12), st.integers(1, 12), st.booleans())
def test_each_component_has_exactly_so_many_variables_and_its_codes_use_no_other(seed, first, second, is_sparse):
    x, y = paired(40, (10, 8), seed=seed)
    views = [np.c_[x, x[:, :1]], y]
    model = SparseCCA(3, [first, second]).fit(list(map(sparse.csr_array, views)) if is_sparse else views)
    for weights, mean, view, codes, count in zip(
        model.weights_, model.means_, views, model.transform(views), (first, second), strict=True
    ):
        assert np.count_nonzero(weights, axis=0).tolist() == [min(count, view.shape[1])] * 3
        np.testing.assert_allclose(codes, (view - mean) @ weights)


def test_a_list_needs_a_number_for_each_view():
    with pytest.raises(CorrNetLabError, match="one number for each of 2 views"):
        SparseCCA(2, [3, 3, 3]).fit(paired())


def test_fits_that_share_their_work_are_those_made_alone():
    views, counts = paired(60, (30, 20), noise=1), [3, [12, 5], 100]
    for count, shared in zip(counts, SparseCCA(2).fits_along("n_selected", counts, views), strict=True):
        alone = SparseCCA(2, count).fit(views)
        assert_same(shared.transform(views), alone.transform(views))
        assert_same(shared.reconstruct([views[0], None]), alone.reconstruct([views[0], None]))
    with pytest.raises(CorrNetLabError, match="one number for each of 2 views"):
        list(SparseCCA(2).fits_along("n_selected", [[1, 2, 3]], views))
