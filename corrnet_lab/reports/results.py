"""An experiment's cells, computed from the records that are kept beside its table."""

import shlex
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from corrnet_lab.errors import CorrNetLabError, suggest
from corrnet_lab.reports.experiment import Experiment, Place
from corrnet_lab.runs.records import Record, read_record, write_record

FAILED, MISSING = "failed", "missing"


@dataclass(frozen=True)
class Cell:
    """`problem` is FAILED if any seed failed: a mean over the seeds that happened to work would mislead."""

    place: Place
    records: list[Record]
    problem: str | None
    stand_in: bool

    @property
    def values(self) -> list[float]:
        return [] if self.problem else [record["metrics"][self.place.metric] for record in self.records]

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
    `runs` has, under each row's overrides, a record or an error per seed.
    """

    source: str
    experiment: Experiment
    runs: dict[str, list[Record]]
    changes: list[str]

    @classmethod
    def read(cls, source: str, experiment: Experiment, folder: Path) -> Self:
        if not (path := records_path(folder, source)).exists():
            raise CorrNetLabError(f"There are no records at '{path}'. Make them with -m experiment={source}.")
        stored = read_record(path)
        return cls(source, experiment, stored["runs"], stored["changes"])

    def write(self, folder: Path) -> None:
        write_record(records_path(folder, self.source), {"changes": self.changes, "runs": self.runs})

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
        return [self._cell(place) for place in self.experiment.places()]

    def _cell(self, place: Place) -> Cell:
        records = self.runs.get(key_of(place.overrides), [])
        measured = [record for record in records if "error" not in record]
        for record in measured:
            if place.metric not in record["metrics"]:
                remedy = suggest(place.metric, record["metrics"])
                raise CorrNetLabError(f"{self.name}: the row {place.row!r} has no metric {place.metric!r}. {remedy}")
        problem = MISSING if not records else FAILED if len(measured) < len(records) else None
        datasets = {record["config"]["dataset"]["_target_"].rpartition(".")[2].lower() for record in measured}
        return Cell(place, records, problem, bool(datasets - {self.experiment.dataset.lower()}))

    @property
    def title(self) -> str:
        remarks = ["stand-in data"] * any(cell.stand_in for cell in self.cells()) + self.changes
        return self.experiment.title + (f" ({'; '.join(remarks)})" if remarks else "")

    @property
    def command(self) -> str:
        return shlex.join(["python", "run.py", "-m", f"experiment={self.source}", *self.changes])


def key_of(overrides: Sequence[str]) -> str:
    return " ".join(overrides)


def records_path(folder: Path, source: str) -> Path:
    return folder / "records" / f"{Path(source).stem}.json"
