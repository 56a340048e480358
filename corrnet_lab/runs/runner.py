"""Doing what a plan lacks: the fit, the evaluation, or nothing."""

import logging
import math
import time
from pathlib import Path
from typing import Any

import corrnet_lab
from corrnet_lab.data.dataset import Data
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.files import write_atomically
from corrnet_lab.runs import store
from corrnet_lab.runs.environment import hardware, library_versions
from corrnet_lab.runs.plan import Plan, build
from corrnet_lab.runs.records import Record, read_record, write_record
from corrnet_lab.training.checkpoint import seconds_spent

log = logging.getLogger(__name__)


def run(plan: Plan) -> Record:
    if record := store.stored_record(plan):
        device = (record["fit"]["recipe"] or {}).get("device", "cpu")
        log.info("This run is already in the store; it was fitted on the %s.", "GPU" if device == "cuda" else "CPU")
        for note in (record["examples"] or {}).get("notes", []):
            log.info("%s", note)
        return record
    model, task = build(plan.config["model"]), build(plan.config["task"])
    model.check_params()
    task.check(model)
    with store.sole_writer(plan, store.run_folder(plan)):
        if not store.stored_record(plan):
            write_record(store.record_path(plan), _compute(plan, model, task))
    return read_record(store.record_path(plan))


def _compute(plan: Plan, model: Any, task: Any) -> Record:
    data = build(plan.config["dataset"]).load()
    task.check_data(data)
    outcome, fit, seconds, files = (_performed if hasattr(task, "perform") else _graded)(plan, model, task, data)
    metrics = {name: float(value) for name, value in outcome[0].items()}
    for name, value in metrics.items():
        if not math.isfinite(value):
            raise CorrNetLabError(f"The metric {name} came out as {value}, so nothing was recorded.")
    return {
        "name": plan.run_name,
        "config": plan.config,
        "metrics": metrics,
        "examples": outcome[1],
        "seconds": {"fit": fit["seconds"], "evaluate": seconds},
        "data": plan.checksums,
        "code": {"version": corrnet_lab.__version__} | plan.code,
        "versions": library_versions(),
        "hardware": hardware(),
        "fit": {key: fit[key] for key in ("name", "recipe", "versions", "hardware")},
    } | ({"file_sizes": {name: (store.run_folder(plan) / name).stat().st_size for name in files}} if files else {})


def _graded(plan: Plan, model: Any, task: Any, data: Data) -> tuple[Any, Record, float, list[str]]:
    """The metrics with the examples, the account of the fit, the seconds that the rest took, and the files written."""
    model, fit = _fitted(plan, model, data)
    started = time.perf_counter()
    outcome = task.grade(model, data)
    for name, text in (files := task.files(model, data)).items():
        write_atomically(store.run_folder(plan) / name, text)
    return outcome, fit, time.perf_counter() - started, list(files)


def _performed(plan: Plan, model: Any, job: Any, data: Data) -> tuple[Any, Record, float, list[str]]:
    started = time.perf_counter()
    outcome = job.perform(model, data, store.run_folder(plan))
    fit = _account(plan.run_name, outcome.fit_seconds, outcome.recipe)
    return outcome, fit, max(0.0, time.perf_counter() - started - outcome.fit_seconds), outcome.examples["files"]


def _account(name: str, seconds: float, recipe: dict[str, Any] | None) -> Record:
    return {"name": name, "seconds": seconds, "recipe": recipe, "versions": library_versions(), "hardware": hardware()}


def _fitted(plan: Plan, model: Any, data: Data) -> tuple[Any, Record]:
    """The plan's model and the account of its fit, from the store or else made and stored now."""
    folder = store.fit_folder(plan)
    saved, account, checkpoint = (folder / name for name in ("model.safetensors", "fit.json", "checkpoint.safetensors"))
    with store.sole_writer(plan, folder):
        if not store.has_fit(plan):
            seconds = _fit(plan, model, data, checkpoint)
            model.save(saved)
            write_record(account, _account(plan.fit_name, seconds, getattr(model, "recipe_", None)))
    # Always the stored model, so that a record cannot depend on which task happened to fit it.
    try:
        stored = corrnet_lab.load(saved, type(model))
    except CorrNetLabError as error:
        raise CorrNetLabError(f"{error} Delete it to fit again.") from error
    if "device" in plan.config["model"]:
        stored.set_params(device=model.device)
    return stored, read_record(account)


def _fit(plan: Plan, model: Any, data: Data, checkpoint: Path) -> float:
    """Returns the seconds that the fit took, with any that were spent on it earlier."""
    views = model.own_views(data.train.views)
    if parts := [_fitted(inner, build(inner.config["model"]), data) for inner in plan.inner_plans()]:
        model.join([part for part, _ in parts], views)
        return sum(account["seconds"] for _, account in parts)
    if len(views) < (model.n_fit_views or 2):
        raise CorrNetLabError(f"{type(model).__name__} needs a third view, such as images, and this dataset has two.")
    log.info("Fitting %s on %s rows.", type(model).__name__, f"{views[0].shape[0]:,}")
    started = time.perf_counter() - seconds_spent(checkpoint)
    model.fit(views, unpaired=data.unpaired, checkpoint=checkpoint)
    return time.perf_counter() - started
