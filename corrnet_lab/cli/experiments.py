"""`experiment=NAME`, which runs what is missing and writes the results, and `report=NAME`, which only writes."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

from hydra import initialize_config_dir
from tqdm import tqdm

from corrnet_lab import checks
from corrnet_lab.cli.bundled import CONF, EXPERIMENTS
from corrnet_lab.cli.expansion import Expansion
from corrnet_lab.cli.explain import describe
from corrnet_lab.cli.launching import launch_all
from corrnet_lab.cli.planning import by_key
from corrnet_lab.errors import CorrNetLabError, suggest
from corrnet_lab.files import folder_of
from corrnet_lab.reports import publish
from corrnet_lab.reports.experiment import Experiment, read_experiment
from corrnet_lab.reports.results import Results, key_of, records_path
from corrnet_lab.reports.tables import markdown_table
from corrnet_lab.reports.verdict import verdict
from corrnet_lab.runs import store
from corrnet_lab.runs.parallel import run_all
from corrnet_lab.runs.plan import Plan
from corrnet_lab.runs.records import Record


def run_experiments(names: str, overrides: list[str], train: bool) -> None:
    experiments = {name: read_experiment(path) for name, path in _files(names).items()}
    with initialize_config_dir(str(CONF), version_base="1.3"):
        expansion = Expansion(overrides)
        folder, spare = (
            folder_of("results", expansion.config.results),
            folder_of("out", expansion.config.out) / "results",
        )
        if train:
            everything = _measure(_suited(experiments, expansion) if names == "all" else experiments, expansion)
        elif expansion.changes:
            raise CorrNetLabError(f"report= runs nothing, so {expansion.changes[0]!r} cannot apply. Use experiment=.")
        else:
            wanted = [name for name in experiments if names != "all" or records_path(folder, name).exists()]
            everything = [Results.read(name, experiments[name], folder) for name in wanted or experiments]
    used = []
    for results in everything:
        spoils = "results" not in by_key(overrides) and results.would_spoil(folder)
        if spoils:
            print(f"{results.name} is changed or incomplete, so the one in {folder} is kept.", file=sys.stderr)
        used.append(spare if spoils else folder)
        _publish(results, used[-1], measured=train)
    for each in dict.fromkeys(used):
        _write_page(each)
    if problems := sum(cell.problem is not None for results in everything for cell in results.cells()):
        raise CorrNetLabError(f"{problems} cells failed or are missing. Fix the cause; finished cells will not rerun.")


def _files(names: str) -> dict[str, Path]:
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


def _suited(experiments: dict[str, Experiment], expansion: Expansion) -> dict[str, Experiment]:
    """Those whose task can use the dataset that the user named."""
    suited = {name: each for name, each in experiments.items() if all(map(expansion.suits, each.runs()))}
    if left_out := [name for name in experiments if name not in suited]:
        print(f"Left out, since they need another kind of dataset: {', '.join(left_out)}.", file=sys.stderr)
    return suited


def _measure(experiments: dict[str, Experiment], expansion: Expansion) -> list[Results]:
    for experiment in experiments.values():
        if fixed := experiment.varied() & by_key(expansion.changes).keys():
            raise CorrNetLabError(f"{min(fixed)} is the axis of {experiment.title!r}, or depends on it; leave it out.")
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
    labelled = [(f"{name}: {key}", plan) for name in plans for key, seeds in plans[name].items() for plan in seeds]
    records = _records(labelled, expansion)
    return [
        Results(
            name,
            experiments[name],
            {key: [records[plan.run_name] for plan in seeds] for key, seeds in rows.items()},
            expansion.changes,
        )
        for name, rows in plans.items()
    ]


def _records(labelled: Sequence[tuple[str, Plan]], expansion: Expansion) -> dict[str, Record]:
    """A record or an error for each plan, by the name of its run."""
    checks.integer("workers", workers := expansion.config.workers, 1, checks.AUTO)
    labels = {plan.run_name: label for label, plan in labelled}
    plans = {plan.run_name: plan for _, plan in labelled}
    records = {name: record for name, plan in plans.items() if (record := store.stored_record(plan))}
    # One seed of everything comes first: it meets any failure early, and compiles each step only once.
    missing = sorted((plan for name, plan in plans.items() if name not in records), key=lambda p: p.config["seed"])
    print(f"{len(records)} runs are in the store and {len(missing)} are missing.", file=sys.stderr)
    if missing:
        finished = (
            launch_all(missing, [*expansion.neutral, *expansion.launcher])
            if expansion.launcher
            else run_all(missing, None if workers == checks.AUTO else int(workers), describe)
        )
        for plan, record in tqdm(finished, total=len(missing), unit="run", smoothing=0, disable=None):
            records[plan.run_name] = record
            if "error" in record:
                label = f"{labels[plan.run_name]} seed={plan.config['seed']}"
                tqdm.write(f"error: {label}: {record['error']}", file=sys.stderr)
    return records


def _publish(results: Results, folder: Path, measured: bool) -> None:
    if measured:
        results.write(folder)
    publish.write_tables(results, folder)
    if results.experiment.figure:
        try:
            publish.write_figure(results, folder)
        except CorrNetLabError as error:  # its original images are not in the records
            if measured:
                raise
            print(f"{results.name} is not redrawn. {error}", file=sys.stderr)
    print(f"{results.title}\n{markdown_table(results)}\n{verdict(results)}\n")


def _write_page(folder: Path) -> None:
    done = {name: path for name, path in _files("all").items() if records_path(folder, name).exists()}
    everything = [Results.read(name, read_experiment(path), folder) for name, path in done.items()]
    if everything and not publish.write_page(everything, folder):
        print(f"{folder / 'README.md'} is not a generated page, so it is left as it is.", file=sys.stderr)
    print(f"Results folder: {folder}")
