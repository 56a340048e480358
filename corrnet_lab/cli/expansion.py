"""From an experiment's rows, and the user's overrides, to plans."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from hydra import compose
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.utils import get_class
from omegaconf import DictConfig

from corrnet_lab.cli.explain import explain
from corrnet_lab.cli.planning import LAUNCHER_KEYS, by_key, plan_of, workers_of
from corrnet_lab.cli.running import Workers
from corrnet_lab.cli.searching import UNTUNED, Account, settings_in, with_settings
from corrnet_lab.data.dataset import Splits, kind_of
from corrnet_lab.errors import CorrNetLabError, LanguageMissingError
from corrnet_lab.reports.results import key_of
from corrnet_lab.runs.inventory import Inventory
from corrnet_lab.runs.plan import Plan
from corrnet_lab.tuning.search import VALID_TRIALS

# These say where and how to run, and do not change what is measured.
NEUTRAL = ("out", "results", "device", "workers", "dry_run", "tensorboard")


class Expansion:
    """Applies the user's overrides to every row that has the setting. Hydra must be initialised."""

    def __init__(self, overrides: list[str]) -> None:
        self.seeds: list | None = None
        self.n_trials: Any = None
        # The searches that were made just now, by the key of their row.
        self.found: dict[str, Account] = {}
        self.launcher: list[str] = []
        self.changes, self.shared, self.per_row = [], [], {}
        for text, override in zip(overrides, OverridesParser.create().parse_overrides(overrides), strict=True):
            key = override.key_or_group
            if key.startswith(LAUNCHER_KEYS):
                self.launcher.append(text)
                continue
            if key.startswith(("hydra/", "hydra.")):
                raise CorrNetLabError(f"An experiment's runs are fixed, so {text!r} cannot apply. Only a launcher can.")
            if key not in NEUTRAL:
                self.changes.append(text)
            if key == "seed":
                swept = override.is_sweep_override()
                self.seeds = list(dict.fromkeys(override.sweep_iterator())) if swept else [override.value()]
            elif override.is_sweep_override():
                raise CorrNetLabError(f"An experiment sweeps only over seed=, not {text!r}. Give one value.")
            elif key == "tune":
                VALID_TRIALS.require(key, override.value())
                self.n_trials = override.value()
            elif key.startswith(("model.", "dataset.", "task.")):
                self.per_row[text] = key.split(".")[:2]
            else:
                self.shared.append(text)
        self.unused = set(self.per_row)
        self._compose = cache(lambda *given: compose("config", list(given)))
        self.inventory = Inventory()
        self.out: Path | None = None  # another store than the configured one
        self.neutral = [text for text in self.shared if text not in self.changes]
        self.config: DictConfig = self._compose(*self.neutral, *self.launcher)

    @property
    def workers(self) -> Workers:
        return Workers(workers_of(self.config), self.launcher and [*self.neutral, *self.launcher])

    def changed(self, row: Sequence[str]) -> list[str]:
        """A row's overrides, and then those of the user's that apply to it."""
        config = self._compose(*row, *self.shared)
        applicable = [text for text, (group, name) in self.per_row.items() if name in config[group]]
        self.unused.difference_update(applicable)
        return [*row, *self.shared, *applicable]

    def plans(self, row: Sequence[str], seeds: list[int], paper_data: Sequence[str] = ()) -> list[Plan]:
        """One plan for each seed, a single one where the seed changes nothing, or none for a language with no data."""
        plans: dict[str, Plan] = {}
        with suppress(LanguageMissingError), self.naming_row(row):
            overrides, settings = self.changed([*row, *paper_data]), {}
            if account := self.found.get(key_of(row)):
                overrides = [*(each for each in overrides if not each.startswith("tuned=")), UNTUNED]
                settings = settings_in(account, overrides)
            config = with_settings(self._compose(*overrides), settings)
            for seed in self.seeds or seeds:
                config.seed = seed
                plan = plan_of(config, overrides, self.inventory.checksums)
                plan = replace(plan, out=self.out or plan.out)
                plans.setdefault(repr([plan.fit_name, plan.config["task"]]), plan)
        return list(plans.values())

    @contextmanager
    def naming_row(self, row: Sequence[str]) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if isinstance(error, LanguageMissingError) or (message := explain(error)) is None:
                raise
            raise CorrNetLabError(f"In the row with {' '.join(row)}: {message}") from error

    def has_validation(self, row: Sequence[str]) -> bool:
        """Whether a search has a score for this row: its task's own, or that of the task whose winners it takes."""
        config = compose("config", [*row, *self.shared], return_hydra_config=True)
        return bool(config.rank_by or config.hydra.runtime.choices.get("tuned_as"))

    def suits(self, row: Sequence[str]) -> bool:
        """Whether any dataset that the user chose is of the same kind as the row's own."""
        if "dataset" not in (given := by_key(self.shared)) or "task" in given:
            return True
        task = [override for override in row if override.startswith("task=")]
        usual, chosen = (get_class(self._compose(*task, *more).dataset._target_) for more in ([], self.shared))
        return kind_of(usual) is kind_of(chosen) or (kind_of(usual) is Splits and issubclass(kind_of(chosen), Splits))

    def check_all_used(self) -> None:
        if self.unused:
            raise CorrNetLabError(f"No row has the setting in {min(self.unused)!r}. `--cfg job` lists a model's.")
