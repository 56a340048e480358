"""Where Hydra finds its configs: the user's folders first, then conf/, then the registry and the winners."""

import json
import re
from contextlib import AbstractContextManager
from inspect import Parameter
from pathlib import Path
from typing import Any

from hydra import initialize_config_dir
from hydra.core.config_search_path import ConfigSearchPath, SearchPathQuery
from hydra.core.global_hydra import GlobalHydra
from hydra.core.object_type import ObjectType
from hydra.core.plugins import Plugins
from hydra.plugins.config_source import ConfigLoadError, ConfigResult, ConfigSource
from hydra.plugins.search_path_plugin import SearchPathPlugin
from omegaconf import OmegaConf

from corrnet_lab.bundled import CONF
from corrnet_lab.cli.tuned_files import check_tuned_files
from corrnet_lab.cli.winners_source import WinnersSource
from corrnet_lab.declaring import Setting, settings_of
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.plugins import plugins_in_use, use_plugins
from corrnet_lab.registry import KINDS, registered, target_of

# These follow the run's own settings, in any class.
FROM_THE_RUN = {"model.random_state": "${seed}", "task.random_state": "${seed}", "model.device": "${device}"}

_users_folders: list[Path] = []


def prepared(arguments: list[str]) -> list[str]:
    """Put `plugins=` and `--config-dir` into effect, and give the other arguments."""
    folders, others, words = [], [], iter(arguments)
    for word in words:
        flag, equals, value = word.partition("=")
        if flag in ("--config-dir", "-cd"):
            folders.append(value if equals else next(words, None))
        else:
            others.append(word)
    if None in folders:
        raise CorrNetLabError("--config-dir needs a folder.")
    lists = [word.partition("=")[2] for word in others if word.lstrip("+").startswith("plugins=")]
    use_plugins([name.strip(" '\"") for names in lists for name in re.findall(r"'[^']+'|[^,]+", names.strip("[]"))])
    _users_folders[:] = [Path(str(folder)).expanduser().absolute() for folder in folders]
    for folder in _users_folders:
        check_tuned_files(folder)
    others = [word for word in others if not word.lstrip("+").startswith("plugins=")]
    return others if _users_folders else _with_files(others)


def _with_files(arguments: list[str]) -> list[str]:
    """Of the built-in datasets only the user's files have views, so naming those chooses it."""
    keys = [word.partition("=")[0] for word in arguments]
    if "dataset.views" not in keys or {"dataset", "experiment", "--config-path", "-cp"} & set(keys):
        return arguments
    return [*arguments[: (place := keys.index("dataset.views"))], "dataset=files", *arguments[place:]]


def composing() -> AbstractContextManager[Any]:
    """Inside, Hydra's `compose` gives this program's configs."""
    return initialize_config_dir(str(CONF), version_base="1.3")


def has_config(path: str) -> bool:
    return any(source.is_config(path) for source in GlobalHydra.instance().config_loader().get_sources())


def is_users_config(path: str) -> bool:
    return any((folder / f"{path}.yaml").is_file() for folder in _users_folders)


def config_of(kind: str, cls: Any) -> dict[str, Any]:
    """What a YAML file for this class would say."""
    defaults = {name: default_in_config(kind, name, each) for name, each in settings_of(cls).items()}
    section = {"_target_": target_of(cls)} | {
        name: "???" if value is Parameter.empty else value
        for name, value in defaults.items()
        if value is Parameter.empty or _is_plain(value)
    }
    if kind != "task":
        return section
    choices = [*cls.config.get("defaults", []), {"override /dataset": cls.dataset}]
    return {"rank_by": cls.rank_by, "headline": cls.headline, **cls.config, "defaults": choices, "task": section}


def default_in_config(kind: str, name: str, declared: Setting) -> Any:
    return declared.config or FROM_THE_RUN.get(f"{kind}.{name}", declared.default)


def _is_plain(value: Any) -> bool:
    if isinstance(value, list | tuple | dict):
        return all(map(_is_plain, value.values() if isinstance(value, dict) else value))
    return value is None or type(value) in (bool, int, float, str)


class RegistrySource(ConfigSource):
    """Its path lists the plug-ins, so that a launcher's worker, which gets a copy, can import them."""

    @staticmethod
    def scheme() -> str:
        return "registry"

    def available(self) -> bool:
        return True

    def is_group(self, config_path: str) -> bool:
        return config_path.rstrip("/") in ("", *KINDS)

    def is_config(self, config_path: str) -> bool:
        kind, _, name = config_path.removesuffix(".yaml").partition("/")
        return name in self._classes(kind)

    def list(self, config_path: str, results_filter: ObjectType | None) -> list[str]:
        if not config_path:
            return [] if results_filter == ObjectType.CONFIG else [*KINDS]
        return [] if results_filter == ObjectType.GROUP else [*self._classes(config_path)]

    def load_config(self, config_path: str) -> ConfigResult:
        if not self.is_config(config_path):
            raise ConfigLoadError(f"Config not found: {config_path}")
        kind, _, name = config_path.removesuffix(".yaml").partition("/")
        config = OmegaConf.create(json.loads(json.dumps(config_of(kind, self._classes(kind)[name]))))
        return ConfigResult(
            self.provider, self.full_path(), config, {"package": "_global_" if kind == "task" else None}
        )

    def _classes(self, kind: str) -> dict[str, type]:
        use_plugins(json.loads(self.path))
        return registered(kind) if kind in KINDS else {}


class SearchPath(SearchPathPlugin):
    def manipulate_search_path(self, search_path: ConfigSearchPath) -> None:
        if any(each.path.removeprefix("file://") == str(CONF) for each in search_path.get_path()):
            for folder in _users_folders:
                search_path.prepend("command-line", f"file://{folder}", SearchPathQuery(provider="main"))
            search_path.append("corrnet-lab", f"registry://{json.dumps(plugins_in_use())}")
            search_path.append("corrnet-lab", "winners://")


Plugins.instance().register(RegistrySource)
Plugins.instance().register(WinnersSource)
Plugins.instance().register(SearchPath)
