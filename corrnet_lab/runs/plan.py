"""A run's config, and the names of its fit and of itself."""

import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from hydra.errors import InstantiationException
from hydra.utils import get_class, instantiate

from corrnet_lab import checks
from corrnet_lab.data.sources import sha256
from corrnet_lab.declaring import check_values
from corrnet_lab.digest import SAVED, code_of, inner_sections, scientific
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.files import folder_of
from corrnet_lab.plugins import plugins_in_use
from corrnet_lab.registry import is_built_in, known_class
from corrnet_lab.runs.records import PARTS

HASH_LENGTH = 12

type Checksums = Callable[[dict[str, Any]], dict[str, str]]


def checksums_of(dataset: dict[str, Any]) -> dict[str, str]:
    """This builds any derived file that the dataset lacks."""
    return build(dataset).checksums()


@dataclass(frozen=True)
class Plan:
    """All that is known about a run before it starts. Making one loads no data and no model."""

    config: dict[str, Any]
    out: Path
    checksums: dict[str, str]
    code: dict[str, str]
    tensorboard: str | None = None
    plugins: tuple[str, ...] = field(default_factory=plugins_in_use)
    # A trial of a search shares its fit with the run of the same settings, and never gets the test rows.
    trial: bool = False

    @classmethod
    def of(cls, settings: dict[str, Any], checksums: Checksums = checksums_of) -> Self:
        """`settings` is Hydra's config, resolved. `checksums` gives those of its dataset."""
        checks.integer(0).require("seed", settings["seed"])
        checks.one_of(*checks.DEVICES).require("device", settings["device"])
        for part in PARTS:
            if not isinstance(settings.get(part), dict) or "_target_" not in settings[part]:
                raise CorrNetLabError(f"No {part} is chosen. Pass {part}=NAME; --help lists the names.")
            check_section(settings[part])
        config = {key: settings[key] for key in (*PARTS, "seed", "device")}
        code = {part: code_of(config[part]) for part in PARTS}
        saved = {"checkpoint": sha256(Path(config["model"]["path"]))} if config["model"]["_target_"] == SAVED else {}
        return cls(
            config,
            folder_of("out", settings["out"]),
            checksums(config["dataset"]) | saved,
            code,
            settings.get("tensorboard"),
        )

    @property
    def fit_name(self) -> str:
        """The same for all tasks, and for all seeds of a deterministic model."""
        dataset = self.config["dataset"]
        unread = getattr(get_class(dataset["_target_"]), "grading_only", ())
        config = self.config | {"dataset": {key: value for key, value in dataset.items() if key not in unread}}
        checksums = {name: value for name, value in self.checksums.items() if not name.startswith(unread)}
        seed = {"seed": config["seed"]} if _follows_the_seed_unseen(config["model"]) else {}
        return replace(self, config=config, checksums=checksums)._name("model", "dataset", **seed)

    @property
    def run_name(self) -> str:
        return "trial-" * self.trial + self._name("task", "model", "dataset", seed=self.config["seed"])

    @property
    def shared_setting(self) -> str | None:
        """The model's setting along which this trial's fit shares work with those of its `family`."""
        return getattr(known_class(self.config["model"]["_target_"]), "shares_work_along", None) if self.trial else None

    @property
    def family(self) -> str:
        return (self.with_settings({f"model.{self.shared_setting}": None}) if self.shared_setting else self).fit_name

    def with_settings(self, settings: dict[str, Any]) -> Self:
        """For names such as model.reg, which change neither the code nor the files that it reads."""
        config = dict(self.config)
        for name, value in settings.items():
            part, _, setting = name.partition(".")
            config[part] = config[part] | {setting: value}
        return replace(self, config=config)

    def inner_plans(self) -> list[Self]:
        """A plan for each model inside this one's, so that those fits are shared like any other."""
        return [
            replace(self, config=self.config | {"model": model}, code=self.code | {"model": code_of(model)})
            for model in inner_sections(self.config["model"])
        ]

    def _name(self, *parts: str, **more: Any) -> str:
        identity = [{part: [self.config[part], self.code[part]] for part in parts}, self.checksums, more]
        digest = hashlib.sha256(json.dumps(scientific(identity), sort_keys=True).encode()).hexdigest()
        classes = (self.config[part]["_target_"].rpartition(".")[2].lower() for part in parts)
        return "-".join([*classes, digest[:HASH_LENGTH]])


def build(section: dict[str, Any]) -> Any:
    """The object that a config section names in `_target_`."""
    try:
        return instantiate(section, _convert_="all")
    except InstantiationException as error:
        if isinstance(error.__cause__, CorrNetLabError):
            raise error.__cause__ from None
        if unknown := re.search(r"unexpected keyword argument ('\w+')", str(error.__cause__)):
            name = section["_target_"].rpartition(".")[2]
            raise CorrNetLabError(f"{name} has no setting {unknown[1]}. Is it the right one for this task?") from error
        raise CorrNetLabError(f"Cannot make {section['_target_']}: {error.__cause__ or error}") from error


def check_section(section: dict[str, Any]) -> None:
    """Report a bad value before the class is imported."""
    if cls := known_class(section["_target_"]):
        check_values(cls, {name: value for name, value in section.items() if name != "_target_"})
    for inner in inner_sections(section):
        check_section(inner)


def _follows_the_seed_unseen(model: dict[str, Any]) -> bool:
    """Whether a model may draw from the global generators with no `random_state` in its settings."""
    cls: Any = known_class(model["_target_"])
    # A user's subclass of a deterministic model may add randomness, so it must say so itself.
    voices = [] if cls is None else [base for base in cls.__mro__ if is_built_in(base) == is_built_in(cls)]
    stated = next((vars(base)["deterministic"] for base in voices if "deterministic" in vars(base)), cls is None)
    unseen = "random_state" not in model and not stated
    return unseen or any(map(_follows_the_seed_unseen, inner_sections(model)))
