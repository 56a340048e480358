"""Opening a saved model."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from corrnet_lab import plugins
from corrnet_lab.archive import read_archive
from corrnet_lab.declaring import settings_of
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.base import MultiViewModel
from corrnet_lab.models.migrations import MIGRATIONS
from corrnet_lab.models.preparing.preparation import Preparation
from corrnet_lab.models.preparing.prepared import Prepared
from corrnet_lab.models.saving import MODEL_FORMAT_VERSION, NESTED, PREPARED, as_saved
from corrnet_lab.registry import built_in, is_built_in, real


def load(path: str | Path, model_class: type[MultiViewModel] | None = None, *, encoder: Any = None) -> Any:
    """The model that `save` wrote to `path`.

    A file only names a class, and causes no import. A class of your own must be installed as a plug-in, be imported
    already, or be given as `model_class`. For a model with your own networks, give the same `encoder` again.
    """
    plugins.installed()
    return _loaded(Path(path), [model_class] if model_class else [], encoder)


def reopened(model: MultiViewModel, path: Path) -> Any:
    """The saved fit of `model`, with the code and the device that a file does not hold, and no preparation."""
    stored = _loaded(path, [type(each) for each in (model, *model.parts.values())], None)
    stored = stored.model_ if isinstance(stored, Prepared) else stored
    for part, given in [(stored, model), *((getattr(stored, f"{name}_"), each) for name, each in model.parts.items())]:
        params = given.get_params(deep=False)
        part.set_params(**{name: to for name, to in params.items() if name in ("encoder", "device") or callable(to)})
    return stored


def _loaded(path: Path, classes: list[Any], encoder: Any) -> Any:
    content = read_archive(path, "model", MODEL_FORMAT_VERSION, MIGRATIONS)
    try:
        return _model(content, path, classes, encoder)
    except (KeyError, TypeError, AttributeError) as error:
        raise CorrNetLabError(f"'{path}' is damaged, or needs a newer corrnet-lab ({error}).") from error


def _model(content: dict[str, Any], path: Path, classes: list[Any], encoder: Any) -> Any:
    def restored(values: dict[str, Any]) -> dict[str, Any]:
        nested = {key: value[NESTED] for key, value in values.items() if isinstance(value, dict) and NESTED in value}
        return values | {key: _model(inner, path, classes, encoder) for key, inner in nested.items()}

    if content["model"] == PREPARED and not content.get("plugin"):
        return Prepared.of(restored(content["state"])["model_"], Preparation(**content["state"]["preparation_"]))
    params = restored(content["params"])
    if encoder is not None and params.get("encoder"):
        params["encoder"] = encoder
    cls = _class(content, path, classes)
    functions = {name: each.default for name, each in settings_of(cls).items() if callable(each.default)}
    model = cls(**params | {name: to for name, to in functions.items() if params.get(name) == as_saved(to)})
    model.__dict__.update({key: value for key, value in restored(content["state"]).items() if key.endswith("_")})
    return model


def _class(content: dict[str, Any], path: Path, classes: list[Any]) -> Any:
    name, module = content["model"], content.get("plugin")
    if given := [cls for cls in classes if cls.__name__ == name]:
        return given[0]
    ours = [] if module else [cls for cls in built_in("model").values() if cls.__name__ == name]
    if ours:
        return real(ours[0])
    imported = {cls for cls in _subclasses(MultiViewModel) if cls.__name__ == name and not is_built_in(cls)}
    named = imported.intersection(each for each in plugins.provided() if isinstance(each, type))
    # Of a class that was defined again, as in a notebook, only the last counts.
    latest = getattr(sys.modules.get(str(module)), "__dict__", {}).get(name)
    found = named or {cls for cls in imported if cls is latest}
    if len(found) != 1:
        raise CorrNetLabError(
            f"'{path}' holds a {name!r}. Name the file that defines it, as plugins=FILE, or open it with "
            f"load(path, model_class={name})."
        )
    return found.pop()


def _subclasses(cls: Any) -> Iterator[type]:
    for subclass in cls.__subclasses__():
        yield subclass
        yield from _subclasses(subclass)
