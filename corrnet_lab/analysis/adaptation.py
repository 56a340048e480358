"""Settings that follow the size of the data, or are chosen on rows that are held out of it."""

import math
import warnings
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

import numpy as np
from sklearn.base import clone

from corrnet_lab import checks
from corrnet_lab.analysis.components import with_leading
from corrnet_lab.analysis.sample import Sample, sample_of
from corrnet_lab.analysis.validation import SCORED_COMPONENTS, correlation, fits_along, matching, validation_folds
from corrnet_lab.checks import AUTO
from corrnet_lab.inference.design import design_of
from corrnet_lab.inference.study import Study, study_of
from corrnet_lab.models.fit_input import only_codes
from corrnet_lab.models.projection import AUTO_COMPONENTS
from corrnet_lab.models.views import as_list, check_list
from corrnet_lab.tuning.selection import winner

ADAPTED = ["n_components", "hidden", "n_features", "batch_size", "epochs", "reg"]
ROWS_PER_COMPONENT = 5
MIN_HIDDEN = 32
FEATURES_PER_ROW = 4
MAX_BATCH = 1000
# More rows than this are not worth further passes, and beyond SEARCHED_ROWS no network overfits in those.
ROWS_SEEN, MIN_EPOCHS, SEARCHED_ROWS = 5_000_000, 3, 20_000
EPOCH_SHARES = (1 / 64, 1 / 16, 1 / 4, 1)
MATCHING_TOLERANCE = 0.01


def adapt(model: Any, views: Any, groups: Any = None, *, impute: str | None = None) -> Any:
    """An unfitted copy of `model` whose size, batches, epochs and ridge suit these training `views`.

    A setting that was given is kept. Rows with the same entry in `groups` are held out together.
    """
    model.check_params()
    sample = sample_of(views, design_of(study_for(model, views, groups)), impute)
    return clone(model).set_params(**chosen_settings(model, sample))


def study_for(model: Any, views: Any, groups: Any = None, condition: Any = None, **stated: Any) -> Study:
    """A third view that only guides the training is not compared with the others, and nor is the `condition`."""
    views = as_list(views)
    is_listed = condition is not None and isinstance(views, list) and views[-1] is condition
    check_list(views[:-1] if is_listed and not model.takes_third else views, model.n_fit_views or 2, model.n_fit_views)
    condition = views[2] if model.removes_condition else condition
    stated["guess_counts"] = model.chooses_itself
    return study_of(views, groups, n_compared=-1 if is_listed else model.n_encoded and 2, condition=condition, **stated)


def chosen_settings(model: Any, sample: Sample, names: Collection[str] | None = None) -> dict[str, Any]:
    """Values for the settings that `model` leaves unset or, of `names`, at their defaults."""
    if model.chooses_itself:
        return model.settings_for(sample)
    if parts := model.parts:
        inner = {key: chosen_settings(part, sample.seen_by(part), names) for key, part in parts.items()}
        return {f"{key}__{name}": value for key, settings in inner.items() for name, value in settings.items()}
    sized = clone(model).set_params(**(chosen := chosen_sizes(model, sample, names)))
    for name, values in _candidates(sized, sample).items():
        if name in _free(model, names):
            chosen[name] = _best(sized, sample, name, values)
    return chosen


def chosen_sizes(model: Any, sample: Sample, names: Collection[str] | None) -> dict[str, Any]:
    """Those of `chosen_settings` that take no fit."""
    free = [] if model.chooses_itself else _free(model, names)
    return {name: value for name, value in _sizes(model, sample).items() if name in free}


def _free(model: Any, names: Collection[str] | None) -> list[str]:
    if names is None:
        return [name for name in ADAPTED if name in model.unset_params()]
    given, defaults = model.get_params(), type(model)().get_params()
    return [name for name in names if name in given and np.array_equal(given[name], defaults[name])]


@contextmanager
def low_rank_allowed() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The data has only")
        yield


def _sizes(model: Any, sample: Sample) -> dict[str, Any]:
    # A component needs two views, so a third that is narrow does not limit them.
    width = sorted(np.shape(view)[1] for view in sample.views[: model.n_encoded])[-2:][0]
    sizes: dict[str, Any] = {"n_components": max(1, min(AUTO_COMPONENTS, width, sample.n_rows // ROWS_PER_COMPONENT))}
    sizes = {} if model.needs_same_columns else sizes
    given = model.get_params(deep=False)
    if checks.integer().allows(given.get("n_features")):
        sizes["n_features"] = min(given["n_features"], FEATURES_PER_ROW * sample.n_rows)
    if checks.widths().allows(given.get("hidden")):
        sizes["hidden"] = [min(width, max(MIN_HIDDEN, sample.n_rows)) for width in given["hidden"]]
    if checks.integer().allows(given.get("batch_size")):
        sizes["batch_size"] = max(given["batch_size"], min(MAX_BATCH, sample.n_rows // 100))
    return sizes


def _candidates(model: Any, sample: Sample) -> dict[str, Sequence[float]]:
    """The ridge is chosen wherever the model declares a range for it."""
    ridges = model.ridges(sample.n_rows, max(np.shape(view)[1] for view in sample.views))
    return ({"reg": ridges} if ridges else {}) | _epochs(model, sample)


def _epochs(model: Any, sample: Sample) -> dict[str, Sequence[float]]:
    if not (model.trains_in_epochs and model.epochs == AUTO):
        return {}
    most = min(model.epochs_for(sample.n_rows), max(MIN_EPOCHS, math.ceil(ROWS_SEEN / sample.n_rows)))
    return {
        "epochs": sorted({math.ceil(most * share) for share in EPOCH_SHARES})
        if sample.n_rows <= SEARCHED_ROWS
        else [most]
    }


def _best(model: Any, sample: Sample, name: str, values: Sequence[float]) -> float:
    """The last of the ascending `values` that does best on held-out rows, or for epochs nearly so."""
    if len(values) == 1 or model.n_encoded == 1 or not (folds := validation_folds(sample)):
        return values[-1]
    measure, tolerance = (matching, MATCHING_TOLERANCE) if name == "epochs" else (correlation, 0.0)
    with low_rank_allowed(), only_codes():
        in_turn = (
            measure(fits, folds) for fits in fits_along(with_leading(model, SCORED_COMPONENTS), name, values, folds)
        )
        scores = list(islice(in_turn, len(values) - 1))
        # The last is the longest fit or the heaviest ridge, and is tried only if the scores lead there.
        scores += in_turn if winner(scores[::-1], tolerance) == 0 else []
    return values[len(scores) - 1 - winner(scores[::-1], tolerance)]
