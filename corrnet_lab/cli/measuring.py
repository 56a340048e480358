"""From the names of experiments to their plans, and from those to their results."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from corrnet_lab.bundled import EXPERIMENTS, RESULTS
from corrnet_lab.cli.expansion import Expansion
from corrnet_lab.cli.explain import describe
from corrnet_lab.cli.launching import launch_all
from corrnet_lab.cli.planning import by_key, workers_of
from corrnet_lab.data.needs import provide
from corrnet_lab.errors import CorrNetLabError, suggest
from corrnet_lab.plugins import plugins_in_use
from corrnet_lab.reports.experiment import Experiment
from corrnet_lab.reports.labels import check_labels
from corrnet_lab.reports.results import Results, key_of, records_path
from corrnet_lab.runs import store
from corrnet_lab.runs.parallel import run_all
from corrnet_lab.runs.plan import Plan
from corrnet_lab.runs.records import Record, read_record

# For each experiment and each row's overrides, a plan for each seed.
type Plans = dict[str, dict[str, list[Plan]]]


def experiment_files(names: str) -> dict[str, Path]:
    """The file of each experiment, by its name or, for one that is not bundled, by its path."""
    # Tables come before figures, and table2 before table10.
    found = sorted(EXPERIMENTS.glob("*.yaml"), key=lambda f: (not f.stem.startswith("table"), len(f.stem), f.stem))
    bundled = {path.stem: path for path in found}
    files: dict[str, Path] = {}
    for name in re.split(r"\s*,\s*", names.strip("[]")):
        path = Path(name).expanduser()
        if name == "all":
            files |= bundled
        elif name in bundled or path.resolve() in found:
            files[path.stem] = bundled[path.stem]
        elif path.suffix not in (".yaml", ".yml"):
            raise CorrNetLabError(f"There is no experiment {name!r}. {suggest(name, [*bundled, 'all'])}")
        elif path.stem in [*bundled, *(file.stem for file in files.values())]:
            raise CorrNetLabError(f"'{name}' would overwrite the results of {path.stem}. Rename the file.")
        else:
            files[name] = path
    return files


def planned(experiments: dict[str, Experiment], expansion: Expansion) -> Plans:
    """This downloads and builds nothing, so every mistake is met first."""
    for experiment in experiments.values():
        check_labels(experiment, expansion.changes)
        if not all(map(expansion.suits, experiment.runs())):
            dataset = by_key(expansion.changes)["dataset"]
            raise CorrNetLabError(f"{experiment.title!r} needs another kind of data than dataset={dataset}.")
    plans = {
        name: {
            key_of(row): expansion.plans([*row, *each.paper_data.overrides_after(expansion.changes)], each.seeds)
            for row in each.runs()
        }
        for name, each in experiments.items()
    }
    expansion.check_all_used()
    return plans


def reusable(experiments: dict[str, Experiment], expansion: Expansion) -> dict[str, Record]:
    """The committed records of the tables that these extend, by name. A name covers settings, data and code."""
    bases = [] if expansion.out else [each.extends for each in experiments.values() if each.extends]
    runs = (seeds for base in bases for seeds in read_record(records_path(RESULTS, base))["runs"].values())
    return {record["name"]: record for seeds in runs for record in seeds if "error" not in record}


def flat(rows: dict[str, list[Plan]]) -> list[Plan]:
    return [plan for seeds in rows.values() for plan in seeds]


def measure(experiments: dict[str, Experiment], expansion: Expansion) -> list[Results]:
    plans, workers = planned(experiments, expansion), workers_of(expansion.config)
    kept = reusable(experiments, expansion)
    missing = [
        plan
        for rows in plans.values()
        for plan in flat(rows)
        if not (plan.run_name in kept or store.stored_record(plan))
    ]
    provide(needs := expansion.inventory.needs(missing))
    if any(need.derived for need in needs):  # a run's name covers their checksums
        expansion.inventory.forget()
        plans = planned(experiments, expansion)
    labelled = [(f"{name}: {key}", plan) for name in plans for key, seeds in plans[name].items() for plan in seeds]
    records = _records(labelled, kept, expansion, workers)
    return [
        Results(
            name,
            experiments[name],
            {key: [records[plan.run_name] for plan in seeds] for key, seeds in rows.items()},
            expansion.changes,
            [os.path.relpath(name) if name.endswith(".py") else name for name in plugins_in_use()],
        )
        for name, rows in plans.items()
    ]


def _records(
    labelled: Sequence[tuple[str, Plan]], kept: dict[str, Record], expansion: Expansion, workers: int | None
) -> dict[str, Record]:
    """A record or an error for each plan, by the name of its run."""
    labels = {plan.run_name: label for label, plan in labelled}
    plans = {plan.run_name: plan for _, plan in labelled}
    records = {name: record for name, plan in plans.items() if (record := store.stored_record(plan))}
    n_stored = len(records)
    records |= {name: kept[name] for name in plans.keys() & kept.keys() - records.keys()}
    if kept:
        print(
            f"{len(records) - n_stored} committed records have today's settings, data and code, and are reused.",
            file=sys.stderr,
        )
    # One seed of everything comes first: it meets any failure early, and compiles each step only once.
    missing = sorted((plan for name, plan in plans.items() if name not in records), key=lambda p: p.config["seed"])
    print(f"{n_stored} runs are in the store and {len(missing)} are missing.", file=sys.stderr)
    if missing:
        finished = (
            launch_all(missing, [*expansion.neutral, *expansion.launcher])
            if expansion.launcher
            else run_all(missing, workers, describe)
        )
        for plan, record in tqdm(finished, total=len(missing), unit="run", smoothing=0, disable=None):
            records[plan.run_name] = record
            if "error" in record:
                label = f"{labels[plan.run_name]} seed={plan.config['seed']}"
                tqdm.write(f"error: {label}: {record['error']}", file=sys.stderr)
    return records
