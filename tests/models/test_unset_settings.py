"""A setting that is given its default value is not unset."""

import copy
import inspect
import pickle

import pytest
from samples import ALL_MODELS, paired
from sklearn.base import clone

from corrnet_lab import CCA, DCCA, Concatenation, RawFeatures, load


@pytest.mark.parametrize("model_class", ALL_MODELS)
def test_each_default_can_be_given(model_class):
    defaults = model_class().get_params()
    assert model_class().unset_params() == defaults.keys()
    for name, value in defaults.items():
        expected = defaults.keys() - ({name} if value != "auto" else set())
        assert model_class(**{name: value}).unset_params() == expected
        assert model_class().set_params(**{name: value}).unset_params() == expected
        assert repr(model_class(**{name: value})) == repr(model_class())


@pytest.mark.parametrize("passed", [clone, copy.copy, copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))])
def test_a_copy_remembers_and_is_independent(passed):
    model = DCCA(50, (512, 512), reg=1e-4)
    twin = passed(model)
    assert twin.get_params().keys() - twin.unset_params() == {"n_components", "hidden", "reg"}
    assert vars(twin) == vars(DCCA())
    twin.batch_size = 750
    assert model.unset_params() - twin.unset_params() == {"batch_size"}


def test_parts_remember_their_own():
    both = clone(Concatenation(CCA(), CCA()).set_params(first__reg=1e-4))
    assert both.second.unset_params() - both.first.unset_params() == {"reg"}


def test_a_fit_sets_nothing_and_a_saved_file_everything(tmp_path):
    (model := CCA().fit(paired())).save(tmp_path / "model")
    assert model.unset_params() == CCA().unset_params()
    assert load(tmp_path / "model").unset_params() == {"n_components", "weighting"}


def test_a_constructor_written_by_hand_is_followed():
    class Mine(CCA):
        def __init__(self, reg=0.1, size=3):
            super().__init__(reg=reg)
            self.size = size

    assert clone(Mine(0.1)).unset_params() == {"size"}


def test_constructors_keep_their_signatures():
    assert list(inspect.signature(CCA).parameters)[:2] == ["n_components", "reg"]
    with pytest.raises(TypeError):
        RawFeatures(n_components=3)
