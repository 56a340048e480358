import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from samples import assert_same, paired
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn.decomposition import KernelPCA
from sklearn.metrics.pairwise import additive_chi2_kernel, chi2_kernel, rbf_kernel
from sklearn.preprocessing import KernelCenterer

from corrnet_lab import CCA, FKCCA, KCCA, NKCCA, CorrNetLabError, load
from corrnet_lab.numerics import canonical

TRAIN, NEW = ([view[part] for view in paired(110)] for part in (slice(80), slice(80, None)))


def without_signs(codes):
    return [code * np.sign(codes[0][0]) for code in codes]


@pytest.mark.parametrize(("smallest", "rank"), [(1e-3, 30), (1e-9, 30), (9e-11, 29), (0, 29)])
@pytest.mark.parametrize("ridge", [0, 0.1])
def test_a_large_whitener_leaves_out_just_the_null_directions(smallest, rank, ridge, monkeypatch):
    monkeypatch.setattr(canonical, "NUMPY_SIZE", 0)
    axes = np.linalg.qr(np.random.default_rng(0).normal(size=(30, 30)))[0]
    covariance = axes * np.r_[np.geomspace(1, 0.01, 29), smallest] @ axes.T
    white = canonical.whitener(covariance, ridge)
    np.testing.assert_allclose(white.T @ (covariance + ridge * np.eye(30)) @ white, np.eye(rank), atol=1e-6)


@pytest.mark.parametrize("model", [NKCCA(3, n_landmarks=40, random_state=0), FKCCA(3, n_features=40, random_state=0)])
def test_cholesky_factors_give_the_codes_that_eigenvectors_do(model, monkeypatch):
    expected = model.fit(TRAIN).transform(NEW)
    monkeypatch.setattr(canonical, "NUMPY_SIZE", 0)
    monkeypatch.delattr(canonical, "principal_axes")
    assert_same(model.fit(TRAIN).transform(NEW), expected, 1e-7)


@given(st.sampled_from([0.02, 0.1, 0.5]), st.sampled_from([1e-4, 1e-2]))
def test_exact_kcca_is_cca_on_scikit_learns_kernel_components(gamma, reg):
    maps = [KernelPCA(79, kernel="rbf", gamma=gamma).fit(view) for view in TRAIN]
    train, new = ([each.transform(view) for each, view in zip(maps, views, strict=True)] for views in (TRAIN, NEW))
    linear = CCA(3, reg * 79, standardize=False).fit(train)  # its ridge is a share of the mean, not the total
    model = KCCA(3, reg, gamma).fit(TRAIN)
    np.testing.assert_allclose(model.canonical_correlations_, linear.canonical_correlations_, atol=1e-7)
    assert_same(without_signs(model.transform(NEW)), without_signs(linear.transform(new)), 1e-5)


def test_a_very_wide_kernel_is_linear_cca():
    views = paired(widths=(5, 5))
    expected = CCA(3, 5 * 0.01, standardize=False).fit(views).canonical_correlations_
    np.testing.assert_allclose(KCCA(3, 0.01, gamma=1e-7).fit(views).canonical_correlations_, expected, atol=1e-5)


def test_nystrom_with_every_row_as_a_landmark_is_exact():
    exact, nystrom = KCCA(3, 1e-3).fit(TRAIN), NKCCA(3, 1e-3, n_landmarks=500, random_state=0).fit(TRAIN)
    assert_same(without_signs(nystrom.transform(NEW)), without_signs(exact.transform(NEW)), 1e-5)


@pytest.mark.parametrize("n_features", [100, 1600])
def test_fourier_features_approach_the_kernel(n_features):
    features = FKCCA(2, gamma=0.05, n_features=n_features, random_state=0).fit(TRAIN)._features(NEW[0], 0)
    error = features @ features.T - rbf_kernel(NEW[0], gamma=0.05)
    assert np.sqrt(np.mean(error**2)) < 1.5 / np.sqrt(n_features)


def test_the_automatic_gamma_follows_the_median_distance():
    median = np.median(pdist((TRAIN[0] - TRAIN[0].mean(0)) / TRAIN[0].std(0, ddof=1)))
    assert KCCA(2, width=0.5).fit(TRAIN).gammas_[0] == pytest.approx(1 / (2 * (0.5 * median) ** 2), rel=1e-4)


@pytest.mark.parametrize(
    "model", [KCCA(1), NKCCA(1, random_state=0), FKCCA(1, n_features=300, random_state=0)], ids=repr
)
def test_a_relation_that_is_not_linear_is_found(model):
    x = np.random.default_rng(0).normal(size=(600, 2))
    views = [x, np.linalg.norm(x, axis=1, keepdims=True)]
    train, held_out = [view[:300] for view in views], [view[300:] for view in views]
    assert abs(CCA(1).fit(train).score(held_out)) < 0.3
    assert model.fit(train).score(held_out) > 0.95


def test_exact_kcca_refuses_what_cannot_fit_and_names_the_alternatives():
    view = sparse.eye_array(50_000, 3, format="csr")
    with pytest.raises(
        CorrNetLabError, match=r"at most 10,000 rows; got 50,000.*rows squared.*model=nkcca.*model=fkcca"
    ):
        KCCA().fit([view, view])


def test_a_kernel_that_sees_no_differences_is_an_error():
    with pytest.raises(CorrNetLabError, match="no direction"):
        KCCA(gamma=1e-30).fit(TRAIN)


@pytest.mark.parametrize("model", [KCCA, NKCCA])
def test_the_chi_squared_kernel_is_scaled_by_the_mean_training_distance(model, tmp_path):
    views = list(np.random.default_rng(0).dirichlet(np.ones(5), (2, 60)))
    views[0][::2, 0] = 0
    fitted = model(2, 0.01, kernel="chi2").fit(views)
    kernels = []
    for view in views:
        distances = -additive_chi2_kernel(view)
        kernels.append(
            KernelCenterer().fit_transform(chi2_kernel(view, gamma=1 / distances[np.triu_indices(60, 1)].mean()))
        )
    smoothers = [kernel @ np.linalg.inv(kernel + 0.01 * np.trace(kernel) * np.eye(60)) for kernel in kernels]
    squares = np.sort(np.linalg.eigvals(smoothers[0] @ smoothers[1]).real)[::-1]
    assert fitted.canonical_correlations_ == pytest.approx(np.sqrt(squares[:2]), abs=1e-4)
    fitted.save(tmp_path / "model")
    codes = load(tmp_path / "model").transform(views)[0]
    assert fitted.to_torch(0)(torch.tensor(views[0])).detach().numpy() == pytest.approx(codes, abs=1e-4)
    with pytest.raises(CorrNetLabError, match="negative values"):
        fitted.transform([-views[0], None])
