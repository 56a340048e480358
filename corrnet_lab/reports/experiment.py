"""What an experiment's YAML file may say."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, cast

import yaml
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from corrnet_lab.errors import CorrNetLabError, suggest

FIGURES = ("lines", "reconstructions")


@dataclass
class Row:
    """`paper` and `metrics` are in the order of the columns. `extra` marks a row that the paper lacks."""

    overrides: list[str]
    paper: list[float | None] = field(default_factory=list)
    metrics: list[str] = field(default_factory=list)
    extra: bool = False


@dataclass
class Claim:
    """In each pair of `above`, the first row beats the second, in `columns` or else in all columns."""

    says: str
    above: list[list[str]]
    columns: list[str] = field(default_factory=list)


@dataclass
class Axis:
    """Repeats every column for each value of one setting."""

    label: str
    setting: str
    values: list[int | float]


class Place(NamedTuple):
    """One cell, before it is measured."""

    row: str
    measure: str
    x: float | None
    metric: str
    overrides: tuple[str, ...]
    paper: float | None

    @property
    def column(self) -> str:
        return self.measure if self.x is None else f"{self.measure}, {self.x}"


@dataclass
class Experiment:
    title: str
    # The class of the paper's dataset. Cells that were measured on any other are labelled as stand-ins.
    dataset: str
    columns: dict[str, str]
    rows: dict[str, Row]
    overrides: list[str] = field(default_factory=list)
    seeds: list[int] = field(default_factory=lambda: [0, 1, 2])
    # The headings of a row's label, whose parts are separated by " | ".
    header: list[str] = field(default_factory=lambda: ["Model"])
    tolerance: float = 0.0
    decimals: dict[str, int] = field(default_factory=dict)
    claims: list[Claim] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    axis: Axis | None = None
    figure: str | None = None

    def places(self) -> list[Place]:
        points: Sequence[tuple[float | None, list[str]]]
        points = [(x, [f"{self.axis.setting}={x}"]) for x in self.axis.values] if self.axis else [(None, [])]
        return [
            Place(
                label,
                measure,
                x,
                row.metrics[index] if index < len(row.metrics) else metric,
                (*self.overrides, *row.overrides, *at_x),
                row.paper[index] if index < len(row.paper) else None,
            )
            for label, row in self.rows.items()
            for index, (measure, metric) in enumerate(self.columns.items())
            for x, at_x in points
        ]


def read_experiment(path: Path) -> Experiment:
    try:
        merged = OmegaConf.merge(OmegaConf.structured(Experiment), OmegaConf.load(path))
        experiment = cast(Experiment, OmegaConf.to_object(merged))
        _check(experiment)
    except (OmegaConfBaseException, yaml.YAMLError, TypeError, ValueError) as error:
        raise CorrNetLabError(f"'{path}' is not a valid experiment: {' '.join(str(error).split())}") from error
    return experiment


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
        if experiment.figure == "reconstructions" and "task.examples=true" not in place.overrides:
            raise ValueError("a figure of reconstructions needs the override task.examples=true.")
    for label, row in experiment.rows.items():
        if max(len(row.paper), len(row.metrics)) > len(experiment.columns):
            raise ValueError(f"the row {label!r} has more values than there are columns.")
    named: list[tuple[str, Sequence[str]]] = [(experiment.figure, FIGURES)] if experiment.figure else []
    named += [(column, tuple(experiment.columns)) for column in experiment.decimals]
    for claim in experiment.claims:
        named += [(row, tuple(experiment.rows)) for higher, lower in claim.above for row in (higher, lower)]
        named += [(column, tuple(experiment.columns)) for column in claim.columns]
    for name, choices in named:
        if name not in choices:
            raise ValueError(f"{name!r} is unknown. {suggest(name, choices)}")
