"""From each format version of saved models to the next."""

from typing import Any

from corrnet_lab.models.base import NESTED


def _to_version_2(content: dict[str, Any]) -> dict[str, Any]:
    """CorrNetPlus gained settings, and lost unit_length. Its recipe still says if codes have length 1."""
    params, state = _with_nested(content["params"]), _with_nested(content["state"])
    if "bags" in (recipe := state.get("recipe_", {})) and "unit_length" in params:
        del params["unit_length"]
        unused = {"weight_decay": 0.0, "bag_size": False, "image_height": None}
        params |= unused | {"stems": False}
        state["recipe_"] = recipe | unused | {"n_stems": 0, "stem_entries": [0] * len(recipe["bags"])}
    return content | {"params": params, "state": state}


def _with_nested(values: dict[str, Any]) -> dict[str, Any]:
    return {
        name: {NESTED: _to_version_2(value[NESTED])} if isinstance(value, dict) and NESTED in value else value
        for name, value in values.items()
    }


MIGRATIONS = [_to_version_2]
