import numpy as np
import pytest
import scipy.linalg
import torch
from hypothesis import given
from hypothesis import strategies as st
from samples import assert_same, paired, small

from corrnet_lab import CCA, DCCA, CorrNetLabError, DivergenceError
from corrnet_lab.training.trace_norm import total_correlation


@given(st.integers(0, 1000), st.sampled_from([1e-6, 0.1]), st.sampled_from([(3, 3), (4, 2)]))
def test_the_objective_is_the_trace_norm_and_its_gradient_matches_finite_differences(seed, ridge, widths):
    views, split = paired(12, widths, seed=seed), widths[0]
    covariance = np.cov(np.hstack(views), rowvar=False) + ridge * np.eye(sum(widths))
    roots = [np.linalg.inv(scipy.linalg.sqrtm(covariance[part, part])) for part in (slice(split), slice(split, None))]
    inputs = (*(torch.tensor(view, requires_grad=True) for view in views), torch.tensor(ridge, dtype=torch.float64))
    expected = np.linalg.norm(roots[0] @ covariance[:split, split:] @ roots[1], "nuc")
    assert total_correlation(*inputs).item() == pytest.approx(expected)
    assert torch.autograd.gradcheck(total_correlation, inputs)


def test_dead_units_and_tied_eigenvalues_have_finite_gradients():
    white = torch.linalg.qr(torch.tensor(paired()[0]))[0]
    outputs = torch.cat([white, torch.zeros(120, 2)], dim=1).float().requires_grad_()
    total_correlation(outputs, outputs.detach(), torch.tensor(1e-4)).backward()
    assert outputs.grad.isfinite().all()


@pytest.mark.parametrize(
    "training",
    [{"batch_size": "full", "epochs": 5}, {"batch_size": 200, "epochs": 200, "learning_rate": 0.01}],
    ids=str,
)
def test_linear_networks_reach_linear_cca(training):
    views = paired(400, noise=1)
    model = DCCA(3, hidden=[], weight_decay=0, random_state=0, **training).fit(views)
    assert model.recipe_["optimizer"] == ("lbfgs" if training["batch_size"] == "full" else "adam")
    np.testing.assert_allclose(model.canonical_correlations_, CCA(3).fit(views).canonical_correlations_, atol=5e-3)


def test_the_final_cca_leaves_codes_white_aligned_and_in_order():
    model = small(DCCA, reg=1e-9)
    covariance = np.cov(np.hstack(model.fit_transform(paired())), rowvar=False)
    between = np.diag(np.sort(model.canonical_correlations_)[::-1])
    assert_same([covariance], [np.block([[np.eye(3), between], [between, np.eye(3)]])], 1e-4)


def test_a_relation_that_is_not_linear_is_found():
    x = np.random.default_rng(0).normal(size=(2000, 3))
    model = DCCA(2, [32], 40, 100, learning_rate=0.01, random_state=0).fit([x[:1000], np.abs(x[:1000])])
    assert model.score([x[1000:], np.abs(x[1000:])]) > 1.9


def test_weight_decay_shrinks_the_weights():
    fits = [small(DCCA, weight_decay=decay, epochs=30).fit(paired()) for decay in (0, 1)]
    free, decayed = (np.linalg.norm(model.tensors_["towers.0.matrices.0"]) for model in fits)
    assert decayed < 0.8 * free


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"batch_size": 4}, CorrNetLabError, "perfectly correlated. Use batch_size=30"),
        ({"optimizer": "lbfgs"}, CorrNetLabError, "needs batch_size='full'"),
        ({"optimizer": "sgd", "learning_rate": 1e30}, DivergenceError, "Lower learning_rate"),
    ],
)
def test_settings_that_cannot_work_are_refused(settings, error, message):
    with pytest.raises(error, match=message):
        small(DCCA, **settings).fit(paired())
