"""From the names of experiments to their plans, and from those to their results."""

import os
import re
import sys
from pathlib import Path
from typing import Any

from corrnet_lab.bundled import EXPERIMENTS, RESULTS
from corrnet_lab.cli.expansion import Expansion
from corrnet_lab.cli.planning import by_key
from corrnet_lab.cli.tuned_rows import Searches
from corrnet_lab.data.needs import provide
from corrnet_lab.errors import CorrNetLabError, suggest
from corrnet_lab.plugins import plugins_in_use
from corrnet_lab.reports.experiment import Experiment
from corrnet_lab.reports.labels import check_labels
from corrnet_lab.reports.results import Results, key_of, records_path
from corrnet_lab.runs import store
from corrnet_lab.runs.history import settings_key
from corrnet_lab.runs.plan import Plan
from corrnet_lab.runs.records import Record, read_record
from corrnet_lab.tuning.benchmarks import write_winners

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
            key_of(row): expansion.plans(row, each.seeds, each.paper_data.overrides_after(expansion.changes))
            for row in each.runs()
        }
        for name, each in experiments.items()
    }
    expansion.check_all_used()
    return plans


def reusable(experiments: dict[str, Experiment], expansion: Expansion, plans: Plans) -> dict[str, Record]:
    """The committed records of the tables that these extend, by the name of the run that each can stand for.

    A name covers settings, data and code. A table whose rows are `as_recorded` leaves the code out of account.
    """
    kept: dict[str, Record] = {}
    for name, each in experiments.items():
        if each.extends and not expansion.out:
            runs = read_record(records_path(RESULTS, each.extends))["runs"].values()
            records = [record for seeds in runs for record in seeds if "error" not in record]
            kept |= {record["name"]: record for record in records}
            alike = {_identity(record["config"], record["data"]): record for record in records if each.as_recorded}
            found = ((plan, alike.get(_identity(plan.config, plan.checksums))) for plan in flat(plans[name]))
            kept |= {plan.run_name: record for plan, record in found if record}
    return kept


def _identity(config: dict[str, Any], checksums: dict[str, str]) -> str:
    return repr([settings_key(config), config["seed"], sorted(checksums.items())])


def flat(rows: dict[str, list[Plan]]) -> list[Plan]:
    return [plan for seeds in rows.values() for plan in seeds]


def measure(experiments: dict[str, Experiment], expansion: Expansion, winners: Path | None = None) -> list[Results]:
    """The searches come first. Those of a bundled benchmark are written into the results folder `winners`."""
    plans, searches = planned(experiments, expansion), Searches(experiments.values(), expansion)
    if searches.wanted:
        for request, account in searches.run():
            if winners and request.benchmark.name and account["score"] is not None and "incomplete" not in account:
                write_winners(winners, request.benchmark.name, {request.name: account})
        plans = planned(experiments, expansion)
    kept = reusable(experiments, expansion, plans)
    missing = [
        plan
        for rows in plans.values()
        for plan in flat(rows)
        if not (plan.run_name in kept or store.stored_record(plan))
    ]
    provide(needs := expansion.inventory.needs(missing))
    if any(need.derived for need in needs):  # a run's name covers their checksums
        expansion.inventory.forget()
        kept = reusable(experiments, expansion, plans := planned(experiments, expansion))
    labelled = [(f"{name}: {key}", plan) for name in plans for key, seeds in plans[name].items() for plan in seeds]
    reused = {plan.run_name for _, plan in labelled if plan.run_name in kept and not store.stored_record(plan)}
    if kept:
        alike = (
            "settings and data" if any(each.as_recorded for each in experiments.values()) else "settings, data and code"
        )
        print(f"{len(reused)} committed records have today's {alike}, and are reused.", file=sys.stderr)
    records = kept | expansion.workers.records([each for each in labelled if each[1].run_name not in reused])
    return [
        Results(
            name,
            experiments[name],
            {key: [records[plan.run_name] for plan in seeds] for key, seeds in rows.items()},
            expansion.changes,
            [os.path.relpath(name) if name.endswith(".py") else name for name in plugins_in_use()],
            {key: searches.accounts[key] for key in rows if key in searches.accounts},
        )
        for name, rows in plans.items()
    ]
