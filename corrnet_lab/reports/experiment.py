"""What an experiment's YAML file may say."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

FIGURES = ("lines", "reconstructions", "fit_times")
HIGHEST, LOWEST, NO_BEST = "highest", "lowest", "none"


@dataclass
class Row:
    """`paper` and `metrics` are in the order of the columns. `extra` marks a row that the paper lacks.

    `like_for_like` is false where the published values are for another model, and so count for no verdict.
    Nor do those in the columns under `fitted`, from which a setting or the method was inferred.
    A row with `less` runs nothing: it is the first of two earlier rows less the second, seed by seed.
    """

    overrides: list[str] = field(default_factory=list)
    paper: list[float | None] = field(default_factory=list)
    metrics: list[str] = field(default_factory=list)
    extra: bool = False
    like_for_like: bool = True
    less: list[str] = field(default_factory=list)
    fitted: list[str] = field(default_factory=list)


@dataclass
class Column:
    """A `metric` of runs with further `overrides`, or else the `mean_of` earlier columns, seed by seed.

    Columns that name another `panel` go into a block of their own. With `only`, all other rows show n/a.
    `best` says which value is marked, where the metric's name does not. `quantity` names the values in a figure.
    An `added` column is on a dataset that stands in for nothing.
    One with `mean_over` is read as the mean of a `hidden` column for each value, which replaces {x} in its overrides.
    """

    metric: str = ""
    overrides: list[str] = field(default_factory=list)
    mean_of: list[str] = field(default_factory=list)
    panel: str = ""
    only: list[str] = field(default_factory=list)
    best: str | None = None
    quantity: str = ""
    added: bool = False
    mean_over: list[Any] = field(default_factory=list)
    hidden: bool = False

    def metric_of(self, label: str, row: Row, index: int) -> str:
        if self.only and label not in self.only:
            return ""
        return row.metrics[index] if index < len(row.metrics) else self.metric


@dataclass
class PaperData:
    """For an experiment that runs on a stand-in by default.

    `settings` are the overrides, or just their keys, that switch to the paper's data and say where it is.
    `overrides` apply to all rows after such a switch.
    """

    settings: list[str] = field(default_factory=list)
    overrides: list[str] = field(default_factory=list)

    def allows(self, change: str) -> bool:
        return change in self.settings or change.partition("=")[0] in self.settings

    def overrides_after(self, changes: Sequence[str]) -> list[str]:
        return self.overrides if any(change in self.settings for change in changes) else []


@dataclass
class Claim:
    """In each pair of `above`, the first row beats the second, in `columns` or else in all columns."""

    says: str
    above: list[list[str]]
    columns: list[str] = field(default_factory=list)


@dataclass
class Axis:
    """Repeats every column for each value of one `setting`, or else for each value of {x} in its metric."""

    label: str
    values: list[int | float]
    setting: str | None = None
    log: bool = False


class Place(NamedTuple):
    """One cell, before it is measured. `fitted` is true if a setting or the method was inferred from `paper`."""

    row: str
    measure: str
    x: float | None
    metric: str
    overrides: tuple[str, ...]
    paper: float | None
    fitted: bool = False

    @property
    def column(self) -> str:
        return self.measure if self.x is None else f"{self.measure}, {self.x}"


@dataclass
class Experiment:
    title: str
    # The classes of the paper's dataset, if it has one here. Cells from any other are labelled as stand-ins.
    dataset: list[str]
    columns: dict[str, Column]
    rows: dict[str, Row]
    overrides: list[str] = field(default_factory=list)
    # Further settings that a user cannot give, because the labels would become false.
    fixed: list[str] = field(default_factory=list)
    seeds: list[int] = field(default_factory=lambda: [0, 1, 2])
    # The headings of a row's label, whose parts are separated by " | ".
    header: list[str] = field(default_factory=lambda: ["Model"])
    tolerance: float = 0.0
    decimals: dict[str, int] = field(default_factory=dict)
    claims: list[Claim] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    axis: Axis | None = None
    # Whether a metric that a run lacks is n/a, and no mistake.
    partial: bool = False
    figure: str | None = None
    # What the values are, with their unit, for columns that do not say.
    quantity: str = ""
    paper_data: PaperData = field(default_factory=PaperData)
    # The published nearest words, by query and language. With these, the table shows words, not its columns.
    nearest: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    # The bundled experiment that this one adds to, and whose records it may reuse.
    extends: str | None = None
    # Whether an extension takes its rows from those records even if the code has changed.
    as_recorded: bool = False
    # The trials that every row gets, unless it says tuned=off.
    tune: int | None = None
    # Whether it shows a mean rank, and marks the rows that cannot be told from the best.
    ranked: bool = False

    def places(self) -> list[Place]:
        values: Sequence[float | None] = self.axis.values if self.axis else [None]
        setting = self.axis and self.axis.setting
        return [
            Place(
                label,
                measure,
                x,
                column.metric_of(label, row, index).replace("{x}", str(x)),
                (*self.overrides, *row.overrides, *column.overrides, *([f"{setting}={x}"] if setting else [])),
                row.paper[index] if index < len(row.paper) else None,
                measure in row.fitted,
            )
            for label, row in self.rows.items()
            for index, (measure, column) in enumerate(self.columns.items())
            for x in values
        ]

    def quantity_of(self, measure: str) -> str:
        """The label of an axis along which a column's values are drawn."""
        return self.columns[measure].quantity or self.quantity or measure

    def runs(self) -> list[tuple[str, ...]]:
        """The overrides of each run that the cells need."""
        measured = (place for place in self.places() if place.metric and not self.rows[place.row].less)
        return list(dict.fromkeys(place.overrides for place in measured))

    def is_extra(self, run: Sequence[str]) -> bool:
        return all(self.rows[place.row].extra for place in self.places() if place.overrides == tuple(run))

    def varied(self) -> set[str]:
        """The settings that tell its cells apart, and that a user therefore cannot give."""
        keys = {override.partition("=")[0] for column in self.columns.values() for override in column.overrides}
        keys |= {"dataset.language", "dataset.parallel"} if "direction" in keys else set()
        return keys | set(self.fixed) | ({self.axis.setting} if self.axis and self.axis.setting else set())
