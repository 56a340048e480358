"""A first layer that skips zeros, against torch's dense product."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from torch.nn import functional

from corrnet_lab import DCCA, CorrAE, CorrNet, InfoNCE, load
from corrnet_lab.training.losses import linear_squared_error
from corrnet_lab.training.thin import MIN_UNITS, skipping_zeros, store_by_column

BAGS = [sparse.random_array((60, 1000), density=0.02, format="csr", rng=seed).ceil() for seed in (0, 1)]


@given(st.integers(1, 5), st.integers(1, 9), st.sampled_from([0, 0.2, 1]), st.booleans())
def test_the_product_and_its_gradients_are_the_dense_ones(n_rows, n_columns, share, with_bias):
    random = torch.Generator().manual_seed(0)
    rows = torch.randn(n_rows, n_columns, generator=random) * (torch.rand(n_rows, n_columns, generator=random) < share)
    shapes = [(MIN_UNITS, n_columns), (MIN_UNITS,)][: 1 + with_bias]
    weights = [torch.randn(shape, generator=random, requires_grad=True) for shape in shapes]
    with skipping_zeros([None, rows], [True, True]):
        found = functional.linear(rows, *weights)
    expected, upstream = functional.linear(rows, *weights), torch.randn(n_rows, MIN_UNITS, generator=random)
    assert found.grad_fn.name() != expected.grad_fn.name()
    torch.testing.assert_close(found, expected)
    torch.testing.assert_close(*(torch.autograd.grad(each, weights, upstream) for each in (found, expected)))


@given(st.integers(1, 9), st.integers(1, 6), st.integers(1, 12))
def test_the_multiplied_out_error_and_its_gradients_are_the_plain_ones(n_rows, n_units, n_columns):
    generator = torch.Generator().manual_seed(0)
    shapes = [(n_rows, n_units), (n_columns, n_units), (n_columns,), (n_rows, n_columns)]
    *layer, target = (torch.randn(shape, generator=generator, dtype=torch.float64).requires_grad_() for shape in shapes)
    errors = (
        linear_squared_error(*layer, target),
        functional.mse_loss(functional.linear(*layer), target, reduction="sum"),
    )
    torch.testing.assert_close(*([error, *torch.autograd.grad(error, layer)] for error in errors))


@pytest.mark.parametrize(
    "model", [InfoNCE(4, hidden=[100]), CorrAE(4, hidden=[100]), CorrAE(4, hidden=[20]), CorrNet(100)], ids=repr
)
def test_a_thin_view_gives_the_fit_of_its_dense_form(model):
    bags, other = BAGS[0], np.random.default_rng(0).random((60, 5))
    model.set_params(epochs=2, optimizer="sgd", device="cpu", random_state=0)
    expected = model.fit_transform([bags.toarray(), other])
    found = model.fit_transform([bags, other])
    assert model.recipe_["thin"] == [True, False]
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_storing_by_column_turns_only_the_wide_first_layer_and_keeps_its_values():
    network = torch.nn.Sequential(torch.nn.Linear(1000, MIN_UNITS), torch.nn.Linear(MIN_UNITS, 1000))
    before = network[0].weight.clone()
    store_by_column(network, [1000])
    assert network[0].weight.T.is_contiguous()
    assert network[1].weight.is_contiguous()
    assert torch.equal(network[0].weight, before)


def test_a_model_of_thin_views_is_saved_whole(tmp_path):
    model = InfoNCE(4, hidden=[100], epochs=1, device="cpu", random_state=0).fit(BAGS)
    model.save(tmp_path / "model.safetensors")
    np.testing.assert_equal(load(tmp_path / "model.safetensors").transform(BAGS), model.transform(BAGS))


def test_lbfgs_takes_thin_views():
    model = DCCA(3, hidden=[100], optimizer="lbfgs", batch_size="full", epochs=2, device="cpu", random_state=0)
    first, second = model.fit(BAGS).loss_curve_
    assert second < first
