"""The bundled winners, as the configs that `tuned=` names."""

from typing import Any

from hydra.core.object_type import ObjectType
from hydra.plugins.config_source import ConfigLoadError, ConfigResult, ConfigSource
from omegaconf import OmegaConf

from corrnet_lab.tuning.benchmarks import benchmarks, bundled_winners


def _configs() -> dict[str, dict[str, Any]]:
    """The settings under each path. A name for `+tuned_as=` sets nothing by itself."""
    names = {f"tuned_as/{task}": dict[str, Any]() for each in benchmarks() for task in each.tasks}
    return names | {f"tuned/{name}": each["fixed"] | each["winner"] for name, each in bundled_winners().items()}


class WinnersSource(ConfigSource):
    @staticmethod
    def scheme() -> str:
        return "winners"

    def available(self) -> bool:
        return True

    def is_group(self, config_path: str) -> bool:
        return not config_path or bool(self.list(config_path, None))

    def is_config(self, config_path: str) -> bool:
        return config_path.startswith("tuned") and config_path.removesuffix(".yaml") in _configs()

    def list(self, config_path: str, results_filter: ObjectType | None) -> list[str]:
        if not (prefix := config_path and config_path.rstrip("/") + "/").startswith("tuned") and prefix:
            return []
        inside = (path.removeprefix(prefix).partition("/") for path in _configs() if path.startswith(prefix))
        kinds = {name: ObjectType.GROUP if rest else ObjectType.CONFIG for name, _, rest in inside}
        return sorted(name for name, kind in kinds.items() if results_filter in (None, kind))

    def load_config(self, config_path: str) -> ConfigResult:
        if not self.is_config(config_path):
            raise ConfigLoadError(f"Config not found: {config_path}")
        config = OmegaConf.create()
        for name, value in _configs()[config_path.removesuffix(".yaml")].items():
            OmegaConf.update(config, name, value)
        return ConfigResult(self.provider, self.full_path(), config, {"package": "_global_"})
