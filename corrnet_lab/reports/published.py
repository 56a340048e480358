"""The published values that belong to a single run: those of the cells that were measured with its settings."""

from pathlib import Path

from corrnet_lab.reports.reading import read_experiment
from corrnet_lab.reports.results import Results
from corrnet_lab.runs.history import recorded_runs, settings_key
from corrnet_lab.runs.records import Record


def published_values(record: Record, experiments: Path, folder: Path) -> dict[str, tuple[float, str]]:
    """For each metric that has one, the published value and its table. `folder` has the experiments' records."""
    wanted = settings_key(record["config"])
    found: dict[str, tuple[float, str]] = {}
    alike = recorded_runs(folder, mentioning=record["config"]["dataset"]["_target_"])
    for name in dict.fromkeys(name for name, each in alike if settings_key(each["config"]) == wanted):
        if not (path := experiments / f"{name}.yaml").exists():
            continue
        results = Results.read(name, experiment := read_experiment(path), folder)
        for cell in [] if results.changes else results.cells():
            place = cell.place
            comparable = experiment.rows[place.row].like_for_like and not cell.stand_in
            same = any("config" in each and settings_key(each["config"]) == wanted for each in cell.records)
            if place.paper is not None and comparable and same:
                source = experiment.title.partition(":")[0] + ", from which we inferred a setting" * place.fitted
                found.setdefault(place.metric, (place.paper, source))
    return found
