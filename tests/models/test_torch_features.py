"""Early stopping, histories, callbacks, the user's networks, `to_torch` and the linear decoders."""

import random
import shutil

import numpy as np
import pytest
import torch
from samples import ALL_MODELS, assert_same, paired, small, with_third_view
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from torch import nn

from corrnet_lab import (
    CCA,
    DCCA,
    GCCA,
    NKCCA,
    NOI,
    PCCA,
    PPCCA,
    BiCVM,
    CorrNet,
    CorrNetLabError,
    CorrNetPlus,
    DeepCorrNet,
    RawFeatures,
    TensorBoard,
    TwoTowerModel,
    load,
)
from corrnet_lab.conformance.samples import views_for
from corrnet_lab.models.views import rows_of
from corrnet_lab.numerics.columns import regression
from corrnet_lab.training import checkpoint

X, Y = paired(300, (30, 30), noise=3)
TRAIN, HELD = [X[:80], Y[:80]], [X[80:], Y[80:]]


def with_dropout(n_features, n_components):
    return nn.Sequential(nn.LazyLinear(16), nn.BatchNorm1d(16), nn.Dropout(0.3), nn.Linear(16, n_components))


class Distance(TwoTowerModel):
    def loss(self, first, second):
        return (first - second).square().mean()


@pytest.mark.parametrize("model_class", [DCCA, NOI, CorrNet, Distance])
def test_early_stopping_keeps_the_fit_of_the_best_epoch(model_class):
    model = small(model_class, epochs=300, learning_rate=0.03).fit(TRAIN, validation=HELD, patience=5)
    history = model.history_
    assert list(history) == ["epoch", "loss", "val_loss"]
    assert history.epoch[history.val_loss.idxmin()] == model.best_epoch_ == len(history) - 5 < 295
    assert_same(model.transform(HELD), clone(model).set_params(epochs=model.best_epoch_).fit(TRAIN).transform(HELD))


def test_the_validation_loss_is_that_of_the_codes():
    model = small(Distance, weight_decay=0, batch_size=220).fit(TRAIN, validation=HELD)
    first, second = model.transform(HELD)
    assert model.history_.val_loss.min() == pytest.approx(np.square(first - second).mean(), rel=1e-4)


@pytest.mark.parametrize("model_class", [each for each in ALL_MODELS if each.trains_in_epochs])
def test_every_neural_model_takes_validation_rows(model_class):
    model = small(model_class, epochs=2, word_size=4)
    views = with_third_view(model, views_for(model))
    model.fit(views, validation=[rows_of(view, np.arange(50)) for view in views])
    assert len(model.history_) == (4 if model_class is DeepCorrNet else 2)
    assert np.isfinite(model.history_.val_loss).all()
    assert model_class is not BiCVM or model.recipe_["n_pairs"] == 120


@pytest.mark.parametrize(
    ("validation", "message"),
    [
        ([X, None], "every view"),
        ([X, Y[:5]], "same number of rows"),
        ([X[:, :3], Y], r"validation\[0\] has 3"),
        ([X[:4], Y[:4]], "4 validation rows"),
    ],
)
def test_bad_validation_rows_are_named(validation, message):
    with pytest.raises(CorrNetLabError, match=message):
        small(DCCA).fit(TRAIN, validation=validation)


def test_a_model_without_epochs_has_an_empty_history():
    assert CCA().fit(TRAIN, validation=HELD).history_.empty


def test_a_callback_sees_each_epoch_and_may_stop_the_fit(tmp_path):
    seen = []
    callbacks = [seen.append, lambda epoch: epoch.number == 3, TensorBoard(tmp_path)]
    model = small(DCCA, epochs=9).fit(TRAIN, validation=HELD, callbacks=callbacks)
    assert [list(epoch[:3]) for epoch in seen] == model.history_.to_numpy().tolist()
    logged = EventAccumulator(str(tmp_path)).Reload().Scalars("val_loss")
    assert [(event.step, pytest.approx(event.value)) for event in logged] == [
        (each.number, each.val_loss) for each in seen
    ]
    assert len(seen) == 3


def test_a_fit_with_dropout_and_early_stopping_resumes_to_the_same_bits(tmp_path, monkeypatch):
    def crash(epoch):
        if epoch.number == whole.best_epoch_ + 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(checkpoint, "MIN_SECONDS_BETWEEN_SAVES", 0)
    model = small(DCCA, encoder=with_dropout, epochs=200, learning_rate=0.03)
    whole = clone(model).fit(TRAIN, validation=HELD)
    with pytest.raises(KeyboardInterrupt):
        model.fit(TRAIN, validation=HELD, checkpoint=tmp_path / "state", callbacks=[crash])
    model.fit(TRAIN, validation=HELD, checkpoint=tmp_path / "state", callbacks=[(seen := []).append])
    assert seen[0].number == whole.best_epoch_ + 2
    assert model.history_.equals(whole.history_)
    assert_same(model.transform(HELD), whole.transform(HELD))


@pytest.mark.parametrize("model_class", [DCCA, CorrNetPlus, Distance])
def test_a_users_network_follows_the_seed_and_is_saved_without_its_code(model_class, tmp_path):
    model, state = small(model_class, encoder=with_dropout), torch.get_rng_state()
    codes = model.fit_transform(TRAIN)
    assert torch.equal(torch.get_rng_state(), state)
    assert_same(clone(model).fit_transform(TRAIN), codes)
    assert not np.allclose(clone(model).set_params(random_state=1).fit_transform(TRAIN)[0], codes[0])
    assert_same([model.to_torch(0)(torch.tensor(TRAIN[0])).detach()], codes[:1], 1e-5)
    model.save(tmp_path / "model")
    assert_same(load(tmp_path / "model", encoder=with_dropout).transform(TRAIN), codes)
    with pytest.raises(CorrNetLabError, match=r"'with_dropout' is in no plug-in.*encoder=FUNCTION"):
        load(tmp_path / "model").transform(TRAIN)


def test_a_frozen_network_that_is_handed_out_twice_stays_as_it_is():
    backbone = nn.Linear(30, 8).requires_grad_(False)
    model = small(DCCA, encoder=lambda width, size: nn.Sequential(backbone, nn.Linear(8, size))).fit(TRAIN)
    assert_same([model.tensors_[f"towers.{view}.0.0.weight"] for view in (0, 1)], [backbone.weight] * 2)


@pytest.mark.parametrize(
    ("encoder", "message"),
    [
        (nn.Linear(30, 3), "is not valid"),
        (lambda *_: 3, "must return an nn.Module"),
        (lambda *_: nn.Identity(), r"must give \(2, 3\)"),
        ([nn.Linear], "lists 1"),
    ],
)
def test_a_bad_encoder_is_named(encoder, message):
    with pytest.raises(CorrNetLabError, match=message):
        small(DCCA, encoder=encoder).fit(TRAIN)


class Branches(Distance):
    def loss(self, first, second):
        loss = super().loss(first, second)
        return loss if loss.item() > 1 else 2 * loss


class Draws(Distance):
    def loss(self, first, second):
        return super().loss(first, second) * random.random()


class Counts(Distance):
    def loss(self, first, second):
        self.calls = getattr(self, "calls", 0) + 1
        return super().loss(first, second) * (1 if self.calls < 5 else 3)


@pytest.mark.parametrize("model_class", [Branches, Draws, Counts])
def test_a_loss_that_a_graph_would_get_wrong_runs_uncompiled(model_class):
    asked, plain = (small(model_class, compile=wanted).fit(TRAIN) for wanted in (True, False))
    assert not asked.recipe_["compiled"]
    assert_same(asked.transform(HELD), plain.transform(HELD))


@pytest.mark.parametrize(
    ("loss", "message"), [(lambda a, b: a - b, "one number"), (lambda a, b: a.detach().sum(), "no gradient")]
)
def test_a_bad_loss_is_named(loss, message):
    with pytest.raises(CorrNetLabError, match=message):
        small(type("Bad", (TwoTowerModel,), {"loss": staticmethod(loss)})).fit(TRAIN)


@pytest.mark.parametrize(
    "model",
    [CCA(3, weighting=2), small(NKCCA), small(DCCA, weighting=1), small(CorrNet)],
    ids=lambda each: type(each).__name__,
)
def test_to_torch_follows_a_rotation_and_has_the_gradient_of_transform(model):
    generator = np.random.default_rng(0)
    model = model.fit(TRAIN).rotated(generator.normal(size=(2, 3)), generator.normal(size=(2, 3, 2)))
    module, row, step = model.to_torch(1), torch.tensor(Y[:1], requires_grad=True), 1e-2 * np.eye(30)
    assert_same([module(row).detach()], [model.transform_view(Y[:1], 1)], 1e-5)
    differences = (model.transform_view(Y[:1] + step, 1) - model.transform_view(Y[:1] - step, 1)).sum(1) / 2e-2
    assert_same(torch.autograd.grad(module(row).sum(), row)[0], [differences], 2e-3)


@pytest.mark.parametrize("model_class", [CCA, GCCA, PCCA, PPCCA])
@pytest.mark.parametrize("n_rows", [25, 300])
def test_the_linear_models_decoders_are_the_regressions_on_their_codes(model_class, n_rows):
    views = [X[:n_rows] * np.arange(30) + 7, Y[:n_rows, :9], Y[:n_rows, 9:11]][: model_class.n_fit_views]
    model = model_class(3, reg=0.1).fit(views)
    codes = model.transform_view(views[0], 0)
    expected = [np.c_[np.ones(n_rows), codes] @ regression(codes, view) for view in views]
    assert_same(model.set_params(weighting=3).reconstruct([views[0], None]), expected, 1e-6)


@pytest.mark.parametrize(
    "model", [CCA(3), small(NKCCA), small(DCCA), RawFeatures()], ids=lambda each: type(each).__name__
)
def test_reconstruct_is_close_to_scikit_learns_regression(model):
    x, y = paired(2000, noise=1)
    codes = model.fit([x, y]).transform_view(x, 0)
    assert_same(model.reconstruct([x, None])[1:], [LinearRegression().fit(codes, y).predict(codes)], 0.02)


def test_decoders_that_would_be_huge_are_left_out():
    model = RawFeatures().fit(paired(5, (3000, 3000)))
    with pytest.raises(CorrNetLabError, match="16,777,216 weights"):
        model.reconstruct([np.ones((1, 3000)), None])


def test_a_subclass_that_changes_its_codes_is_exported_and_decoded_as_it_is():
    class Doubled(CCA):
        def _encoder(self, view):
            return lambda rows: 2 * self._project(rows, view)

    model = Doubled(3).fit(TRAIN)
    assert_same([model.to_torch(0)(torch.tensor(X))], [model.transform_view(X, 0)], 1e-9)
    assert_same(model.reconstruct([X, None]), CCA(3).fit(TRAIN).reconstruct([X, None]), 1e-6)


def test_a_compiled_loss_with_dropout_follows_the_seed():
    if not shutil.which("c++"):
        pytest.skip("needs a C++ compiler")
    model = small(Distance, compile=True, precision="float32", encoder=with_dropout)
    first, second = (clone(model).fit(TRAIN) for _ in range(2))
    assert first.recipe_["compiled"]
    assert_same(first.transform(HELD), second.transform(HELD))


class RandomFeatures(nn.Linear):
    def __init__(self, n_features, n_components):
        super().__init__(64, n_components)
        self.directions, self.order = torch.randn(n_features, 64), random.sample(range(64), 64)

    def forward(self, rows):
        return super().forward((rows @ self.directions)[:, self.order])


def test_what_an_encoder_draws_as_it_is_made_stays_as_it_was_in_training():
    model = small(Distance, encoder=RandomFeatures, random_state=None, weight_decay=0, batch_size=220)
    first, second = model.fit(TRAIN, validation=HELD).transform(HELD)
    assert model.history_.val_loss.min() == pytest.approx(np.square(first - second).mean(), rel=1e-4)


@pytest.mark.parametrize("compile", [False, True])
def test_a_parameter_of_the_loss_is_learnt_and_its_class_keeps_the_start(compile):
    class Learns(Distance):
        scale = nn.Parameter(torch.tensor(1.0))

        def loss(self, first, second):
            return super().loss(first, second) + (self.scale - self.goal) ** 2

    model = small(Learns, epochs=100, learning_rate=0.05, compile=compile)
    model.goal = 3
    model.fit(TRAIN, validation=TRAIN, patience=100)
    assert (model.tensors_["loss_weights.scale"], Learns.scale.item()) == (pytest.approx(3, abs=0.1), 1)
