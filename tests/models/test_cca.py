import numpy as np
import pytest
import scipy.linalg
from hypothesis import given
from hypothesis import strategies as st
from samples import assert_same, paired
from scipy import sparse
from sklearn import cross_decomposition

from benchmarks.zoo import zoo
from corrnet_lab import CCA, GCCA, PCCA, CorrNetLabError, adapt
from corrnet_lab.numerics.columns import unit_correlations
from corrnet_lab.numerics.covariance import covariances

seeds = st.integers(0, 10_000)


@given(seeds, st.integers(1, 6), st.integers(1, 6))
def test_correlations_are_the_cosines_of_the_principal_angles(seed, width_x, width_y):
    x, y = paired(50, (width_x, width_y), seed=seed)
    cosines = np.cos(scipy.linalg.subspace_angles(x - x.mean(0), y - y.mean(0)))[::-1]
    np.testing.assert_allclose(CCA(reg=0).fit([x, y]).canonical_correlations_, cosines, atol=1e-8)


@given(seeds, st.sampled_from([1e-3, 0.1, 10]), st.booleans(), st.sampled_from([12, 60]))
def test_ridge_solution_solves_the_generalised_eigenproblem(seed, reg, standardize, n_rows):
    views = paired(n_rows, (20, 15), seed=seed)
    model = CCA(4, reg, standardize=standardize).fit(views)
    covariance = np.cov(np.hstack(views), rowvar=False)
    cxy, within = covariance[:20, 20:], [covariance[:20, :20], covariance[20:, 20:]]
    cxx, cyy = (c + reg * (np.diag(np.diag(c)) if standardize else np.eye(len(c)) * np.diag(c).mean()) for c in within)
    squares = scipy.linalg.eigh(cxy @ np.linalg.solve(cyy, cxy.T), cxx, eigvals_only=True)[::-1][:4]
    w, v = model.weights_
    assert_same([w.T @ cxx @ w, v.T @ cyy @ v, w.T @ cxy @ v], [np.eye(4), np.eye(4), np.diag(squares**0.5)], 1e-7)
    np.testing.assert_allclose(model.canonical_correlations_, squares**0.5, atol=1e-7)


def test_agrees_with_scikit_learn_and_cca_zoo():
    views = paired(300)
    ours = CCA(3, reg=0).fit_transform(views)
    from_sklearn = cross_decomposition.CCA(3, tol=1e-14, max_iter=100_000).fit_transform(*views)
    for theirs in (from_sklearn, zoo("linear").CCA(3).fit(views).transform(views)):
        for our_codes, their_codes in zip(ours, theirs, strict=True):
            np.testing.assert_allclose(np.abs(unit_correlations(our_codes, their_codes)), 1, atol=1e-6)


@given(seeds)
def test_codes_ignore_the_order_units_and_offsets_of_columns(seed):
    random, (x, y) = np.random.default_rng(seed), paired(seed=seed)
    changed = ((x + 1e4) * 10.0 ** random.integers(-12, 12, 7))[:, random.permutation(7)]
    assert_same(CCA(3, 0.01).fit_transform([changed, y[:, ::-1]]), CCA(3, 0.01).fit_transform([x, y]), 1e-6)


@given(seeds)
def test_codes_equal_a_solution_by_qr_in_any_units(seed):
    views, random = paired(seed=seed), np.random.default_rng(seed)
    bases = [np.linalg.qr(view - view.mean(axis=0))[0] for view in views]
    left, correlations, right = np.linalg.svd(bases[0].T @ bases[1])
    converted = [view * 10.0 ** random.integers(-12, 12, view.shape[1]) for view in views]
    model = CCA(3, reg=0).fit(converted)
    expected = [np.abs(basis @ turn[:, :3]) * np.sqrt(119) for basis, turn in zip(bases, (left, right.T), strict=True)]
    assert_same([model.canonical_correlations_], [correlations[:3]], 1e-6)
    assert_same(map(np.abs, model.transform(converted)), expected, 1e-6)


@given(seeds, st.sampled_from([12, 60]), st.booleans())
def test_loadings_are_the_columns_correlations_with_the_components(seed, n_rows, standardize):
    views = [view * np.arange(1, view.shape[1] + 1) for view in paired(n_rows, (20, 15), seed=seed)]
    model = CCA(3, 0.1, standardize=standardize).fit(views)
    expected = [np.corrcoef(view.T, own.T)[:-3, -3:] for view, own in zip(views, model.transform(views), strict=True)]
    assert_same(model.loadings_, expected, 1e-7)


def test_adapting_finds_the_ridge_that_as_many_columns_as_rows_need():
    views = paired(1040, (18, 18), n_shared=2, noise=2)
    train, held_out = [view[:40] for view in views], [view[40:] for view in views]
    assert CCA(2).fit(train).score(held_out) < 0.5 < 1.3 < adapt(CCA(2), train).fit(train).score(held_out)
    assert adapt(CCA(reg=0.5), train).get_params() == CCA(8, 0.5).get_params()


def test_components_beyond_the_rank_are_zero():
    views = paired(widths=(9, 8), n_shared=2, noise=0)
    assert CCA().fit_transform(views)[0].shape[1] == 2
    with pytest.warns(UserWarning, match="only 2 of 5"):
        model = CCA(5, reg=0).fit(views)
    np.testing.assert_allclose(model.canonical_correlations_, [1, 1, 0, 0, 0], atol=1e-8)
    assert not model.transform(views)[0][:, 2:].any()


def test_blocks_of_rows_give_the_result_of_one_block(monkeypatch):
    views = paired(9000)
    whole = CCA(3).fit_transform(views)
    monkeypatch.setattr("corrnet_lab.numerics.blocks.BLOCK_ENTRIES", 1000)
    assert_same(CCA(3).fit_transform(views), whole, 1e-9)


def test_a_view_too_large_to_solve_is_refused():
    view = sparse.eye_array(20_000, format="csr")
    with pytest.raises(CorrNetLabError, match=r"20,000 x 20,000 is too large.*CorrNet"):
        CCA().fit([view, view])


def test_overflow_is_an_error_and_not_a_nan():
    x, y = paired()
    with pytest.raises(CorrNetLabError, match="overflows"):
        CCA().fit([x * 1e200, y])


@pytest.mark.parametrize("model_class", [CCA, PCCA, GCCA])
@pytest.mark.parametrize("widths", [(7, 5, 2), (70, 50, 2)], ids=["tall", "wide"])
def test_a_ridge_path_is_a_fit_for_each_ridge(model_class, widths):
    views, ridges = model_class().own_views(paired(40, widths)), [1e-5, 1e-3, 1]
    path = list((model := model_class(2)).ridge_path(views, ridges))
    assert [each.reg for each in path] == ridges
    assert not hasattr(model, "weights_")
    for each in path:
        alone = model_class(2, each.reg).fit(views)
        assert_same(each.weights_ + each.loadings_, alone.weights_ + alone.loadings_)


@given(st.integers(0, 1000), st.booleans())
def test_the_covariances_of_sparse_views_are_numpys(seed, with_an_offset):
    views = [sparse.random_array((200, 100), density=0.01, rng=seed + view).toarray() for view in range(2)]
    views[0][:, 0] += 1e8 * with_an_offset
    found = covariances([sparse.csr_array(view) for view in views])
    assert_same([np.block(found.blocks)], [np.cov(np.hstack(views).T)], 1e-9)
    assert_same(found.means, [view.mean(axis=0) for view in views], 1e-12)


@given(seeds, st.booleans(), st.sampled_from(["auto", 2]))
def test_sparse_rows_have_the_codes_of_dense_ones(seed, with_an_offset, weighting):
    views = [sparse.random_array((200, 100), density=0.01, rng=seed + view).toarray() for view in range(2)]
    views[0][:, 0] += 1e8 * with_an_offset
    model = CCA(3, weighting=weighting).fit(views)
    assert_same(model.transform(list(map(sparse.csr_array, views))), model.transform(views), 1e-10)
