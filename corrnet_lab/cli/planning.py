"""From Hydra's config to a plan."""

from collections.abc import Sequence
from typing import Any, cast

from omegaconf import DictConfig, OmegaConf

from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.runs.plan import Plan

SETTINGS = ("seed", "device", "out", "results", "workers", "rank_by")


def plan_of(config: DictConfig, overrides: Sequence[str], checksums: dict[str, Any] | None = None) -> Plan:
    # Most runs have no tuned file, so Hydra passes over a missing one, even one that was asked for.
    if (tuned := by_key(overrides).get("tuned", "off")) != "off" and not config.tuned_by:
        raise CorrNetLabError(
            f"There are no tuned settings {tuned!r}. Name a file under conf/tuned, or pass tuned=off."
        )
    for key in by_key([override for override in overrides if override.startswith("+")]):
        if isinstance(config.get(key), str | int | float) and key not in SETTINGS:
            raise CorrNetLabError(f"Nothing reads the setting {key!r}. A model's settings are model.NAME.")
    return Plan.of(cast(dict[str, Any], OmegaConf.to_container(config, resolve=True, throw_on_missing=True)), checksums)


def by_key(overrides: Sequence[str]) -> dict[str, str]:
    return {key.lstrip("+"): value for key, _, value in (override.partition("=") for override in overrides)}
