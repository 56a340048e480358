"""What a store holds, and what in it today's code can no longer produce."""

import logging
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from corrnet_lab.digest import SAVED, code_of, inner_sections
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.registry import known_class, name_of
from corrnet_lab.runs.records import PARTS, read_record
from corrnet_lab.source_code import PACKAGE

log = logging.getLogger(__name__)

CURRENT, OUTDATED, UNKNOWN = "current", "outdated", "unknown"


def load_runs(out: str | Path = "outputs") -> Any:
    """A data frame with a row for each finished run in a store, oldest first.

    It has the run's `name`, `task`, `model`, `dataset`, `seed`, `finished`, `status`, `folder` and seconds, then its
    metrics, then its settings as `model.NAME` and so on. The status is "outdated" if the code has changed since, and
    "unknown" if it needs a plug-in that is not in use.
    """
    import pandas as pd

    rows = [_row(folder, record) for folder, record in _finished(out, "*/record.json")]
    first = ["name", *PARTS, "seed", "finished", "status", "folder", "fit_seconds", "evaluate_seconds"]
    others = sorted({name for row in rows for name in row} - {*first}, key=lambda name: ("." in name, name))
    return pd.DataFrame(rows, columns=first + others).sort_values("finished", ignore_index=True)


def outdated_folders(out: str | Path = "outputs") -> list[Path]:
    """Those of the runs and the fits whose code has changed or gone. No command will find them again."""
    runs, fits = list(_finished(out, "*/record.json")), _finished(out, "fits/*/fit.json")
    outdated = [folder for folder, record in runs if status_of(record) == OUTDATED]
    # An older fit does not name its code, so the runs that used it decide.
    needed = {record["fit"].get("name") for folder, record in runs if folder not in outdated}
    return outdated + [
        folder
        for folder, fit in fits
        if folder.name not in needed and ("code" not in fit or status_of(fit) == OUTDATED)
    ]


def status_of(record: dict[str, Any]) -> str:
    found = {_status(record["config"][part], record["code"].get(part)) for part in PARTS if part in record["config"]}
    return next(status for status in (UNKNOWN, OUTDATED, CURRENT) if status in found)


def _status(section: dict[str, Any], code: str | None) -> str:
    """A record never causes an import."""
    targets = [each["_target_"] for each in (section, *inner_sections(section))]
    if gone := [target for target in targets if target != SAVED and not known_class(target)]:
        return OUTDATED if all(target.startswith(f"{PACKAGE}.") for target in gone) else UNKNOWN
    if targets == [SAVED] and code_of(section).partition("+")[0] == str(code).partition("+")[0]:
        return CURRENT if code_of(section) == code else UNKNOWN  # other plug-ins are in use
    try:
        return CURRENT if code_of(section) == code else OUTDATED
    except CorrNetLabError:  # its encoder is in a plug-in
        return UNKNOWN


def _finished(out: str | Path, pattern: str) -> Iterator[tuple[Path, Any]]:
    if not (store := Path(out).expanduser()).is_dir():
        raise CorrNetLabError(f"There is no run store at '{out}'.")
    for path in sorted(store.glob(pattern)):
        try:
            yield path.parent, read_record(path)
        except CorrNetLabError as error:
            log.warning("Left out: %s", error)


def _row(folder: Path, record: dict[str, Any]) -> dict[str, Any]:
    config = record["config"]
    row = dict(record["metrics"])
    for part in PARTS:
        target = config[part]["_target_"]
        row[part] = name_of(cls) if (cls := known_class(target)) else target.rpartition(".")[2].lower()
        row |= _flat(config[part], part)
    row |= {
        f"model.{name}": to for name, to in (record["fit"].get("settings") or {}).items() if not isinstance(to, dict)
    }
    row |= {f"model.{name}": to for name, to in record["chosen"].items() if f"model.{name}" in row}
    finished = datetime.fromtimestamp((folder / "record.json").stat().st_mtime)
    row |= {"name": record["name"], "seed": config["seed"], "finished": finished, "status": status_of(record)}
    return row | {"folder": str(folder)} | {f"{name}_seconds": value for name, value in record["seconds"].items()}


def _flat(section: dict[str, Any], prefix: str) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in section.items():
        if name != "_target_":
            flat |= _flat(value, f"{prefix}.{name}") if isinstance(value, dict) else {f"{prefix}.{name}": value}
    return flat
