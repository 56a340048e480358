"""From Hydra's config to a plan."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

from hydra import compose
from hydra._internal.core_plugins.basic_sweeper import BasicSweeper
from hydra.core.override_parser.overrides_parser import OverridesParser
from omegaconf import DictConfig, OmegaConf

from corrnet_lab import checks
from corrnet_lab.cli.configs import has_config
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.runs.plan import SAVED, Checksums, Plan, checksums_of

SETTINGS = ("seed", "device", "out", "results", "workers", "dry_run", "rank_by", "checkpoint", "tensorboard", "tune")
# The settings that name a model, with what is added to its seed: two parts of one kind must differ.
INNER_MODELS = {"first": 0, "second": 1000}
LAUNCHER_KEYS = ("hydra/launcher", "hydra.launcher.")
INHERITED = ("task", "dataset", "direction", "device")


def plan_of(config: DictConfig, overrides: Sequence[str], checksums: Checksums = checksums_of) -> Plan:
    # Most runs have no tuned file, so Hydra passes over a missing one, even one that was asked for.
    if (tuned := by_key(overrides).get("tuned", "off")) != "off" and not has_config(f"tuned/{tuned}"):
        raise CorrNetLabError(
            f"There are no tuned settings {tuned!r}. Name a winner in results/tuned, or pass tuned=off."
        )
    for key in by_key([override for override in overrides if override.startswith("+")]):
        if isinstance(config.get(key), str | int | float) and key not in SETTINGS:
            raise CorrNetLabError(f"Nothing reads the setting {key!r}. A model's settings are model.NAME.")
    settings = _resolved(config)
    if "checkpoint" in settings:
        settings["model"] = _saved_model(settings["checkpoint"], overrides)
    if isinstance(adapted := settings.get("task", {}).get("adapt"), list):
        given = {key for key, value in by_key(overrides).items() if value != checks.AUTO}
        settings["task"]["adapt"] = [name for name in adapted if f"model.{name}" not in given]
        if settings["task"].get("tune"):
            named = {key.removeprefix("model.") for key in given if key.startswith("model.")}
            settings["task"]["keep"] = sorted(named.union(settings["task"]["keep"]))
    for name, offset in INNER_MODELS.items():
        if isinstance(inner := settings.get("model", {}).get(name), str):
            checks.integer(0).require("seed", config.seed)
            settings["model"][name] = _inner_model(inner, config.seed + offset, overrides)
    return Plan.of(settings, checksums)


def jobs_of(overrides: Sequence[str], sweep: bool) -> list[list[str]]:
    """The overrides of each job of a sweep, or of a single run."""
    parsed = OverridesParser.create().parse_overrides(list(overrides))
    for override in parsed:
        if override.is_interval_sweep() or override.key_or_group.startswith("hydra/sweeper"):
            raise CorrNetLabError(
                "dry_run and tune cannot list a search by a sweeper, which chooses its runs as it goes."
            )
        if override.is_sweep_override() and not sweep:
            raise CorrNetLabError(f"{override.input_line!r} is a sweep. Add -m.")
    return BasicSweeper.split_arguments(parsed, None)[0]


def workers_of(config: DictConfig) -> int | None:
    checks.integer(1, checks.AUTO).require("workers", config.workers)
    return None if config.workers == checks.AUTO else int(config.workers)


def _saved_model(checkpoint: object, overrides: Sequence[str]) -> dict[str, str]:
    if changes := [override for override in overrides if override.startswith("model.")]:
        raise CorrNetLabError(f"The saved model has its own settings, so {changes[0]!r} cannot apply.")
    if checkpoint is None:
        raise CorrNetLabError("This task needs checkpoint=PATH: the model.safetensors that task=embed wrote.")
    path = Path(str(checkpoint)).expanduser()
    if not (path := path / "model.safetensors" if path.is_dir() else path).is_file():
        raise CorrNetLabError(f"There is no model file at '{path}'.")
    return {"_target_": SAVED, "path": str(path)}


def _inner_model(name: str, seed: int, overrides: Sequence[str]) -> dict[str, Any]:
    """The settings that `model=name` would have in this run, with its tuned ones."""
    kept = [text for text in overrides if text == "tuned=off" or text.partition("=")[0] in INHERITED]
    model = _resolved(compose("config", [*kept, f"model={name}", f"seed={seed}"]))["model"]
    if INNER_MODELS.keys() & model.keys():
        raise CorrNetLabError(f"{name!r} cannot be a part of itself. Name another model.")
    return model


def _resolved(config: DictConfig) -> dict[str, Any]:
    return cast(dict[str, Any], OmegaConf.to_container(config, resolve=True, throw_on_missing=True))


def by_key(overrides: Sequence[str]) -> dict[str, str]:
    return {key.lstrip("+"): value for key, _, value in (override.partition("=") for override in overrides)}
