import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from reference import corrnet_loss, corrnet_terms, float64_weights
from samples import assert_same, binary, in_unit_interval, paired, small
from scipy import sparse
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score

from corrnet_lab import CorrNet, CorrNetLabError, DivergenceError
from corrnet_lab.models.autoencoders.network import TERMS

KINDS = {
    "real": paired(),
    "unit": in_unit_interval(paired()),
    "binary": binary(paired()),
    "mixed": [binary(paired())[0], paired()[1]],
}


def network_and_batch(kind, **settings):
    model = small(CorrNet, epochs=1, **settings).fit(KINDS[kind])
    network = model._trained_network().requires_grad_().double()
    return model.recipe_, network, [torch.tensor(view[:30]) for view in KINDS[kind]]


@given(
    st.sampled_from(list(KINDS)),
    st.lists(st.sampled_from(TERMS), min_size=1, unique=True),
    st.booleans(),
    st.sampled_from(["sigmoid", "tanh", "identity"]),
)
def test_loss_and_gradient_are_those_of_the_papers_equations(kind, terms, tied, activation):
    recipe, network, batch = network_and_batch(kind, terms=terms, tied=tied, activation=activation)
    weights = float64_weights(network)
    expected, loss = corrnet_loss(weights, recipe, *batch), network.loss(batch)
    gradients = torch.autograd.grad(loss, list(network.parameters()), materialize_grads=True)
    expected_gradients = torch.autograd.grad(expected, list(weights.values()), materialize_grads=True)
    torch.testing.assert_close([loss, *gradients], [expected, *expected_gradients], rtol=1e-4, atol=1e-5)


def test_a_lone_view_is_autoencoded():
    recipe, network, (x, y) = network_and_batch("unit")
    terms = corrnet_terms(float64_weights(network), recipe, x, y)
    torch.testing.assert_close([network.loss([x, None]), network.loss([None, y])], [terms["L7"], terms["L8"]])


def test_dead_units_have_finite_gradients():
    _, network, batch = network_and_batch("unit")
    network.float().hidden_bias.data[:2] = torch.tensor([1e3, -1e3])
    network.loss([rows.float() for rows in batch]).backward()
    assert all(weight.grad.isfinite().all() for weight in network.parameters())


@pytest.mark.parametrize(
    ("kind", "standardize", "cross_entropy", "tied", "optimizer"),
    [
        ("unit", [False, False], [False, False], True, "rmsprop"),
        ("binary", [False, False], [True, True], True, "rmsprop"),
        ("real", [True, True], [False, False], False, "adam"),
        ("mixed", [False, True], [True, False], False, "adam"),
    ],
)
def test_defaults_follow_the_data(kind, standardize, cross_entropy, tied, optimizer):
    recipe = small(CorrNet).fit(KINDS[kind]).recipe_
    chosen = [recipe[name] for name in ("standardize", "cross_entropy", "tied", "optimizer")]
    assert chosen == [standardize, cross_entropy, tied, optimizer]


def test_unpaired_rows_count_in_the_choice_of_recipe():
    model = small(CorrNet).fit(KINDS["binary"], unpaired=[3 * KINDS["binary"][0], None])
    assert model.recipe_["standardize"] == [True, False]


@pytest.mark.parametrize(
    ("settings", "kind", "message"),
    [
        ({"loss": "cross_entropy"}, "real", r"needs values in \[0, 1\]"),
        ({"standardize": False}, "mixed", r"views\[1\] has others"),
        ({"loss": "cross_entropy", "standardize": True}, "unit", "cannot go with"),
        ({"terms": []}, "unit", "terms="),
        ({"terms": ["L1", "L1"]}, "unit", "distinct"),
    ],
)
def test_settings_that_cannot_work_are_refused(settings, kind, message):
    with pytest.raises(CorrNetLabError, match=message):
        small(CorrNet, **settings).fit(KINDS[kind])


@pytest.mark.parametrize(
    ("prepare", "margin"),
    # On so few columns, the correlation term of the authors' recipe outweighs the squared error.
    [(lambda views: [1e3 + 50 * view for view in views], 0.1), (in_unit_interval, 0.15), (binary, 0.1)],
    ids=["real", "unit", "binary"],
)
def test_defaults_rebuild_the_missing_view_in_its_units_about_as_well_as_regression(prepare, margin):
    x, y = prepare(paired(1000))
    model = CorrNet(random_state=0, device="cpu").fit([x[:700], y[:700]])
    x_hat, y_hat = model.reconstruct([x[700:], None])
    assert r2_score(y[700:], y_hat) > LinearRegression().fit(x[:700], y[:700]).score(x[700:], y[700:]) - margin
    assert r2_score(x[700:], x_hat) > 0.7


def test_reconstruction_follows_the_papers_equations():
    model = small(CorrNet).fit(KINDS["unit"])
    (x, y), weights = KINDS["unit"], model.tensors_
    code = 1 / (1 + np.exp(-(x @ weights["encoders.0"].T + y @ weights["encoders.1"].T + weights["hidden_bias"])))
    outputs = [code @ weights[f"encoders.{view}"] + weights[f"output_biases.{view}"] for view in (0, 1)]
    assert_same(model.reconstruct([x, y]), [1 / (1 + np.exp(-output)) for output in outputs], 1e-5)


def test_the_correlation_term_raises_the_correlation():
    views = in_unit_interval(paired(600, noise=1.5))
    scores = [small(CorrNet, epochs=20, corr_weight=weight).fit(views).score(views) for weight in (0, 2)]
    assert scores[1] > scores[0] + 0.2


def test_unpaired_rows_improve_self_reconstruction():
    x, y = in_unit_interval(paired(1500, (30, 5), n_shared=12))
    errors = []
    for unpaired in (None, [x[20:1000], None]):
        model = small(CorrNet, n_components=15, epochs=40).fit([x[:20], y[:20]], unpaired=unpaired)
        errors.append(np.mean((model.reconstruct([x[1000:], None])[0] - x[1000:]) ** 2))
    assert errors[1] < 0.5 * errors[0]


def test_sparse_views_are_made_dense_only_a_block_at_a_time(monkeypatch):
    sizes, toarray = [], sparse.csr_array.toarray
    monkeypatch.setattr(sparse.csr_array, "toarray", lambda self: sizes.append(self.shape[0]) or toarray(self))
    views = [sparse.eye_array(3000, format="csr"), 2 * sparse.eye_array(3000, format="csr")]
    small(CorrNet, epochs=1).fit_transform(views)
    assert 0 < max(sizes) < 400


def test_seeds_differ_and_none_is_a_new_seed():
    codes = [small(CorrNet, random_state=seed).fit_transform(paired())[0] for seed in (0, 1, None, None)]
    assert len({code.tobytes() for code in codes}) == 4


@pytest.mark.parametrize("kind", ["real", "unit"])
@pytest.mark.parametrize("optimizer", ["sgd", "rmsprop", "adam"])
def test_a_diverged_fit_is_an_error_and_keeps_the_earlier_fit(kind, optimizer):
    model = small(CorrNet).fit(KINDS[kind])
    codes = model.transform(KINDS[kind])
    with pytest.raises(DivergenceError, match=r"Lower learning_rate=1e\+06"):
        model.set_params(optimizer=optimizer, learning_rate=1e6).fit(KINDS[kind])
    assert_same(model.transform(KINDS[kind]), codes)


def test_a_fit_whose_units_all_saturate_is_an_error():
    views = [0.4 + 0.6 * view for view in in_unit_interval(paired(widths=(50, 50)))]
    with pytest.raises(DivergenceError, match="same code"):
        small(CorrNet, terms=["L1"], n_components=1, learning_rate=100, epochs=1).fit(views)
