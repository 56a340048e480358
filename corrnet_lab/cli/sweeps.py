"""The jobs of a `-m` sweep, and its summary.

Each job leaves its outcome in the sweep's folder, so the summary does not depend on where jobs ran.
"""

import json
import math
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, cast

from hydra.core.global_hydra import GlobalHydra
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import IntervalSweep
from hydra.core.plugins import Plugins
from hydra.experimental.callback import Callback
from omegaconf import DictConfig, OmegaConf

from corrnet_lab.cli.dead_jobs import PatientLauncher
from corrnet_lab.cli.explain import describe
from corrnet_lab.cli.planning import by_key
from corrnet_lab.cli.printing import report_search, write_report
from corrnet_lab.cli.running import Workers
from corrnet_lab.cli.tuned_runs import tuned_plan
from corrnet_lab.errors import CorrNetLabError, suggest
from corrnet_lab.files import write_atomically
from corrnet_lab.runs import store
from corrnet_lab.runs.records import ERRORS
from corrnet_lab.runs.runner import run


def sweep_job(config: DictConfig) -> float:
    """What a sweeper should optimise. A failure is reported now, is the worst value, and stops no other job."""
    hydra, metrics, failure = HydraConfig.get(), {}, None
    overrides, rank_by = list(hydra.overrides.task), str(config.rank_by or "")
    label = _label(hydra.job.num, overrides)
    try:
        if rank_by and not rank_by.startswith("val_"):
            raise CorrNetLabError(f"rank_by={rank_by!r} is not a validation metric. Use one that starts with val_.")
        plan, search = tuned_plan(config, overrides, Workers(1))
        measured = (record := run(plan))["metrics"]
        write_report(record, store.run_folder(plan))
        report_search(search, store.run_folder(plan))
        if rank_by and rank_by not in measured:
            choices = [name for name in measured if name.startswith("val_")]
            raise CorrNetLabError(f"This task has no metric rank_by={rank_by!r}. {suggest(rank_by, choices)}")
        metrics = measured
        score = f": {rank_by} {metrics[rank_by]:.4f}" if rank_by else ""
        print(f"{label}{score}\nRun folder: {store.run_folder(plan)}", flush=True)
    except Exception as error:
        failure = describe(error)
    return _conclude(cast(DictConfig, hydra), hydra.job.num, overrides, rank_by, metrics, failure)


def _dead_job(config: DictConfig, number: int, overrides: Sequence[str], reason: str) -> float:
    """The same for a job that could not speak for itself."""
    of_job = GlobalHydra.instance().config_loader().load_sweep_config(config, list(overrides))
    return _conclude(config.hydra, number, of_job.hydra.overrides.task, str(of_job.rank_by or ""), {}, reason)


def _label(number: int, overrides: Sequence[str]) -> str:
    return f"#{number} {' '.join(overrides)}"


def _conclude(
    hydra: DictConfig, number: int, overrides: Sequence[str], rank_by: str, metrics: dict, error: str | None
) -> float:
    if error:
        error = f"{_label(number, overrides)}: {error}"
        print(f"error: {error}", file=sys.stderr)
    outcome = {"overrides": by_key(overrides), "rank_by": rank_by, "metrics": metrics, "error": error}
    write_atomically(Path(hydra.sweep.dir, "jobs", f"{number:06}.json"), json.dumps(outcome))
    cost = metrics[rank_by] * (1 if rank_by.endswith(ERRORS) else -1) if rank_by in metrics else math.inf
    # Whichever direction the sweeper is set to, it is led to the better settings.
    return -cost if "maximize" in str(OmegaConf.select(hydra, "sweeper.direction")) else cost


class Summary(Callback):
    def on_multirun_start(self, config: DictConfig, **others: Any) -> None:
        if "optuna" in config.hydra.sweeper._target_ and (fault := _fault_in_search(config)):
            sys.exit(f"error: {fault}")  # Hydra would turn an exception here into a warning
        _make_next_launcher_patient()

    def on_multirun_end(self, config: DictConfig, **others: Any) -> None:
        from corrnet_lab.reports import sweep  # pandas is too slow an import for a single run

        folder = Path(config.hydra.sweep.dir)
        jobs = [sweep.Job(**json.loads(path.read_bytes())) for path in sorted(folder.glob("jobs/*.json"))]
        table = sweep.summarize(jobs)
        write_atomically(folder / "summary.csv", sweep.summary_csv(table))
        print(f"\n{sweep.summary_text(table)}\nSummary: {folder / 'summary.csv'}")
        if failed := table["failed"].sum():
            write_atomically(folder / "errors.txt", "\n".join(f"{job.error}\n" for job in jobs if job.error))
            sys.exit(f"error: {failed} of {len(jobs)} jobs failed. Their errors are in {folder / 'errors.txt'}")


def _make_next_launcher_patient() -> None:
    """The sweeper is about to ask Hydra for its launcher, and there is no hook between the two."""
    plugins = Plugins.instance()

    def instantiate_launcher(config: DictConfig, **others: Any) -> PatientLauncher:
        del vars(plugins)["instantiate_launcher"]
        return PatientLauncher(plugins.instantiate_launcher(config=config, **others), partial(_dead_job, config))

    vars(plugins)["instantiate_launcher"] = instantiate_launcher


def _fault_in_search(config: DictConfig) -> str | None:
    for override in OverridesParser.create().parse_overrides(list(config.hydra.overrides.task)):
        key, value = override.key_or_group, override.value()
        if key == "seed" and override.is_sweep_override():
            return "Optuna would search for the luckiest seed. Give one seed=."
        if key in ("task", "dataset", "direction", "rank_by") and override.is_sweep_override():
            return f"Optuna would compare scores that measure different things. Give one {key}=."
        if isinstance(value, IntervalSweep) and not _can_be_sampled(value):
            return f"{override.input_line!r} needs an interval from low to high, and above 0 for tag(log,...)."
    if config.hydra.sweeper.n_trials < 1:
        return f"hydra.sweeper.n_trials={config.hydra.sweeper.n_trials} is not valid. Use 1 or more."
    return None if config.rank_by else "This task has no validation score for Optuna to optimise."


def _can_be_sampled(interval: Any) -> bool:
    return interval.start <= interval.end and (interval.start > 0 or "log" not in interval.tags)
