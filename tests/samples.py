"""Synthetic paired data, and small instances of every public model."""

import numpy as np

import corrnet_lab
from corrnet_lab import Concatenation, ImagePivoting, SplitAE
from corrnet_lab.models.base import MultiViewModel
from corrnet_lab.models.neural import NeuralModel
from corrnet_lab.models.words.base import WordModel

PUBLIC = [getattr(corrnet_lab, name) for name in corrnet_lab.__all__]
ALL_MODELS = [item for item in PUBLIC if isinstance(item, type) and issubclass(item, MultiViewModel)]
# These take only text, and have a contract of their own in test_word_models.py.
WORD_MODELS = [model for model in ALL_MODELS if issubclass(model, WordModel) and model is not ImagePivoting]
# These differ in their views or their settings, and have theirs in test_unusual_models.py.
UNUSUAL = [Concatenation, ImagePivoting, SplitAE]
MODELS = [model for model in ALL_MODELS if model not in WORD_MODELS + UNUSUAL]
NEURAL = [model for model in MODELS if issubclass(model, NeuralModel)]
SMALL = {
    "n_components": 3,
    "epochs": 4,
    "batch_size": 40,
    "random_state": 0,
    "device": "cpu",
    "hidden": [16],
    "n_landmarks": 60,
    "n_features": 200,
}


def small(model_class, **settings):
    """`model_class` with those of the small settings, and of `settings`, that it has."""
    known = model_class().get_params()
    return model_class(**{name: value for name, value in (SMALL | settings).items() if name in known})


def paired(n_rows=120, widths=(7, 5), n_shared=3, noise=0.3, seed=0):
    """Noisy linear views of the same hidden factors."""
    random = np.random.default_rng(seed)
    shared = random.normal(size=(n_rows, n_shared))
    return [
        shared @ random.normal(size=(n_shared, width)) + noise * random.normal(size=(n_rows, width)) for width in widths
    ]


def with_third_view(model, views):
    """For a model that needs one, a column of noise, which leaves the shared signal where it is."""
    if model.n_fit_views != 3 or not isinstance(views, list) or len(views) != 2:
        return views
    return [*views, np.random.default_rng(7).normal(size=(np.shape(views[0])[0], 1))]


def in_unit_interval(views):
    return [1 / (1 + np.exp(-2 * view)) for view in views]


def binary(views):
    return [(view > 0).astype(float) for view in views]


def assert_same(first, second, tolerance=0.0):
    for a, b in zip(first, second, strict=True):
        assert np.isfinite(np.asarray(a)).all()
        np.testing.assert_allclose(a, b, rtol=tolerance, atol=tolerance)


_X, _Y = paired(400)
_ORTHONORMAL = np.linalg.qr(_X - _X.mean(axis=0))[0]
AWKWARD = {
    "constant columns": [np.c_[_X, np.zeros(400), np.full(400, 0.1)], np.c_[np.full(400, 1e9), _Y]],
    "duplicate columns": [np.c_[_X, _X], np.c_[_Y, _Y[:, :1]]],
    "low rank": paired(400, (20, 30), noise=0),
    "tied eigenvalues": [_ORTHONORMAL, _ORTHONORMAL],
    "one column": [_X[:, :1], 2 * _X[:, :1] + 1],
    "more columns than rows": paired(60, (120, 90)),
    "mixed units": [_X * np.logspace(-9, 9, 7), _Y * 1e-6 + 1e3],
    "small values within [0, 1]": [(_X - _X.min()) * 1e-7, (_Y - _Y.min()) * 1e-7],
}
