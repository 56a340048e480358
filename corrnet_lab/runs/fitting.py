"""A run's fit, which is made once and shared through the store."""

import logging
import time
from pathlib import Path
from typing import Any

import numpy as np

from corrnet_lab.data.dataset import Data
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.loading import reopened
from corrnet_lab.runs import store
from corrnet_lab.runs.environment import hardware, library_versions
from corrnet_lab.runs.plan import Plan, build
from corrnet_lab.runs.records import Fit, read_record, write_record
from corrnet_lab.runs.store import ACCOUNT, MODEL
from corrnet_lab.seeding import seeded
from corrnet_lab.training.callbacks import TensorBoard
from corrnet_lab.training.checkpoint import seconds_spent

log = logging.getLogger(__name__)


class StoreWorkspace:
    """A task's `Workspace`. `fit_seconds` is what the fit took, and `seconds_spent` this run's share of that."""

    def __init__(self, plan: Plan, model: Any, data: Data) -> None:
        self.plan, self.model, self.data, self.folder = plan, model, data, store.run_folder(plan)
        self.fit: Fit = {}
        self.fit_seconds = self.seconds_spent = 0.0

    def fitted(self) -> Any:
        started = time.perf_counter()
        self.data.check_views(self.model)
        model, self.fit, self.fit_seconds = _stored(self.plan, self.model, self.data)
        self.seconds_spent += time.perf_counter() - started
        return model

    def note_fit(self, model: Any, seconds: float) -> None:
        self.fit, self.fit_seconds, self.seconds_spent = _account(self.plan.run_name, model), seconds, seconds


def _account(name: str, model: Any) -> Fit:
    return {
        "name": name,
        "settings": model.used_settings(),
        "recipe": getattr(model, "recipe_", None),
        "versions": library_versions(),
        "hardware": hardware(),
    }


def store_along(trials: list[Plan], data: Data) -> None:
    """Store the fits of plans that differ only in their `shared_setting`. Each is charged all of the shared time."""
    name, model = str(trials[0].shared_setting), build(trials[0].config["model"])
    data.check_views(model)
    (views, options), started = data.fit_arguments(model), time.perf_counter()
    with seeded(trials[0].config["seed"]):
        fits = model.fits_along(name, [plan.config["model"][name] for plan in trials], views, **options)
        shared = time.perf_counter() - started
        for plan in trials:
            started, fitted = time.perf_counter(), next(fits)
            with store.sole_writer(plan, store.fit_folder(plan)):
                if not store.has_fit(plan):
                    _keep(plan, fitted, data, shared + time.perf_counter() - started)


def _keep(plan: Plan, model: Any, data: Data, seconds: float) -> None:
    data.for_new_rows(model).save(store.fit_folder(plan) / MODEL)
    made_by = {
        key: {part: source[part] for part in ("model", "dataset")}
        for key, source in (("config", plan.config), ("code", plan.code))
    }
    write_record(
        store.fit_folder(plan) / ACCOUNT, {"fit": _account(plan.fit_name, model), "seconds": seconds} | made_by
    )


def _stored(plan: Plan, model: Any, data: Data) -> tuple[Any, Fit, float]:
    """The plan's model, the account of its fit and its seconds, from the store or else made and stored now."""
    folder = store.fit_folder(plan)
    saved, account, checkpoint = (folder / name for name in (MODEL, ACCOUNT, "checkpoint.safetensors"))
    with store.sole_writer(plan, folder):
        if not store.has_fit(plan):
            _keep(plan, model, data, _fit(plan, model, data, checkpoint))
    # Always the stored model, so that a record cannot depend on which task happened to fit it.
    try:
        stored = reopened(model, saved)
    except CorrNetLabError as error:
        raise CorrNetLabError(f"{error} Delete it to fit again.") from error
    content = read_record(account)
    return stored, content["fit"], content["seconds"]


def _fit(plan: Plan, model: Any, data: Data, checkpoint: Path) -> float:
    """Returns the seconds that the fit took, with any that were spent on it earlier."""
    views, options = data.fit_arguments(model)
    if parts := [_stored(inner, build(inner.config["model"]), data) for inner in plan.inner_plans()]:
        model.join([part for part, _, _ in parts], views)
        return sum(seconds for _, _, seconds in parts)
    if len(views) < (model.n_fit_views or 2):
        raise CorrNetLabError(f"{type(model).__name__} needs a third view, such as images, and this dataset has two.")
    log.info("Fitting %s on %s rows.", type(model).__name__, f"{np.shape(views[0])[0]:,}")
    callbacks = [TensorBoard(Path(str(plan.tensorboard), plan.fit_name).expanduser())] if plan.tensorboard else []
    started = time.perf_counter() - seconds_spent(checkpoint)
    with seeded(plan.config["seed"]):
        model.fit(views, checkpoint=checkpoint, callbacks=callbacks, **options)
    return time.perf_counter() - started
