"""Walks, shifts and convolutions, in models other than the one that they were made for."""

import numpy as np
import pytest
import torch
from samples import MODELS, assert_same, small
from scipy import ndimage, sparse
from sklearn.linear_model import LinearRegression

from corrnet_lab import (
    CCA,
    CLLSI,
    DCCA,
    Concatenation,
    CorrNet,
    CorrNetLabError,
    CorrNetPlus,
    InfoNCE,
    MultiViewModel,
    load,
)
from corrnet_lab.data.digits import Digits
from corrnet_lab.models.steps.shifts import MOVES

IMAGES = [view[:200] for view in Digits().load().train.views]


class Keeping(MultiViewModel):
    def _fit(self, data):
        self.views_ = data.views

    def _encoder(self, view):
        return lambda rows: rows[:, :2]


@pytest.mark.parametrize("model", [each for each in MODELS if each.takes_steps and each.n_fit_views != 3])
def test_every_model_takes_each_step(model):
    def codes(**steps):
        return small(model, linear_start=False, **steps).fit(IMAGES).transform(IMAGES)[0]

    plain = codes()
    assert np.array_equal(codes(image_height=8, shift=False), plain)
    assert not np.allclose(codes(walk=1), plain)
    assert not np.allclose(codes(image_height=8), plain)


def test_a_solved_model_gets_partners_of_the_same_cluster():
    random = np.random.default_rng(0)
    clusters = random.integers(4, size=200)
    views = [np.eye(4)[clusters] + random.uniform(0, 0.05, (200, 4)) for _ in range(2)]
    first, second = Keeping(walk=2).fit(views).views_
    assert np.array_equal(first, views[0])
    assert np.array_equal(second.argmax(axis=1), clusters)
    assert np.mean((second == views[1]).all(axis=1)) < 0.2


def test_a_solved_model_gets_both_strips_of_one_moved_image():
    def whole(views):
        return np.concatenate([view.reshape(-1, 8, 4) for view in views], axis=2)

    moved = whole(Keeping(image_height=8).fit(list(map(sparse.csr_array, IMAGES))).views_)
    for image, found in zip(whole(IMAGES), moved, strict=True):
        assert any(np.array_equal(found, ndimage.shift(image, move, order=0, mode="nearest")) for move in MOVES)
    assert 0.35 < np.mean((moved == whole(IMAGES)).all(axis=(1, 2))) < 0.65


def test_a_ridge_path_takes_the_same_steps_as_a_fit():
    (on_path,) = CCA(3, walk=1, image_height=8).ridge_path(IMAGES, [0.1])
    assert_same(on_path.transform(IMAGES), CCA(3, 0.1, walk=1, image_height=8).fit(IMAGES).transform(IMAGES))


def test_the_walk_turns_a_network_from_what_single_pairs_share_to_what_classes_do():
    random = np.random.default_rng(0)
    classes, details = random.integers(4, size=600), random.normal(size=(600, 30))
    views = [np.hstack([np.eye(4)[classes].repeat(8, 1) + 0.5 * random.normal(size=(600, 32)), details]) for _ in "ab"]

    def explained_by_class(walk):
        codes = DCCA(3, [], 60, 200, learning_rate=0.02, walk=walk, random_state=0).fit(views).transform(views)[0]
        return LinearRegression().fit(np.eye(4)[classes], codes).score(np.eye(4)[classes], codes)

    assert explained_by_class(2) > 0.7 > 0.2 > explained_by_class(0)


@pytest.mark.parametrize("model", [InfoNCE, CorrNetPlus])
def test_a_convolutional_encoder_learns_and_is_saved(model, tmp_path):
    fitted = model(4, epochs=4, batch_size=50, image_height=8, convolutional=True, random_state=0).fit(IMAGES)
    assert fitted.loss_curve_[-1] < fitted.loss_curve_[0]
    assert any(isinstance(layer, torch.nn.Conv2d) for layer in fitted.to_torch(0).modules())
    fitted.save(tmp_path / "model")
    assert_same(load(tmp_path / "model").transform(IMAGES), fitted.transform(IMAGES))


@pytest.mark.parametrize(
    ("model", "scale", "message"),
    [
        (CCA(image_height=5), 1, "does not divide"),
        (CCA(image_height=8), 16, "needs pixels from 0 to 1"),
        (DCCA(2, convolutional=True), 1, "needs an image_height"),
        (CorrNet(image_height=8, standardize=True), 1, "cannot be shifted"),
        (CLLSI(walk=1), 1, "takes neither"),
        (Concatenation(CCA(), CCA(), walk=1), 1, "Give them to its parts"),
    ],
)
def test_a_step_that_cannot_apply_is_refused(model, scale, message):
    with pytest.raises(CorrNetLabError, match=message):
        model.fit([scale * view for view in IMAGES])
