"""NOI, SDL and DPCCA, which estimate covariances from small batches."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from samples import assert_same, paired, small

from corrnet_lab import CCA, DPCCA, NOI, PCCA, SDL
from corrnet_lab.models.deep_cca.noi import RunningCovariance
from corrnet_lab.models.deep_cca.sdl import Decorrelation

VIEWS = paired(400, (7, 6, 2), n_shared=5, noise=1)
LINEAR = {"hidden": [], "batch_size": "full", "memory": 0, "reg": 1e-9, "weight_decay": 0, "random_state": 0}
CONVERGED = LINEAR | {"epochs": 600, "optimizer": "sgd", "learning_rate": 0.1}


def batch_for(model, views):
    network = model._trained_network().train()
    return network, [model._network_input(view, index, network) for index, view in enumerate(views)]


def test_linear_noi_converges_to_the_canonical_variates_times_their_correlations():
    model, expected = NOI(3, **CONVERGED).fit(VIEWS[:2]), CCA(3, reg=0).fit(VIEWS[:2]).canonical_correlations_
    variances = np.linalg.eigvalsh(np.cov(model.transform(VIEWS[:2])[0], rowvar=False))[::-1]
    np.testing.assert_allclose(variances, expected**2, atol=2e-3)
    assert model.loss_curve_[-1] / 2 * 400 / 399 == pytest.approx(3 - np.sum(expected**2), abs=2e-3)


def test_linear_dpcca_converges_to_the_correlations_of_pcca():
    views = paired(400, (7, 6, 4), n_shared=5, noise=1)
    model = DPCCA(3, variant="A", **CONVERGED).fit(views)
    expected = PCCA(3, reg=0).fit(views).canonical_correlations_
    assert np.abs(expected - CCA(3).fit(views[:2]).canonical_correlations_).max() > 0.05
    np.testing.assert_allclose(model.canonical_correlations_, expected, atol=2e-3)


def test_a_full_batchs_residuals_are_orthogonal_to_the_condition():
    network, batch = batch_for(DPCCA(3, variant="A", epochs=2, **LINEAR).fit(VIEWS), VIEWS)
    for residual, covariance in network.residuals([network.encode(batch[view], view) for view in (0, 1)], batch):
        assert (batch[2].T @ residual / 400).abs().max() < 1e-5
        assert_same([covariance], [torch.cov(residual.T)], 1e-5)


@pytest.mark.parametrize("variant", ["A", "B"])
def test_given_a_constant_dpcca_takes_the_steps_of_noi(variant):
    partial = small(DPCCA, variant=variant).fit([*VIEWS[:2], np.full((400, 2), 3.0)])
    assert_same(partial.transform(VIEWS[:2]), small(NOI).fit_transform(VIEWS[:2]), 1e-4)


def test_variant_b_with_the_identity_for_its_third_network_has_the_loss_of_a():
    (fixed, batch), (learnt, _) = (
        batch_for(DPCCA(2, variant=variant, epochs=1, **LINEAR).fit(VIEWS), VIEWS) for variant in "AB"
    )
    learnt.towers[0], learnt.towers[1] = fixed.towers
    learnt.towers[2].matrices[0].copy_(torch.eye(2))
    assert learnt.loss(batch).item() == pytest.approx(fixed.loss(batch).item(), rel=1e-5)


def test_variant_b_trains_its_third_network_and_no_code_depends_on_a_test_image():
    short, long = (small(DPCCA, epochs=epochs, weight_decay=0).fit(VIEWS) for epochs in (1, 4))
    assert not np.allclose(*(model.tensors_["towers.2.matrices.0"] for model in (short, long)))
    assert_same(long.transform([*VIEWS[:2], VIEWS[2][::-1]])[:2], long.transform(VIEWS[:2]))


def test_the_explained_share_tells_a_related_condition_from_a_shuffled_one():
    related, shuffled = (small(DPCCA, variant="A").fit([*VIEWS[:2], z]) for z in (VIEWS[2], VIEWS[2][::-1]))
    assert min(related.explained_by_condition_) > 0.1
    assert max(shuffled.explained_by_condition_) < 0.03


def test_the_memory_weights_the_old_covariance():
    first, second = (torch.tensor(view).float() for view in paired(30, (3, 3)))
    running = RunningCovariance((3, 3), memory=0.75)
    assert_same([running(first, first)], [first.T @ first / 29], 1e-5)
    assert_same([running(second, second)], [(0.75 * first.T @ first + 0.25 * second.T @ second) / 29], 1e-5)


@given(st.integers(0, 1000), st.sampled_from([0.0, 0.9]))
def test_the_decorrelation_loss_of_a_repeated_batch_is_its_off_diagonal_sum(seed, memory):
    view = paired(30, (4, 4), seed=seed)[0]
    covariance, penalty = np.cov(view, rowvar=False), Decorrelation(4, memory)
    for _ in range(3):
        found = penalty(torch.tensor(view - view.mean(axis=0)).float()).item()
        assert found == pytest.approx(np.abs(covariance).sum() - np.trace(covariance), rel=1e-4)


def test_with_no_memory_the_decorrelation_loss_forgets_and_is_0_for_uncorrelated_columns():
    view, penalty = torch.tensor(paired()[0]).float(), Decorrelation(7, 0.0)
    assert penalty(view) > 1
    assert penalty(10 * torch.linalg.qr(view)[0]) < 1e-5


def test_the_decorrelation_loss_keeps_units_from_copying_each_other():
    fits = (small(SDL, epochs=60, learning_rate=0.01, decorrelation_weight=weight).fit(VIEWS[:2]) for weight in (0, 1))
    free, kept = (np.abs(np.triu(np.corrcoef(fit.transform(VIEWS[:2])[0].T), 1)).max() for fit in fits)
    assert kept < 0.2 < 0.8 < free
