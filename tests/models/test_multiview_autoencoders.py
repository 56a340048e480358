"""SplitAE, DCCAE, CorrAE, DistAE and Bridge CorrNet."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from samples import assert_same, paired, small
from scipy.stats import zscore

from corrnet_lab import CCA, DCCA, DCCAE, BridgeCorrNet, CorrAE, CorrNet, CorrNetLabError, DistAE, SplitAE
from corrnet_lab.numerics.columns import unit_correlations
from corrnet_lab.training.losses import correlation_sum, distance_ratio
from corrnet_lab.training.trace_norm import total_correlation

VIEWS = [zscore(view) for view in paired(300, (7, 5, 4), noise=0.7)]


def loss_and_gradients(network, batch):
    names, weights = zip(*network.requires_grad_().train().named_parameters(), strict=True)
    loss = network.loss([view if view is None else torch.tensor(view).float() for view in batch])
    return loss.item(), dict(zip(names, torch.autograd.grad(loss, weights, allow_unused=True), strict=True))


def test_a_linear_split_autoencoder_reaches_reduced_rank_regression():
    x, both = VIEWS[0], np.hstack(VIEWS[:2])
    fitted = x @ np.linalg.lstsq(x, both)[0]
    least = np.sum(both**2) - np.sum(np.linalg.svdvals(fitted)[:2] ** 2)
    model = SplitAE(2, [], 600, "full", learning_rate=0.02, weight_decay=0, random_state=0).fit(VIEWS[:2])
    assert np.sum((np.hstack(model.reconstruct([x, None])) - both) ** 2) == pytest.approx(least, rel=2e-3)


def test_without_reconstruction_dccae_has_the_loss_and_the_gradients_of_dcca():
    plain = small(DCCA).fit(VIEWS[:2])._trained_network()
    decoding = small(DCCAE, reconstruction_weight=0).fit(VIEWS[:2])._trained_network()
    decoding.towers.load_state_dict(plain.towers.state_dict())
    (loss, gradients), (expected, wanted) = (loss_and_gradients(each, VIEWS[:2]) for each in (decoding, plain))
    assert loss == pytest.approx(expected)
    assert_same([gradients[name] for name in wanted], wanted.values(), 1e-6)


@pytest.mark.parametrize("model_class", [DCCAE, CorrAE, DistAE])
def test_the_reconstruction_term_is_each_views_error_from_its_own_code(model_class):
    network = small(model_class, reconstruction_weight=0.5).fit(VIEWS[:2])._trained_network().train()
    batch = [torch.tensor(view).float() for view in VIEWS[:2]]
    errors = [network.decoders[view](network.encode(rows, view)) - rows for view, rows in enumerate(batch)]
    whole = network.loss(batch).item()
    network.reconstruction_weight.zero_()
    expected = 0.5 * torch.hstack(errors).square().sum(1).mean().item()
    assert whole - network.loss(batch).item() == pytest.approx(expected, rel=1e-5)


@given(st.integers(0, 1000))
def test_in_canonical_coordinates_the_per_unit_sum_is_the_canonical_one(seed):
    codes = [torch.tensor(own) for own in CCA(3, reg=0).fit_transform(paired(seed=seed))]
    assert correlation_sum(*codes).item() == pytest.approx(total_correlation(*codes, torch.tensor(0.0)).item())


@given(st.integers(0, 1000), st.floats(0.1, 100))
def test_the_distance_ratio_lies_between_0_and_2_and_ignores_a_common_scale(seed, scale):
    first, second = (torch.tensor(view) for view in paired(20, (4, 4), seed=seed))
    assert 0 < (ratio := distance_ratio(first, second).item()) < 2
    assert distance_ratio(scale * first, scale * second).item() == pytest.approx(ratio, rel=1e-5)
    assert [distance_ratio(first, sign * first).item() for sign in (1, -1)] == pytest.approx([0, 2])


def test_with_one_view_beside_the_pivot_the_bridge_is_corrnet():
    assert_same(small(BridgeCorrNet).fit_transform(VIEWS[:2]), small(CorrNet).fit_transform(VIEWS[:2]))


def test_a_batch_of_one_view_and_the_pivot_gives_the_other_view_no_gradient():
    network = small(BridgeCorrNet).fit(VIEWS)._trained_network()
    gradients = loss_and_gradients(network, [VIEWS[0], None, VIEWS[2]])[1]
    untouched = {name for name, gradient in gradients.items() if gradient is None}
    assert untouched == {"encoders.1", "decoders.1", "output_biases.1"}


def test_three_views_that_share_no_item_are_aligned_through_the_pivot():
    *others, pivot = views = paired(900, (7, 5, 6, 8))
    own_items = [view[200 * index :][:200] for index, view in enumerate(others)]
    codes = small(BridgeCorrNet, epochs=60).fit([*own_items, pivot[:600]]).transform([view[600:] for view in views])
    assert min(unit_correlations(codes[0], codes[other]).min() for other in (1, 2)) > 0.8


def test_any_view_can_be_the_pivot():
    model = small(BridgeCorrNet, pivot=0, epochs=40).fit([VIEWS[0], VIEWS[1][:150], VIEWS[2][150:]])
    assert unit_correlations(*model.transform(VIEWS)[1:]).max() > 0.6
    with pytest.raises(CorrNetLabError, match="pivot=3 is not among the 3 views"):
        small(BridgeCorrNet, pivot=3).fit(VIEWS)
