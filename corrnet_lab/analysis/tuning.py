"""`tune`: a search on views that are in memory."""

import logging
import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import clone

from corrnet_lab import checks
from corrnet_lab.analysis import validation as measures
from corrnet_lab.analysis.adaptation import low_rank_allowed, study_for
from corrnet_lab.analysis.sample import Sample, sample_of
from corrnet_lab.analysis.validation import Fold, Measure, fits_along, validation_folds
from corrnet_lab.declaring import Range, check_values, setting, settings_of
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.inference.design import design_of
from corrnet_lab.models.base import require_model
from corrnet_lab.models.saving import as_saved
from corrnet_lab.models.views import as_list, check_list
from corrnet_lab.tuning.search import N_TRIALS, VALID_TRIALS, Score, Search, Settings, edge_note, finished
from corrnet_lab.tuning.space import Space, hard_ends, space_of

log = logging.getLogger(__name__)


def tune(
    model: Any,
    views: Any,
    trials: int = N_TRIALS,
    *,
    validation: Any = None,
    groups: Any = None,
    score: Callable[[Any, list[Any]], float] | None = None,
    search: Mapping[str, tuple[float, float] | list[Any]] | None = None,
    impute: str | None = None,
) -> Any:
    """A copy of `model` with the best settings of so many `trials`, fitted on `views`. Its `search_` has every score.

    It searches the declared range of each setting that was not given.

    Args:
        validation: Views to score the trials on. Without them, rows are held out of `views`.
        groups: Rows with the same entry are held out together.
        score: A function of a fitted model and held-out views, of which more is better.
        search: Further ranges, or others than the declared ones, as (lowest, highest) or as lists.
    """
    require_model(model, "tune")
    VALID_TRIALS.require("trials", trials)
    checks.Valid("a function of a model and views", lambda to: to is None or callable(to)).require("score", score)
    space = {name: _range_of(type(model), name, values) for name, values in (search or {}).items()}
    sample = sample_of(views, design_of(study_for(model, views, groups)), impute)
    sample.check_size(model)
    if validation is not None:
        check_list(validation := as_list(validation), len(sample.views), len(sample.views), "validation")
        if len({np.shape(view)[:1] for view in validation}) > 1:
            raise CorrNetLabError("The views of validation must have the same rows.")
    folds = None if validation is None else [(sample, validation)]
    account = searched(model, sample, trials, model.unset_params(), space, folds, score and _mean_of(score))
    if note := edge_note(account):
        log.warning("%s", note)
    best = sample.fitted(clone(model).set_params(**account["winner"]))
    best.search_ = _as_json(account)
    return best


def searched(
    model: Any,
    sample: Sample,
    n_trials: int,
    free: Collection[str],
    ranges: Space | None = None,
    folds: Sequence[Fold] | None = None,
    measure: Measure | None = None,
) -> dict[str, Any]:
    """The account of a search over `ranges`, and over the declared ranges of the settings that are `free`."""
    cls, defaults = type(model), model.get_params(deep=False)
    space = {name: values for name, values in space_of(cls, defaults).items() if name in free} | (ranges or {})
    if not space:
        raise CorrNetLabError(
            f"{cls.__name__} has nothing to tune: each setting that declares a search range was given, or none does."
        )
    if not (folds := folds or validation_folds(sample)):
        raise CorrNetLabError(f"None of the {sample.n_rows} rows can be held out. Give more, or pass validation=.")
    ends = {name: hard_ends(cls, name) for name in space}
    plan = Search(space, defaults, n_trials, model.effort, model.effort not in free, hard_ends=ends)
    measure = measure or _measure_for(model)
    with low_rank_allowed():
        (account,) = finished([plan], lambda trials: _scores(model, [each for _, each in trials], folds, measure))
    if account["score"] is None:
        raise CorrNetLabError(f"Every trial failed. The first: {account['trials'][0]['error']}")
    return account


def _range_of(cls: type, name: str, values: Any) -> Range | list[Any]:
    values = values.tolist() if isinstance(values, np.ndarray) else values
    if not (isinstance(values, list | tuple) and values):
        raise CorrNetLabError(f"The search of {name} is {values!r}. Use (lowest, highest), or a list of values.")
    for value in setting(None, search=values).search:
        check_values(cls, {name: value})
    return replace(settings_of(cls)[name], search=values).space or []


def _measure_for(model: Any) -> Measure:
    if model.n_encoded == 1:
        return measures.prediction
    return measures.matching if model.trains_in_epochs else measures.correlation


def _mean_of(score: Callable[[Any, list[Any]], float]) -> Measure:
    return lambda fits, folds: sum(score(fit, rows) for fit, (_, rows) in zip(fits, folds, strict=True)) / len(folds)


def _scores(model: Any, trials: list[Settings], folds: Sequence[Fold], measure: Measure) -> list[Score]:
    """Trials that differ only in the setting along which the model shares work are fitted together."""
    shared, families = model.shares_work_along, dict[str, list[int]]()
    for place, settings in enumerate(trials):
        others = {name: to for name, to in (model.get_params(deep=False) | settings).items() if name != shared}
        families.setdefault(repr(others), []).append(place)

    def fits(places: list[int]) -> Iterator[Sequence[Any]]:
        variants = [clone(model).set_params(**trials[place]) for place in places]
        if shared:
            yield from fits_along(variants[0], shared, [each.get_params()[shared] for each in variants], folds)
        else:
            yield from ([train.fitted(variant) for train, _ in folds] for variant in variants)

    scores: dict[int, Score] = {}
    for places in families.values():
        try:
            for place, fitted in zip(places, fits(places), strict=True):
                value, effort = float(measure(fitted, folds)), fitted[0].used_settings().get(model.effort)
                scores[place] = (
                    Score(value, effort) if math.isfinite(value) else Score(None, effort, f"It scored {value}.")
                )
        except CorrNetLabError as error:
            scores = dict.fromkeys(places, Score(None, error=str(error))) | scores
    return [scores[place] for place in range(len(trials))]


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _as_json(item) for name, item in value.items()}
    return list(map(_as_json, value)) if isinstance(value, list) else as_saved(value)
