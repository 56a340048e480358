"""An experiment's cells, computed from the records that are kept beside its table."""

import shlex
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

from corrnet_lab.errors import CorrNetLabError, suggest
from corrnet_lab.reports.experiment import Experiment, Place
from corrnet_lab.reports.intervals import half_width, resampled_scores
from corrnet_lab.runs.records import Record, read_record, write_record

FAILED, MISSING, BEYOND_DATA = "failed", "missing", "n/a"
FIT_SECONDS = "fit_seconds"


@dataclass(frozen=True)
class Cell:
    """`problem` is FAILED if any seed failed: a mean over the seeds that happened to work would mislead.

    A cell with neither a problem nor `values` asks for more than the data has: a size, or a language.
    """

    place: Place
    records: list[Record]
    values: list[float]
    problem: str | None
    stand_in: bool
    interval: tuple[float, float] | None = None
    parts: Sequence["Cell"] = ()

    @property
    def runs(self) -> list[Record]:
        """Its records or, for a mean, those of its `parts`."""
        return self.records + [record for part in self.parts for record in part.runs]

    @property
    def resampled(self) -> Any:
        if not self.parts:
            return resampled_scores(self.records, self.place.metric)
        parts = [part.resampled for part in self.parts]
        return None if any(part is None for part in parts) else sum(parts) / len(parts)

    def interval_against(self, other: "Cell") -> tuple[float, float] | None:
        """That of this mean less the other's, if both keep their scores on resamples of the test items."""
        if (ours := self.resampled) is None or (theirs := other.resampled) is None:
            return None
        width = half_width(ours - theirs, self.values, other.values)
        return self.mean - other.mean - width, self.mean - other.mean + width

    @property
    def blank(self) -> str:
        return self.problem or BEYOND_DATA

    @property
    def mean(self) -> float:
        return statistics.fmean(self.values)

    @property
    def std(self) -> float | None:
        return statistics.stdev(self.values) if len(self.values) > 1 else None


@dataclass(frozen=True)
class Results:
    """What an experiment measured.

    `source` is what the user gave as `experiment=`, and `changes` are the overrides that they added.
    `runs` has, under each row's overrides, a record or an error per seed, and `searches` the account of any search.
    """

    source: str
    experiment: Experiment
    runs: dict[str, list[Record]]
    changes: list[str]
    plugins: list[str] = field(default_factory=list)
    searches: dict[str, dict[str, Any]] = field(default_factory=dict)

    @classmethod
    def read(cls, source: str, experiment: Experiment, folder: Path) -> Self:
        if not (path := records_path(folder, source)).exists():
            raise CorrNetLabError(f"There are no records at '{path}'. Make them with -m experiment={source}.")
        stored = read_record(path)
        return cls(
            source, experiment, stored["runs"], stored["changes"], stored.get("plugins", []), stored.get("searches", {})
        )

    def write(self, folder: Path) -> None:
        searches = {"searches": self.searches} if self.searches else {}
        content = {"changes": self.changes, "plugins": self.plugins, "runs": self.runs} | searches
        write_record(records_path(folder, self.source), content)

    def would_spoil(self, folder: Path) -> bool:
        """Whether these are changed or incomplete results, where `folder` has unchanged and complete ones."""
        if self._is_reference() or not records_path(folder, self.source).exists():
            return False
        return self.read(self.source, self.experiment, folder)._is_reference()

    def _is_reference(self) -> bool:
        return not self.changes and not any("error" in record for seeds in self.runs.values() for record in seeds)

    @property
    def name(self) -> str:
        return Path(self.source).stem

    def cells(self) -> list[Cell]:
        return [cell for cell in self.all_cells if not self.experiment.columns[cell.place.measure].hidden]

    @cached_property
    def all_cells(self) -> list[Cell]:
        """With those of the hidden columns."""
        cells: dict[tuple[str, str, float | None], Cell] = {}
        for place in self.experiment.places():
            parts = [cells[place.row, part, place.x] for part in self.experiment.columns[place.measure].mean_of]
            rivals = [cells[row, place.measure, place.x] for row in self.experiment.rows[place.row].less]
            if rivals:
                cell = _difference(rivals, place)
            else:
                cell = _combined(parts, place, statistics.fmean) if parts else self._cell(place)
            cells[place.row, place.measure, place.x] = cell
        return list(cells.values())

    def label(self, row: str) -> str:
        """A row's name, with whatever its task remarked on how it was measured."""
        return row + (f" ({'; '.join(remarks)})" if (remarks := self.remarks(row)) else "")

    def remarks(self, row: str) -> list[str]:
        """What stood in for the row's published method."""
        return _texts("remark", [cell for cell in self.cells() if cell.place.row == row])

    def model(self, row: str) -> str:
        """The class of a row's model, or "" if it has no record."""
        records = (record for cell in self.cells() if cell.place.row == row for record in cell.runs)
        return next(
            (each["config"]["model"]["_target_"].rpartition(".")[2] for each in records if "config" in each), ""
        )

    @property
    def notes(self) -> list[str]:
        return self.experiment.notes + self._data_notes() + self._search_notes()

    def _data_notes(self) -> list[str]:
        """One that holds for only some columns names them."""
        measured, notes = [cell for cell in self.cells() if cell.values], []
        for text in _texts("table_note", self.cells()):
            columns = dict.fromkeys(cell.place.measure for cell in measured if text in _texts("table_note", [cell]))
            everywhere = all(cell.place.measure in columns for cell in measured)
            notes.append(text if everywhere or not columns else f"{', '.join(columns)}: {text}")
        return notes

    def _search_notes(self) -> list[str]:
        """The budget, and each winner that lies at the edge of a range."""
        edges: dict[str, dict[str, None]] = {}
        for cell in self.cells():
            searches = (self.searches.get(key_of(part.place.overrides), {}) for part in cell.parts or [cell])
            for name in (name for search in searches for name in search.get("at_edge", [])):
                edges.setdefault(f"{cell.place.row}'s {name.partition('.')[2]}", {})[cell.place.measure] = None
        budgets = " or ".join(sorted({str(search["budget"]) for search in self.searches.values()}))
        flagged = "; ".join(f"{setting} ({', '.join(columns)})" for setting, columns in edges.items())
        notes = [f"Each tuned row had a search of {budgets} trials on validation data."] * bool(budgets)
        if n_incomplete := sum("incomplete" in search for search in self.searches.values()):
            notes.append(f"In {n_incomplete} of the searches, some trials could not be run.")
        return notes + [f"Winners at the edge of their range: {flagged}."] * bool(flagged)

    def _cell(self, place: Place) -> Cell:
        if not place.metric:
            return Cell(place, [], [], None, False)
        records = self.runs.get(key_of(place.overrides), [])
        measured = [record for record in records if "error" not in record]
        problem = FAILED if len(measured) < len(records) else None if key_of(place.overrides) in self.runs else MISSING
        values = [value for record in measured if (value := self._value(place, record)) is not None]
        datasets = {record["config"]["dataset"]["_target_"].rpartition(".")[2].lower() for record in measured}
        stand_in = bool(datasets - {name.lower() for name in self.experiment.dataset})
        stand_in &= not self.experiment.columns[place.measure].added
        return Cell(place, records, [] if problem else values, problem, stand_in)

    def _value(self, place: Place, record: Record) -> float | None:
        metrics, axis = record["metrics"], self.experiment.axis
        if place.metric in metrics:
            return metrics[place.metric]
        if place.metric == FIT_SECONDS:
            return record["seconds"]["fit"]
        if self.experiment.partial:
            return None
        if axis and any(place.metric.replace(str(place.x), str(x)) in metrics for x in axis.values):
            return None
        remedy = suggest(place.metric, metrics)
        raise CorrNetLabError(f"{self.name}: the row {place.row!r} has no metric {place.metric!r}. {remedy}")

    @property
    def title(self) -> str:
        remarks = ["stand-in data"] * any(cell.stand_in for cell in self.cells()) + self.changes
        return self.experiment.title + (f" ({'; '.join(remarks)})" if remarks else "")

    @property
    def command(self) -> str:
        plugins = [f"plugins={','.join(self.plugins)}"] * bool(self.plugins)
        return shlex.join(["python", "run.py", "-m", f"experiment={self.source}", *plugins, *self.changes])


def _texts(key: Literal["remark", "table_note"], cells: list[Cell]) -> list[str]:
    return sorted({text for cell in cells for record in cell.runs if (text := record.get(key))})


def _difference(rivals: list[Cell], place: Place) -> Cell:
    cell = _combined(rivals, place, lambda pair: pair[0] - pair[1])
    return replace(cell, parts=(), interval=rivals[0].interval_against(rivals[1]) if cell.values else None)


def _combined(parts: list[Cell], place: Place, combine: Callable[[Sequence[float]], float]) -> Cell:
    problem = next((part.problem for part in parts if part.problem), None)
    n_seeds = max(len(part.values) for part in parts)
    # A part that has no randomness ran once, and counts for every seed.
    by_seed = zip(*(part.values * (n_seeds if len(part.values) == 1 else 1) for part in parts), strict=False)
    return Cell(place, [], list(map(combine, by_seed)), problem, any(part.stand_in for part in parts), parts=parts)


def key_of(overrides: Sequence[str]) -> str:
    return " ".join(overrides)


def records_path(folder: Path, source: str) -> Path:
    return folder / "records" / f"{Path(source).stem}.json"
