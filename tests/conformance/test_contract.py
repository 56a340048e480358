"""Every built-in model passes the checks of `check_model`, and a model that breaks a promise fails them."""

import numpy as np
import pytest
import torch
from samples import ALL_MODELS, small

from corrnet_lab import CCA, NOI, PCCA, Concatenation, CorrNetLabError, TwoTowerModel, check_model, setting
from corrnet_lab.conformance.checking import checks_for

MODELS = {each.__name__: each for each in ALL_MODELS if not each.translates}
MODELS["Concatenation"] = Concatenation(PCCA(3), small(NOI))
MODELS["ImagePivoting"] = MODELS["ImagePivoting"](word_size=6)
CHECKS = {f"{name}: {check}": run for name, model in MODELS.items() for check, run in checks_for(model).items()}


@pytest.mark.parametrize("name", CHECKS)
def test_a_built_in_model(name):
    CHECKS[name]()


class Distance(TwoTowerModel):
    weight: float = setting(0.1, valid=(0.0, 1.0), search=(0.01, 1.0))

    def loss(self, first, second):
        return (first - second).square().mean() + self.weight * torch.nn.functional.dropout(first).mean()


def test_a_sound_plug_in_passes():
    assert check_model(Distance) is None


class CentresEachBatch(CCA):
    def _encoder(self, view):
        return lambda rows: self._project(rows - rows.mean(axis=0), view)


class Unseeded(CCA):
    def _fit(self, data):
        super()._fit(data)
        self.weights_[0] *= np.random.default_rng().uniform(1, 2)


class DrawsWithoutASeed(CCA):
    def _fit(self, data):
        super()._fit(data)
        self.weights_[0] *= 1 + torch.rand(1).item()


class LosesItsState(CCA):
    def _fit(self, data):
        super()._fit(data)
        self.scale = 2


class SearchesOutsideItsRange(CCA):
    reg = setting(0.1, search=(-1.0, 1.0))


@pytest.mark.parametrize(
    ("model", "fault"),
    [
        (CentresEachBatch, "a row alone equals"),
        (Unseeded, "a seed repeats exactly"),
        (DrawsWithoutASeed, "Declare a random_state"),
        (LosesItsState, r"fit added \['scale'\]"),
        (SearchesOutsideItsRange, "reg=-1.0 is searched"),
        (dict, "check_model needs a model"),
    ],
)
def test_a_broken_promise_is_named(model, fault):
    with pytest.raises(CorrNetLabError, match=fault):
        check_model(model)
