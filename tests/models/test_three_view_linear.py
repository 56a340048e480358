"""PCCA, PPCCA and GCCA, against their definitions."""

import numpy as np
import pytest
import scipy.linalg
from hypothesis import given
from hypothesis import strategies as st
from samples import assert_same, paired
from scipy.stats import multivariate_normal

from corrnet_lab import CCA, GCCA, PCCA, PPCCA

SEEDS = st.integers(0, 1000)


def residuals(views):
    given = np.c_[views[2], np.ones(len(views[2]))]
    return [view - given @ np.linalg.lstsq(given, view)[0] for view in views[:2]]


@given(SEEDS)
def test_pcca_correlates_the_residuals_of_least_squares(seed):
    views = paired(80, (6, 5, 2), n_shared=5, seed=seed)
    angles = scipy.linalg.subspace_angles(*residuals(views))
    np.testing.assert_allclose(PCCA(5, reg=0).fit(views).canonical_correlations_, np.cos(angles)[::-1], atol=1e-8)


@given(SEEDS)
def test_pcca_ignores_whatever_the_third_view_adds(seed):
    x, y, z = paired(80, (6, 5, 2), n_shared=5, seed=seed)
    added = z @ np.random.default_rng(seed).normal(size=(2, 6))
    plain, mixed = (PCCA(3, reg=0).fit([view, y, z]) for view in (x, x + added))
    assert_same([plain.canonical_correlations_], [mixed.canonical_correlations_], 1e-8)
    assert_same(map(np.abs, plain.weights_), map(np.abs, mixed.weights_), 1e-5)


def test_a_large_ridge_leaves_none_of_the_third_views_effect():
    views = paired(widths=(6, 5, 2), n_shared=5)
    assert_same(PCCA(3, reg=1).fit(views).weights_, CCA(3, reg=1).fit(residuals(views)).weights_, 1e-3)


def test_pcca_given_a_constant_is_cca():
    views = paired()
    assert_same(PCCA(3).fit([*views, np.full((120, 2), 0.1)]).transform(views), CCA(3).fit_transform(views), 1e-9)


def test_pcca_codes_need_no_third_view_and_ignore_one():
    x, y, z = paired(widths=(6, 5, 2))
    model = PCCA(2).fit([x, y, z])
    *codes, third = model.transform([x, y, z[::-1]])
    assert third is None
    assert_same(codes, model.transform([x, y]))
    assert_same(codes[:1], [(x - x.mean(axis=0)) @ model.weights_[0]], 1e-9)


def test_ppcca_is_the_maximum_that_em_climbs_to_and_its_codes_are_posterior_means():
    views = paired(300, (4, 3, 2), n_shared=4, noise=1)
    model, left = PPCCA(2, reg=0).fit(views), residuals(views)
    covariance, parts = np.cov(np.hstack(left), rowvar=False), (slice(4), slice(4, None))

    def own_blocks(matrix):
        return scipy.linalg.block_diag(*(matrix[part, part] for part in parts))

    def likelihood(loadings, noise):
        return multivariate_normal(cov=(loadings @ loadings.T + noise) * 299 / 300).logpdf(np.hstack(left)).sum()

    loadings, noise, climb = np.random.default_rng(0).normal(size=(7, 2)), np.eye(7), []
    for _ in range(500):
        spread = np.linalg.inv(np.eye(2) + loadings.T @ np.linalg.solve(noise, loadings))
        gain = spread @ np.linalg.solve(noise, loadings).T
        loadings = covariance @ gain.T @ np.linalg.inv(spread + gain @ covariance @ gain.T)
        noise = own_blocks(covariance - loadings @ gain @ covariance)
        climb.append(likelihood(loadings, noise))
    ours = own_blocks(covariance) @ np.vstack(model.weights_) * np.sqrt(model.canonical_correlations_)
    assert np.diff(climb).min() > -1e-8
    assert likelihood(ours, own_blocks(covariance - ours @ ours.T)) == pytest.approx(climb[-1], abs=1e-4)
    posterior = (views[0] - views[0].mean(axis=0)) @ np.linalg.solve(covariance[:4, :4], ours[:4])
    assert_same([model.transform_view(views[0], 0)], [posterior], 1e-8)


@given(SEEDS, st.sampled_from([0, 0.1]))
def test_gcca_of_two_views_has_the_correlations_and_directions_of_cca(seed, reg):
    views = paired(seed=seed)
    general, plain = GCCA(3, reg).fit(views), CCA(3, reg).fit(views)
    assert_same([general.canonical_correlations_], [plain.canonical_correlations_], 1e-8)
    scale = np.sqrt((1 + plain.canonical_correlations_) / 2)
    assert_same(general.transform(views), [codes * scale for codes in plain.transform(views)], 1e-6)


def test_gcca_of_identical_views_is_perfect():
    assert_same([GCCA(4, reg=0).fit([paired()[0]] * 4).canonical_correlations_], [np.ones(4)], 1e-9)


@given(SEEDS)
def test_gcca_solves_maxvar_in_its_n_by_n_form(seed):
    views = paired(40, (5, 4, 3), seed=seed)
    bases = [scipy.linalg.orth(view - view.mean(axis=0)) for view in views]
    values, targets = np.linalg.eigh(sum(basis @ basis.T for basis in bases))
    model = GCCA(2, reg=0).fit(views)
    assert_same([1 + 2 * model.canonical_correlations_], [values[:-3:-1]], 1e-8)
    nearest = [np.sqrt(39) * basis @ basis.T @ targets[:, :-3:-1] for basis in bases]
    assert_same(map(np.abs, model.transform(views)), map(np.abs, nearest), 1e-6)
