"""Data that is known to break CCA libraries, on every model that learns."""

import numpy as np
import pytest
from samples import AWKWARD, MODELS, assert_same, paired, small

from corrnet_lab import RawFeatures
from corrnet_lab.numerics.columns import unit_correlations

pytestmark = [
    pytest.mark.usefixtures("third_view"),
    pytest.mark.parametrize("model_class", [model for model in MODELS if model is not RawFeatures]),
    pytest.mark.filterwarnings("ignore:The data has only"),
]

X, Y = paired(400)


@pytest.mark.parametrize("kind", AWKWARD)
def test_the_shared_signal_is_found_in_held_out_rows(model_class, kind):
    train, held_out = ([view[start::2] for view in AWKWARD[kind]] for start in (0, 1))
    codes = small(model_class, epochs=80).fit(train).transform(held_out)
    assert all(np.isfinite(code).all() and code.shape[1] == 3 for code in codes)
    assert unit_correlations(*codes).max() > 0.8


@pytest.mark.parametrize("n_rows", [2, 5, 41])
def test_more_components_than_the_rank_the_rows_or_the_last_batch(model_class, n_rows):
    model = small(model_class, n_components=12).fit([X[:n_rows], Y[:n_rows]])
    assert all(np.isfinite(code).all() and code.shape == (400, 12) for code in model.transform([X, Y]))
    assert np.isfinite(model.score([X[-3:], Y[-3:]]))


def test_units_do_not_matter(model_class):
    converted = [X * 1e-8, Y * 1e6 + 1e9]
    assert_same(small(model_class).fit_transform(converted), small(model_class).fit_transform([X, Y]), 1e-3)


def test_a_column_that_was_constant_in_training_stays_without_effect(model_class):
    model = small(model_class).fit([np.c_[X, np.full(400, 0.1)], Y])
    changed, unchanged = (model.transform([np.c_[X, np.full(400, value)], Y]) for value in (1e6, 0.1))
    assert_same(changed, unchanged)


def test_noise_has_no_held_out_correlation(model_class):
    x, y = np.random.default_rng(0).normal(size=(2, 2040, 60))
    model = small(model_class, epochs=80).fit([x[:40], y[:40]])
    assert abs(model.score([x[40:], y[40:]])) < 0.2  # three components, each with a standard error of 0.022
