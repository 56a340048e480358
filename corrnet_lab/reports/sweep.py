"""A sweep's summary: one line for each combination of settings, ranked on validation data."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from corrnet_lab.reports.escaping import csv_text
from corrnet_lab.runs.records import ERRORS


@dataclass(frozen=True)
class Job:
    """`metrics` is empty for a job that failed, which has an `error`, and `rank_by` for a task that has no score."""

    overrides: dict[str, str]
    rank_by: str
    metrics: dict[str, float]
    error: str | None = None


def summarize(jobs: list[Job]) -> pd.DataFrame:
    """Means and standard deviations over seeds, best first. Each task, dataset and direction has its own ranking."""
    jobs = list({repr(job.overrides): job for job in jobs}.values())  # a search may try the same run twice
    settings = pd.DataFrame([job.overrides for job in jobs]).fillna("")
    varied = [name for name in settings if name != "seed" and settings[name].nunique() > 1]
    groups: dict[tuple[str, ...], list[Job]] = {}
    for job in jobs:
        groups.setdefault(tuple(job.overrides.get(name, "") for name in varied), []).append(job)
    table = pd.DataFrame([dict(zip(varied, key, strict=True)) | _line(group) for key, group in groups.items()])
    contest = [name for name in ("task", "dataset", "direction", "ranked_by") if name in table]
    cost = table["score"].where(table["ranked_by"].str.endswith(ERRORS), -table["score"])
    table.insert(0, "rank", cost.groupby([table[name] for name in contest]).rank(method="min").astype("Int64"))
    return table.sort_values([*contest, "rank"], kind="stable")


def _line(jobs: list[Job]) -> dict[str, Any]:
    """Settings that failed for any seed get no score, and so no rank."""
    metrics, rank_by = pd.DataFrame([job.metrics for job in jobs if job.metrics]), jobs[0].rank_by
    failed = len(jobs) - len(metrics)
    score = {"score": float("nan"), "score_std": float("nan")}
    if rank_by and not failed:
        score = {"score": metrics[rank_by].mean(), "score_std": metrics[rank_by].std()}
    rest = {f"{name}{end}": metrics[name].agg(how) for name in metrics for end, how in (("", "mean"), ("_std", "std"))}
    return {"ranked_by": rank_by} | score | {"n": len(metrics), "failed": failed} | rest


def summary_text(table: pd.DataFrame) -> str:
    """The terminal shows the validation score alone, so that no choice is made by eye on test data."""
    shown = table.loc[:, :"failed"].round(4)
    return shown.astype(object).where(shown.notna(), "").to_string(index=False)


def summary_csv(table: pd.DataFrame) -> str:
    return csv_text([list(table), *table.round(6).astype(object).where(table.notna(), None).itertuples(index=False)])
