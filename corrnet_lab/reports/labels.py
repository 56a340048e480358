"""The settings that an experiment's labels state, and that a user therefore cannot change."""

import re
from collections.abc import Sequence
from itertools import combinations

from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.reports.experiment import Experiment

# These say which model a row is.
IDENTITY = ("model", "model._target_", "model.variant", "model.first", "model.second")
# A table says by itself that its data is a stand-in, and no label names a file of tuned values.
UNSTATED = ("dataset", "tuned")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")


def check_labels(experiment: Experiment, changes: Sequence[str]) -> None:
    """Raise CorrNetLabError if one of the user's `changes` would make a label false."""
    stated = _stated(experiment)
    for change in changes:
        if (key := _key(change)) in experiment.varied() - set(experiment.fixed):
            raise CorrNetLabError(f"{key} is the axis of {experiment.title!r}, or depends on it; leave it out.")
        if key in stated and not all(change in run for run in experiment.runs()):
            raise CorrNetLabError(
                f"{change!r} would make a label false: {stated[key]!r} states {key}. Leave it out, or copy the "
                "experiment's file and change its rows."
            )


def _stated(experiment: Experiment) -> dict[str, str]:
    """Each setting, with a label that states it. A number counts only if rows differ by it."""
    rows = {label: _by_key(row.overrides) for label, row in experiment.rows.items() if not row.less}
    shared = _by_key(experiment.overrides)
    stated = {key: experiment.title for key, value in shared.items() if value in _NUMBER.findall(experiment.title)}
    for label, settings in rows.items():
        named = (key for key, value in settings.items() if not _is_number(value))
        stated |= {key: label for key in named if key not in stated}
    for (label, first), (_, second) in combinations(rows.items(), 2):
        if first.get("model") == second.get("model"):
            stated |= {key: label for key, _ in first.items() ^ second.items() if key not in stated}
    if "model" in stated or "model" in shared:
        stated = dict.fromkeys(IDENTITY, stated.get("model", experiment.title)) | stated
    fixed = dict.fromkeys(experiment.fixed, experiment.title)
    return fixed | {key: label for key, label in stated.items() if key not in UNSTATED}


def _is_number(value: str) -> bool:
    return bool(re.fullmatch(r"[-+]?[\d.]+(?:e[-+]?\d+)?", value))


def _key(override: str) -> str:
    return override.partition("=")[0].lstrip("+~")


def _by_key(overrides: Sequence[str]) -> dict[str, str]:
    return {_key(override): override.partition("=")[2] for override in overrides}
