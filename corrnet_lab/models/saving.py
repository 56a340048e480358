"""Writing a model's settings and learnt state to a file."""

from pathlib import Path
from typing import Any

import numpy as np

from corrnet_lab.archive import write_archive
from corrnet_lab.models.abilities import Abilities
from corrnet_lab.registry import is_built_in

MODEL_FORMAT_VERSION = 4
# In a saved file, this marks a model inside another.
NESTED = "$model"
# The name of a model that is saved with the preparation of its views.
PREPARED = "Prepared"


def save(model: Any, path: Path) -> None:
    write_archive(path, "model", MODEL_FORMAT_VERSION, _content(model)[NESTED])


def save_prepared(model: Any, preparation: dict[str, Any], path: Path) -> None:
    """An older release knows no such class, and so cannot give codes of views that are not prepared."""
    state = {"model_": _content(model), "preparation_": preparation}
    write_archive(path, "model", MODEL_FORMAT_VERSION, {"model": PREPARED, "params": {}, "state": state})


def described_settings(model: Any) -> dict[str, Any]:
    """As JSON values: a function is its name, and a model its class's name with its own settings."""

    def described(value: Any) -> Any:
        return {type(value).__name__: described_settings(value)} if isinstance(value, Abilities) else as_saved(value)

    return {name: described(value) for name, value in model.get_params(deep=False).items()}


def _content(value: Any) -> Any:
    if not isinstance(value, Abilities):
        return value
    state = {name: _content(item) for name, item in vars(value).items() if name.endswith("_")}
    params = {name: as_saved(_content(item)) for name, item in value.get_params(deep=False).items()}  # type: ignore[attr-defined]
    return {
        NESTED: {
            "model": type(value).__name__,
            "plugin": None if is_built_in(type(value)) else type(value).__module__,
            "params": params,
            "state": state,
        }
    }


def as_saved(value: Any) -> Any:
    """Code is never saved."""
    if isinstance(value, list | tuple):
        return list(map(as_saved, value))
    if isinstance(value, np.generic):
        return value.item()
    return getattr(value, "__name__", type(value).__name__) if callable(value) else value
