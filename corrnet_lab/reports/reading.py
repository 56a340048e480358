"""Reading an experiment's YAML file, and refusing one that contradicts itself."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import yaml
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from corrnet_lab.bundled import EXPERIMENTS
from corrnet_lab.errors import CorrNetLabError, suggest
from corrnet_lab.reports.experiment import FIGURES, HIGHEST, LOWEST, NO_BEST, Column, Experiment
from corrnet_lab.reports.extending import extended


def read_experiment(path: Path) -> Experiment:
    try:
        if isinstance(given := _in_full(OmegaConf.load(path)), DictConfig) and "extends" in given:
            experiment = extended(_bundled(str(given.extends)), given)
        else:
            experiment = cast(Experiment, OmegaConf.to_object(OmegaConf.merge(OmegaConf.structured(Experiment), given)))
        _spell_out_means(experiment)
        _check(experiment)
    except (OmegaConfBaseException, yaml.YAMLError, TypeError, ValueError) as error:
        raise CorrNetLabError(f"'{path}' is not a valid experiment: {' '.join(str(error).split())}") from error
    return experiment


def _bundled(name: str) -> Experiment:
    if name not in (names := sorted(path.stem for path in EXPERIMENTS.glob("*.yaml"))):
        raise ValueError(f"it extends {name!r}, which is unknown. {suggest(name, names)}")
    return read_experiment(EXPERIMENTS / f"{name}.yaml")


def _in_full(given: Any) -> Any:
    """A file may give one dataset for a list of them, and a metric for a whole column."""
    if isinstance(given, DictConfig):
        if isinstance(given.get("dataset"), str):
            given.dataset = [given.dataset]
        if isinstance(given.get("columns"), DictConfig):
            given.columns = {key: {"metric": to} if isinstance(to, str) else to for key, to in given.columns.items()}
    return given


def _spell_out_means(experiment: Experiment) -> None:
    """A row's `paper` and `metrics` count the columns as they were written, so they get gaps for the hidden ones."""
    columns: dict[str, Column] = {}
    for label, column in experiment.columns.items():
        parts = {
            f"{label} ({x})": replace(
                column, overrides=[each.replace("{x}", str(x)) for each in column.overrides], mean_over=[], hidden=True
            )
            for x in column.mean_over
        }
        for row in experiment.rows.values() if parts else ():
            if row.metrics:
                raise ValueError("mean_over cannot go with a row's own metrics.")
            row.paper[len(columns) : len(columns)] = [None] * len(parts) * (len(row.paper) > len(columns))
        mean = replace(column, metric="", overrides=[], mean_over=[], mean_of=list(parts)) if parts else column
        columns |= parts | {label: mean}
    experiment.columns = columns


def _check(experiment: Experiment) -> None:
    if not (experiment.rows and experiment.columns and experiment.seeds):
        raise ValueError("it needs rows, columns and seeds.")
    if len(set(experiment.seeds)) < len(experiment.seeds):
        raise ValueError(f"the seeds {experiment.seeds} repeat.")
    if experiment.figure == "lines" and not experiment.axis:
        raise ValueError("a figure of lines needs an axis.")
    for place in experiment.places():
        if any(override.startswith("seed=") for override in place.overrides):
            raise ValueError(f"the row {place.row!r} sets seed=. List the seeds under `seeds`.")
        if place.fitted and place.paper is None:
            raise ValueError(f"the row {place.row!r} has no published value in {place.measure!r} to be `fitted`.")
        if experiment.figure == "reconstructions" and "task.examples=true" not in place.overrides:
            raise ValueError("a figure of reconstructions needs the override task.examples=true.")
        if experiment.nearest and ("task=words" not in place.overrides or len(experiment.rows) > 1):
            raise ValueError("a table of nearest words needs one row, and the override task=words.")
    named: list[tuple[str, Sequence[str]]] = [(experiment.figure, FIGURES)] if experiment.figure else []
    for index, (label, row) in enumerate(experiment.rows.items()):
        if max(len(row.paper), len(row.metrics)) > len(experiment.columns):
            raise ValueError(f"the row {label!r} has more values than there are columns.")
        if row.less and (len(row.less) != 2 or row.overrides or row.metrics):
            raise ValueError(f"the row {label!r} needs two rows under `less`, and no overrides or metrics.")
        named += [(other, tuple(experiment.rows)[:index]) for other in row.less]
        named += [(column, tuple(experiment.columns)) for column in row.fitted]
    named += [(column, tuple(experiment.columns)) for column in experiment.decimals]
    for index, (label, column) in enumerate(experiment.columns.items()):
        if bool(column.metric) == bool(column.mean_of):
            raise ValueError(f"the column {label!r} needs either a metric or mean_of.")
        named += [(part, tuple(experiment.columns)[:index]) for part in column.mean_of]
        named += [(row, tuple(experiment.rows)) for row in column.only]
        named += [(column.best, (HIGHEST, LOWEST, NO_BEST))] if column.best is not None else []
    for claim in experiment.claims:
        named += [(row, tuple(experiment.rows)) for higher, lower in claim.above for row in (higher, lower)]
        named += [(column, tuple(experiment.columns)) for column in claim.columns]
    for name, choices in named:
        if name not in choices:
            raise ValueError(f"{name!r} is unknown. {suggest(name, choices)}")
