"""`experiment=NAME`, which runs what is missing and writes the results, and `report=NAME`, which only writes."""

import sys
from pathlib import Path

from corrnet_lab.bundled import EXPERIMENTS
from corrnet_lab.cli.configs import composing
from corrnet_lab.cli.expansion import Expansion
from corrnet_lab.cli.measuring import experiment_files, flat, measure, planned, reusable
from corrnet_lab.cli.planning import by_key, workers_of
from corrnet_lab.cli.preview import preview, trials_of
from corrnet_lab.cli.tuned_rows import Searches
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.files import folder_of
from corrnet_lab.reports import publish
from corrnet_lab.reports.experiment import Experiment
from corrnet_lab.reports.reading import read_experiment
from corrnet_lab.reports.results import Results, key_of, records_path
from corrnet_lab.reports.tables import markdown_table
from corrnet_lab.reports.verdict import verdict


def run_experiments(names: str, overrides: list[str], train: bool) -> None:
    files = experiment_files(names)
    experiments = {name: read_experiment(path) for name, path in files.items()}
    with composing():
        expansion = Expansion(overrides)
        folder, spare = (
            folder_of("results", expansion.config.results),
            folder_of("out", expansion.config.out) / "results",
        )
        if train:
            are_ours = not expansion.changes and all(path.parent == EXPERIMENTS for path in files.values())
            chosen = _suited(experiments, expansion) if names == "all" else experiments
            everything = measure(chosen, expansion, folder if are_ours else None)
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


def preview_experiments(names: str, overrides: list[str]) -> list[str]:
    """What `experiment=NAMES` would download and run: a line for each row, or with several for each experiment."""
    experiments = {name: read_experiment(path) for name, path in experiment_files(names).items()}
    with composing():
        expansion = Expansion(overrides)
        experiments = _suited(experiments, expansion) if names == "all" else experiments
        plans, searches = planned(experiments, expansion), Searches(experiments.values(), expansion)
        trials = {key: trials_of(searches.wanted[key], first) for key, first in searches.first_trials().items()}
    kept = reusable(experiments, expansion, plans)
    plans = {name: {key: trials.get(key, []) + seeds for key, seeds in rows.items()} for name, rows in plans.items()}
    groups = {name: flat(rows) for name, rows in plans.items()}
    if len(plans) == 1:
        ((name, rows),), groups = plans.items(), {}
        for place in experiments[name].places():
            groups.setdefault(place.row, []).extend(rows.get(key_of(place.overrides), []) if place.metric else [])
        groups = {row: of_row for row, of_row in groups.items() if not experiments[name].rows[row].less}
    return list(preview(groups, expansion.inventory, workers_of(expansion.config), kept=kept))


def _suited(experiments: dict[str, Experiment], expansion: Expansion) -> dict[str, Experiment]:
    """Those whose task can use the dataset that the user named."""
    is_named = "dataset" in by_key(expansion.shared)
    suited = {
        name: each
        for name, each in experiments.items()
        if not (is_named and "dataset" in each.fixed) and all(map(expansion.suits, each.runs()))
    }
    if left_out := [name for name in experiments if name not in suited]:
        print(f"Left out, since they need another kind of dataset: {', '.join(left_out)}.", file=sys.stderr)
    return suited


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
    done = {name: path for name, path in experiment_files("all").items() if records_path(folder, name).exists()}
    everything = [Results.read(name, read_experiment(path), folder) for name, path in done.items()]
    if everything and not publish.write_page(everything, folder):
        print(f"{folder / 'README.md'} is not a generated page, so it is left as it is.", file=sys.stderr)
    print(f"Results folder: {folder}")
