"""The rules that all models of a benchmark are searched under, and the files of their winners."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from corrnet_lab.bundled import CONF, RESULTS
from corrnet_lab.files import write_atomically

WINNERS_FORMAT_VERSION = 1
# A real line break never occurs inside a JSON string, so this matches no text.
_TRIAL = re.compile(r'\{\n +"trial":.*?\n {4}\}', re.DOTALL)


@dataclass(frozen=True)
class Benchmark:
    """A model that has a setting under `fixed` gets that value, and one that has a setting under `offered` tries those.

    A winner's name is TASK/DATASET/MODEL. A task here may also be a direction, or any name for `+tuned_as=`.
    """

    name: str = ""
    tasks: list[str] = field(default_factory=list)
    datasets: list[str] = field(default_factory=list)
    fixed: dict[str, Any] = field(default_factory=dict)
    offered: dict[str, list[Any]] = field(default_factory=dict)


@cache
def benchmarks() -> list[Benchmark]:
    return [Benchmark(name, **rules) for name, rules in yaml.safe_load((CONF / "benchmarks.yml").read_bytes()).items()]


def benchmark_of(task: str, dataset: str) -> Benchmark:
    """Any other pair has no rules."""
    return next((each for each in benchmarks() if task in each.tasks and dataset in each.datasets), Benchmark())


@cache
def bundled_winners() -> dict[str, dict[str, Any]]:
    """The account of each search that ships with the package, by the name that `tuned=` takes."""
    return {name: account for each in benchmarks() for name, account in read_winners(RESULTS, each.name).items()}


def read_winners(results: Path, benchmark: str) -> dict[str, dict[str, Any]]:
    path = _path(results, benchmark)
    return json.loads(path.read_bytes())["searches"] if path.exists() else {}


def write_winners(results: Path, benchmark: str, accounts: Mapping[str, dict[str, Any]]) -> None:
    """These replace any of the same names. Each trial takes one line."""
    searches = dict(sorted((read_winners(results, benchmark) | dict(accounts)).items()))
    text = json.dumps({"format_version": WINNERS_FORMAT_VERSION, "searches": searches}, indent=1)
    write_atomically(_path(results, benchmark), _TRIAL.sub(lambda match: re.sub(r"\n *", " ", match[0]), text) + "\n")
    bundled_winners.cache_clear()


def _path(results: Path, benchmark: str) -> Path:
    return results / "tuned" / f"{benchmark}.json"
