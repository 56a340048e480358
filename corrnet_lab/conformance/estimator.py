"""The promises of a scikit-learn estimator, whatever its views are. Each check takes a small, unfitted model."""

import pickle
import tempfile
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import torch
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from corrnet_lab.conformance.samples import assert_same, encoded, expect, fit_codes, fitted, frames, refused, views_for
from corrnet_lab.declaring import settings_of
from corrnet_lab.models.abilities import Abilities
from corrnet_lab.models.loading import reopened
from corrnet_lab.seeding import host_states, seeded


def check_the_constructor_only_stores(model: Any) -> None:
    settings = {name: object() for name in model.get_params(deep=False)}
    expect(vars(type(model)(**settings)) == settings, "Its attributes are not just its settings.")


def check_every_setting_is_checked_and_quoted(model: Any) -> None:
    for name, declared in settings_of(type(model)).items():
        if declared.valid and not declared.valid.allows(-1j):
            with refused(rf"{name}=\(-0-1j\)"):
                fitted(clone(model).set_params(**{name: -1j}), views_for(model))


def check_the_search_ranges_are_valid(model: Any) -> None:
    for name, declared in settings_of(type(model)).items():
        for value in declared.search or []:
            expect(not declared.valid or declared.valid.allows(value), f"{name}={value!r} is searched, but not valid.")


def check_fit_keeps_its_settings_and_adds_only_learnt_state(model: Any) -> None:
    settings = model.get_params()
    expect(fitted(model, views_for(model)) is model, "fit does not return the model.")
    expect(model.get_params() == settings, "fit changed a setting.")
    strays = [name for name in vars(model).keys() - settings.keys() if not name.endswith("_")]
    expect(not strays, f"fit added {strays}. Only names that end in _ are saved.")


def check_a_clone_is_unfitted_and_a_seed_repeats_exactly(model: Any) -> None:
    codes, twin = fit_codes(model, views := views_for(model)), clone(model)
    with refused("", NotFittedError):
        encoded(twin, views)
    assert_same(fit_codes(twin, views), codes)


def check_the_global_generators_are_neither_read_nor_moved(model: Any) -> None:
    found = []
    for seed in (1, 2):
        with seeded(seed):
            before = host_states(), torch.get_rng_state().tolist()
            found.append(fit_codes(clone(model), views_for(model)))
            expect((host_states(), torch.get_rng_state().tolist()) == before, "A global generator has moved.")
    expect(
        all(map(np.array_equal, *found)), "Its codes depend on the global generators. Declare a random_state setting."
    )


def check_save_and_load_keep_everything(model: Any) -> None:
    views = views_for(model) if model.needs_text else frames(views_for(model))
    with tempfile.TemporaryDirectory() as folder:
        fitted(model, views).save(path := Path(folder, "new folder", "model.safetensors"))
        loaded = reopened(model, path)
    expect(type(loaded) is type(model), "It opens as another class.")
    if not model.parts:
        np.testing.assert_equal(_state(loaded), _state(model))
    assert_same(encoded(loaded, views), encoded(model, views))


def _state(model: Any) -> dict[str, Any]:
    return {name: _state(value) if isinstance(value, Abilities) else value for name, value in vars(model).items()}


def check_a_fitted_model_can_go_to_a_worker_process(model: Any) -> None:
    codes = fit_codes(model, views := views_for(model))
    assert_same(
        encoded(pickle.loads(pickle.dumps(joblib.wrap_non_picklable_objects(model, keep_wrapper=False))), views), codes
    )
