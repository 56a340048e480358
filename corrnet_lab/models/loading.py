"""Opening a saved model."""

from pathlib import Path
from typing import Any

import corrnet_lab
from corrnet_lab.archive import read_archive
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.base import MODEL_FORMAT_VERSION, NESTED, MultiViewModel
from corrnet_lab.models.migrations import MIGRATIONS


def load(path: str | Path, model_class: type[MultiViewModel] | None = None) -> Any:
    """The model that `save` wrote to `path`. Pass `model_class` for a class of your own.

    The file can only name one of this package's models; nothing in it is imported or run.
    """
    content = read_archive(Path(path), "model", MODEL_FORMAT_VERSION, MIGRATIONS)
    try:
        return _model(content, path, model_class)
    except (KeyError, TypeError, AttributeError) as error:
        raise CorrNetLabError(f"'{path}' is damaged, or needs a newer corrnet-lab ({error}).") from error


def _model(content: dict[str, Any], path: str | Path, model_class: type[MultiViewModel] | None = None) -> Any:
    def restored(values: dict[str, Any]) -> dict[str, Any]:
        nested = {key: value[NESTED] for key, value in values.items() if isinstance(value, dict) and NESTED in value}
        return values | {key: _model(inner, path) for key, inner in nested.items()}

    name = content["model"]
    found = model_class or getattr(corrnet_lab, name, None)
    if not (isinstance(found, type) and issubclass(found, MultiViewModel) and found.__name__ == name):
        raise CorrNetLabError(f"'{path}' holds a {name!r}. Open it with load(path, model_class={name}).")
    model = found(**restored(content["params"]))
    model.__dict__.update({key: value for key, value in restored(content["state"]).items() if key.endswith("_")})
    return model
