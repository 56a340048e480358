"""Doing what a plan lacks: the fit, the evaluation, or nothing."""

import logging
import math
import time
from collections.abc import Mapping
from typing import Any

import corrnet_lab
from corrnet_lab.data.dataset import DATA_SEED, Data
from corrnet_lab.errors import CorrNetLabError, DivergenceError
from corrnet_lab.runs import store
from corrnet_lab.runs.environment import hardware, library_versions
from corrnet_lab.runs.plan import Plan, build
from corrnet_lab.runs.records import Record, read_record, write_record
from corrnet_lab.seeding import seeded

log = logging.getLogger(__name__)


def run(plan: Plan) -> Record:
    if record := store.stored_record(plan):
        device = (record["fit"].get("recipe") or {}).get("device", "cpu")
        log.info("This run is already in the store; it was fitted on the %s.", "GPU" if device == "cuda" else "CPU")
        for note in record["notes"]:
            log.info("%s", note)
        return record
    model, task = build(plan.config["model"]), build(plan.config["task"])
    model.check_params()
    task.check(model)
    with store.sole_writer(plan, store.run_folder(plan)):
        if not store.stored_record(plan):
            write_record(store.record_path(plan), _compute(plan, model, task))
    return read_record(store.record_path(plan))


def fit_together(trials: list[Plan]) -> None:
    """Store the fits of trials of one `family`."""
    from corrnet_lab.runs.fitting import store_along  # imports scikit-learn

    if missing := list({plan.fit_name: plan for plan in trials if not store.has_fit(plan)}.values()):
        model, task = (build(missing[0].config[part]) for part in ("model", "task"))
        store_along(missing, _trial_data(task, _data(missing[0], model)))


def _data(plan: Plan, model: Any) -> Data:
    dataset = build(plan.config["dataset"])
    with seeded(DATA_SEED):
        if not isinstance(data := dataset.load(), Data):
            raise CorrNetLabError(f"{type(dataset).__name__}.load must return Splits; got {type(data).__name__}.")
    return data.seen_by(model)


def _trial_data(task: Any, data: Data) -> Data:
    from corrnet_lab.tasks.base import Task

    Task.check_data(task, data)  # only its kind, so that not even a task's own check meets the test rows
    return task.trial_data(data)


def _trial(task: Any, workspace: Any) -> Any:
    """One that diverges has no metrics, and is stored too: it would only diverge again."""
    from corrnet_lab.tasks.base import Outcome

    try:
        return Outcome(task.validate(workspace.fitted(), workspace.data))
    except DivergenceError as error:
        return Outcome({}, notes=[str(error)])


def _compute(plan: Plan, model: Any, task: Any) -> Record:
    from corrnet_lab.runs.fitting import StoreWorkspace  # imports scikit-learn

    data = _trial_data(task, _data(plan, model)) if plan.trial else _data(plan, model)
    workspace = StoreWorkspace(plan, model, data)
    with data.naming_views(), seeded(plan.config["seed"]):
        task.check_data(data)
        started = time.perf_counter()
        outcome = _trial(task, workspace) if plan.trial else task.perform(workspace)
    metrics = {name: float(value) for name, value in outcome.metrics.items()}
    for name, value in metrics.items():
        if not math.isfinite(value):
            raise CorrNetLabError(f"The metric {name} came out as {value}, so nothing was recorded.")
    evaluating = max(0.0, time.perf_counter() - started - workspace.seconds_spent)
    return {
        "name": plan.run_name,
        "config": plan.config | {"model": _as_fitted(plan.config["model"], outcome.chosen)},
        "chosen": dict(outcome.chosen),
        "metrics": metrics,
        "resampled": {name: [round(float(each), 4) for each in values] for name, values in outcome.resampled.items()},
        "notes": list(outcome.notes),
        "remark": outcome.remark,
        "table_note": outcome.table_note,
        "examples": outcome.examples,
        "file_sizes": {name: (workspace.folder / name).stat().st_size for name in outcome.files},
        "seconds": {"fit": workspace.fit_seconds, "evaluate": evaluating},
        "data": plan.checksums,
        "code": {"version": corrnet_lab.__version__} | plan.code,
        "versions": library_versions(),
        "hardware": hardware(),
        "fit": workspace.fit,
    }


def _as_fitted(model: dict[str, Any], chosen: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """A weighting is chosen after the fit, and may differ from one score to the next, so it stays as it was."""
    return {
        name: _as_fitted(value, chosen, f"{prefix}{name}.")
        if isinstance(value, dict)
        else chosen.get(prefix + name, value)
        for name, value in model.items()
    } | ({"weighting": model["weighting"]} if "weighting" in model else {})
