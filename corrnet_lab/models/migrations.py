"""From each format version of saved models to the next."""

from functools import partial
from typing import Any

from corrnet_lab.archive import Migration
from corrnet_lab.models.saving import NESTED

PARTS = ("params", "state")


def _to_version_2(content: dict[str, Any]) -> dict[str, Any]:
    """CorrNetPlus gained settings, and lost unit_length. Its recipe still says if codes have length 1."""
    params, state = content["params"], content["state"]
    if "bags" in (recipe := state.get("recipe_", {})) and "unit_length" in params:
        del params["unit_length"]
        unused = {"weight_decay": 0.0, "bag_size": False, "image_height": None}
        params |= unused | {"stems": False}
        state["recipe_"] = recipe | unused | {"n_stems": 0, "stem_entries": [0] * len(recipe["bags"])}
    return content


def _to_version_3(content: dict[str, Any]) -> dict[str, Any]:
    """Every fit gained state that an older one cannot supply. A model that is only a setting stays unfitted."""
    added = dict.fromkeys(["numbered_views_", "profiles_", "rotation_"] if content["state"] else [])
    return content | {"state": added | content["state"]}


def _to_version_4(content: dict[str, Any]) -> dict[str, Any]:
    """Every fit gained decoders, which only CorrNetPlus had. An older one cannot supply them.

    CorrNetPlus gained a linear start, which a refit of an older one must go without.
    """
    if content.get("model") == "CorrNetPlus" or "bags" in content["state"].get("recipe_", {}):
        content["params"]["linear_start"] = False
    return content | {"state": dict.fromkeys(["decoders_"] if content["state"] else []) | content["state"]}


def _throughout(step: Migration, content: dict[str, Any]) -> dict[str, Any]:
    """The models inside another are migrated too."""

    def inner(value: Any) -> Any:
        return {NESTED: _throughout(step, value[NESTED])} if isinstance(value, dict) and NESTED in value else value

    params, state = ({name: inner(value) for name, value in content.get(part, {}).items()} for part in PARTS)
    return step(content | {"params": params, "state": state})


MIGRATIONS = [partial(_throughout, step) for step in (_to_version_2, _to_version_3, _to_version_4)]
