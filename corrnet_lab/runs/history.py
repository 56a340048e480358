"""What earlier runs with the same settings took, as the records of experiments tell."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from corrnet_lab.declaring import settings_of
from corrnet_lab.digest import scientific
from corrnet_lab.registry import known_class
from corrnet_lab.runs import store
from corrnet_lab.runs.plan import PARTS, Plan
from corrnet_lab.runs.records import Record, read_record


class Cost(NamedTuple):
    """The seconds of each fit with its evaluations, on one core, and how many runs no record tells of."""

    seconds: list[float]
    n_unknown: int

    def wall_seconds(self, n_workers: int) -> float:
        return max(sum(self.seconds) / n_workers, *self.seconds, 0)


class History:
    def __init__(self, folder: Path) -> None:
        self._seconds: dict[str, list[dict[str, float]]] = {}
        for _, record in recorded_runs(folder):
            self._seconds.setdefault(settings_key(record["config"]), []).append(record["seconds"])

    def cost(self, plans: Sequence[Plan]) -> Cost:
        """A fit counts once, and not at all if it is in the store or only joins other fits."""
        seconds: dict[str, float] = {}
        n_unknown, planned = 0, {plan.fit_name for plan in plans}
        for plan in plans:
            if not (known := self._seconds.get(settings_key(plan.config))):
                n_unknown += 1
                continue
            if plan.fit_name not in seconds:
                parts = plan.inner_plans()
                joins = bool(parts) and all(part.fit_name in planned or store.has_fit(part) for part in parts)
                seconds[plan.fit_name] = 0 if joins or store.has_fit(plan) else fmean(each["fit"] for each in known)
            seconds[plan.fit_name] += fmean(each["evaluate"] for each in known)
        return Cost(list(seconds.values()), n_unknown)


def recorded_runs(folder: Path, mentioning: str = "") -> Iterator[tuple[str, Record]]:
    """The finished runs of each experiment in a results folder, with its name. `mentioning` spares parsing others."""
    for path in sorted(folder.glob("records/*.json")):
        if mentioning.encode() in path.read_bytes():
            runs = read_record(path)["runs"].values()
            yield from ((path.stem, record) for seeds in runs for record in seeds if "error" not in record)


def settings_key(config: dict[str, Any]) -> str:
    """The same for runs that differ only in their seed and their device."""
    return json.dumps(scientific({part: _completed(config[part]) for part in PARTS}), sort_keys=True, default=repr)


def _completed(section: dict[str, Any]) -> dict[str, Any]:
    """A setting that is newer than a record had, in effect, its default."""
    declared = settings_of(cls) if (cls := known_class(section.get("_target_", ""))) else {}
    defaults = {name: each.default for name, each in declared.items()}
    items = ((key, value) for key, value in (defaults | section).items() if key != "random_state")
    return {key: _completed(value) if isinstance(value, dict) else value for key, value in items}
