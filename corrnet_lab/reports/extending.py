"""`extends: NAME`: one of the bundled tables, with a user's rows or datasets added."""

from dataclasses import replace
from typing import Any, cast

from omegaconf import DictConfig, OmegaConf

from corrnet_lab.errors import suggest
from corrnet_lab.reports.experiment import Experiment
from corrnet_lab.reports.labels import check_labels

UNTUNED = "The bundled tuned settings apply only to the bundled models, on the bundled datasets."


def extended(base: Experiment, given: DictConfig) -> Experiment:
    """`given` may say all that an experiment does, and list further `datasets`, or `only_columns` to keep.

    Its rows, columns, claims and notes are added. Its `overrides` apply last, to every row. Anything else replaces the
    base's own.
    """
    added = cast(dict[str, Any], OmegaConf.to_container(given))
    datasets, overrides, only = (_list_of(key, added.pop(key, [])) for key in ("datasets", "overrides", "only_columns"))
    rows = dict(added.get("rows") or {})
    if taken := [label for label in rows if label in base.rows]:
        raise ValueError(f"{given.extends} has a row {taken[0]!r} already. Give yours another label.")
    if malformed := [label for label, row in rows.items() if not isinstance(row, dict)]:
        raise ValueError(f"the row {malformed[0]!r} must have the form {{overrides: [model=NAME]}}.")
    check_labels(base, overrides)
    for claim in base.claims:  # they say nothing of further columns
        claim.columns = claim.columns or list(base.columns)
    for column in base.columns.values():
        column.only += list(rows) if column.only else []
    added["rows"] = {label: {"extra": True} | row for label, row in rows.items()}
    added.setdefault("title", f"{base.title}, extended" + (f" with {' '.join(overrides)}" if overrides else ""))
    merged = cast(Experiment, OmegaConf.to_object(OmegaConf.merge(OmegaConf.structured(base), added)))
    merged.claims = base.claims + merged.claims * ("claims" in added)
    merged.notes = base.notes + merged.notes * ("notes" in added) + [UNTUNED] * (not merged.tune)
    for column in merged.columns.values():
        column.overrides += overrides
    _add_datasets(merged, datasets)
    if only:
        _keep_columns(merged, only)
    return merged


def _list_of(key: str, value: Any) -> list[str]:
    if not isinstance(value, list):
        raise ValueError(f"{key} must be a list.")
    return list(map(str, value))


def _keep_columns(experiment: Experiment, names: list[str]) -> None:
    """A name is a column's label in any case, with _ for a space if need be. A mean keeps its parts, hidden."""
    columns = experiment.columns
    labels = {_plain(label): label for label, column in columns.items() if not column.hidden}
    if unknown := [name for name in names if _plain(name) not in labels]:
        raise ValueError(f"there is no column {unknown[0]!r}. {suggest(_plain(unknown[0]), labels)}")
    shown = [labels[_plain(name)] for name in names]
    needed = set(shown)
    for label in reversed(columns):
        needed.update(columns[label].mean_of if label in needed else ())
    for row in experiment.rows.values():
        row.paper = [value for value, label in zip(row.paper, columns, strict=False) if label in needed]
        row.metrics = [value for value, label in zip(row.metrics, columns, strict=False) if label in needed]
        row.fitted = [label for label in row.fitted if label in needed]
    for claim in experiment.claims:
        claim.columns = [label for label in claim.columns or columns if label in shown]
    experiment.claims = [claim for claim in experiment.claims if claim.columns]
    experiment.decimals = {label: count for label, count in experiment.decimals.items() if label in needed}
    experiment.columns = {
        label: replace(column, hidden=label not in shown) for label, column in columns.items() if label in needed
    }


def _plain(label: str) -> str:
    return label.lower().replace(" ", "_")


def _add_datasets(experiment: Experiment, datasets: list[str]) -> None:
    """Each gets a copy of every column, with no published values."""
    columns = dict(experiment.columns)
    for row in experiment.rows.values():
        if row.metrics:
            row.metrics = (row.metrics + [each.metric for each in columns.values()][len(row.metrics) :]) * (
                1 + len(datasets)
            )
    for dataset in datasets:
        for label, column in columns.items():
            experiment.columns[f"{label} ({dataset})"] = replace(
                column,
                overrides=[*column.overrides, f"dataset={dataset}"],
                mean_of=[f"{part} ({dataset})" for part in column.mean_of],
                added=True,
            )
            if label in experiment.decimals:
                experiment.decimals[f"{label} ({dataset})"] = experiment.decimals[label]
