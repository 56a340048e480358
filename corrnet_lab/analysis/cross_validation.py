"""Grading a model on held-out rows, and testing what it finds."""

import logging
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from sklearn.base import clone

from corrnet_lab import checks
from corrnet_lab.analysis.adaptation import ADAPTED, chosen_sizes, low_rank_allowed, study_for
from corrnet_lab.analysis.components import Components, mean_correlations
from corrnet_lab.analysis.held_out import Fold, held_out_folds, held_out_rows, landmarks_of, staged_tests
from corrnet_lab.analysis.progress import Progress
from corrnet_lab.analysis.sample import Sample, sample_of
from corrnet_lab.checks import AUTO
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.inference.association import association_of
from corrnet_lab.inference.design import Design, design_of
from corrnet_lab.inference.repeats import row_hashes
from corrnet_lab.inference.stages import LEVEL, combined
from corrnet_lab.inference.study import Study
from corrnet_lab.models.base import MultiViewModel, require_model
from corrnet_lab.numerics.columns import effective_dimension, standardized
from corrnet_lab.tuning.search import MAX_TRIALS

log = logging.getLogger(__name__)

MAX_CLASSES = 100


@dataclass(frozen=True, repr=False)
class CrossValidation:
    """What `cross_validate` found.

    Attributes:
        model: The fit on all rows. The columns of its codes are the components.
        settings: Those that were chosen from the data for it.
        metrics: The figures of `task=embed`, by name.
        correlations, p_values: For each component, on held-out rows. They are empty for a model of one view.
        training_correlations: The same components' correlations on the rows that `model` was fitted on.
        folds: Each fold's scored rows, as places in the given views.
        components: For each view, the standard scores of those rows' components, fold after fold.
        curve: Pairs of a number of training rows and the summed held-out correlation that so many give.
        notes: How the rows were treated.
        seconds: What fitting `model` took.
    """

    model: Any
    settings: dict[str, Any]
    metrics: dict[str, float]
    correlations: np.ndarray
    p_values: np.ndarray
    training_correlations: np.ndarray
    folds: list[np.ndarray]
    components: list[np.ndarray]
    curve: list[list[float]]
    notes: list[str]
    seconds: float

    @property
    def n_significant(self) -> int:
        return int(np.sum(self.p_values <= LEVEL))

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={value:.3g}" for name, value in list(self.metrics.items())[:5])
        return f"CrossValidation({shown}, ...)"


def cross_validate(
    model: MultiViewModel,
    views: Any,
    groups: Any = None,
    *,
    labels: Any = None,
    time: Any = None,
    serial: bool | str = AUTO,
    impute: str | None = None,
    adapt: bool | list[str] = True,
    tune: int | None = None,
    keep: Collection[str] | None = None,
    learning_curve: bool = False,
    checkpoint: str | Path | None = None,
) -> CrossValidation:
    """Grade copies of `model` on held-out rows, test each component, and fit a last copy on all rows.

    Args:
        groups, time, serial: How the rows depend on each other, as for `association_test`.
        labels: For each row, its class. Every fold has its share of each. The model never sees them.
        adapt: Whether each fit chooses the model's unset settings from its own training rows, as `adapt` does. A list
            names the settings to choose, if they are at their defaults.
        tune: The trials of a search that each fit then makes in its own training rows, as `tune` does.
        keep: The settings that such a search leaves alone. Without it, those that were given.
        learning_curve: Whether a model that has no epochs is also fitted on parts of each fold's training rows.
        checkpoint: A folder for the finished steps. The same call resumes from it. Delete it afterwards.
    """
    require_model(model, "cross_validate")
    model.check_params()
    if not isinstance(adapt, bool) and adapt != []:
        checks.subset(ADAPTED).require("adapt", adapt)
    checks.integer(1, None, maximum=MAX_TRIALS).require("tune", tune)
    if keep:
        checks.subset(list(model.get_params(deep=False))).require("keep", keep)
    adapted: Collection[str] | None = None if adapt is True else adapt or []
    study = study_for(model, views, groups, labels=labels, time=time, serial=serial)
    _check_size(model, sample_of(views, Design(rows := np.arange(study.n_rows), groups=rows), impute), adapted)
    design = design_of(study)
    sample, classes = sample_of(views, design, impute), _classes(study, design)
    held = held_out_rows(sample, classes)
    for note in design.notes:
        log.info("%s", note)
    folder = None if checkpoint is None else Path(checkpoint)
    identity = _identity(sample, study, held) + bytes([learning_curve]) if folder else b""
    given = model.get_params(deep=False).keys() - model.unset_params() if keep is None else keep
    progress = Progress(model, adapted, folder, identity, tune, given if tune else ())
    with low_rank_allowed():
        folds = held_out_folds(progress, sample, held, classes, bool(learning_curve))
        overall = association_of(study, design).p_value
        stages = staged_tests(progress, sample, held, folds[-1], design, study.condition) if _are_paired(folds) else []
        log.info("Fitting %s on all %s paired rows.", type(model).__name__, f"{sample.n_rows:,}")
        settings = folds[0].settings if len(folds) == 1 else progress.settings("all", sample)
        fitted, seconds = progress.final(sample, settings)
    final = Components(fitted, sample)
    landmarks = landmarks_of(final, sample)
    # A fold has fewer rows, and so may have fewer components.
    size = min(table.shape[1] for table in [landmarks[0], *(fold.components[0] for fold in folds)])
    p_values = combined(stages, size) if stages else np.empty(0)
    if design.in_order or design.strata is not None or study.condition is not None:
        p_values = p_values.clip(min=overall)  # a fold is too short to show how its rows depend on each other
    components = [_aligned(fold, landmarks, size, int(np.sum(p_values <= LEVEL))) for fold in folds]
    correlations = training = np.empty(0)
    if stages:
        correlations = np.average(list(map(mean_correlations, components)), 0, [len(fold.rows) - 1 for fold in folds])
        training = mean_correlations(final.of(sample.rows(final.rows), final.training_codes))[:size]
    n_train = sample.n_rows - np.mean(list(map(len, held)))
    curve = _pooled([{point[0]: point[1] for point in fold.curve} for fold in folds], folds)
    return CrossValidation(
        final.embedding_model(),
        settings,
        {"overall_p_value": overall} | _metrics(correlations, p_values, folds, final, classes),
        correlations,
        p_values,
        training,
        [design.rows[fold.rows] for fold in folds],
        [np.vstack(parts) for parts in zip(*components, strict=True)],
        [[round(share * n_train), value] for share, value in curve.items()],
        design.notes,
        seconds,
    )


def _check_size(model: Any, sample: Sample, adapted: Collection[str] | None) -> None:
    """The last fit is the largest, and would otherwise be refused after all the folds."""
    sample.check_size(clone(model).set_params(**chosen_sizes(model, sample, adapted)))


def _are_paired(folds: list[Fold]) -> bool:
    return len(folds[0].components) > 1


def _classes(study: Study, design: Design) -> np.ndarray | None:
    if study.labels is None:
        return None
    if (count := len(pd.unique(study.labels))) > min(MAX_CLASSES, study.n_rows / 2):
        raise CorrNetLabError(
            f"The labels have {count:,} different values in {study.n_rows:,} rows. Labels must be classes: "
            f"at most {MAX_CLASSES}, with two rows each on average."
        )
    return study.labels[design.rows]


def _identity(sample: Sample, study: Study, folds: list[np.ndarray]) -> bytes:
    matrices = [*study.matrices, *[study.condition] * (study.condition is not None)]
    sizes = [[len(groups) for _, groups in sample.unpaired or []], sample.impute, sample.max_words, sample.series]
    sizes += [list(view.columns) for view in sample.views if isinstance(view, pd.DataFrame)]
    labels = [] if study.labels is None else [pd.util.hash_array(study.labels)]
    return b"".join([*map(np.ndarray.tobytes, [*map(row_hashes, matrices), *labels, *folds]), repr(sizes).encode()])


def _aligned(fold: Fold, final: list[np.ndarray], size: int, n_significant: int) -> list[np.ndarray]:
    """A fold's components with the final model's signs, and the significant ones in its order too.

    The final model has seen the fold's rows. To match all components with it would put the luckiest first.
    """
    pairs = zip(fold.landmarks, final, strict=True)
    agreement = sum(standardized(theirs[:, :size]).T @ standardized(ours[:, :size]) for ours, theirs in pairs)
    order = np.arange(size)
    order[:n_significant] = linear_sum_assignment(-np.abs(agreement)[:n_significant, :n_significant])[1]
    signs = np.where(np.asarray(agreement)[np.arange(size), order] < 0, -1, 1)
    return [standardized(table[:, order]) * signs for table in fold.components]


def _metrics(
    correlations: np.ndarray, p_values: np.ndarray, folds: list[Fold], final: Components, classes: np.ndarray | None
) -> dict[str, float]:
    metrics: dict[str, Any] = {}
    if len(correlations):
        metrics = {"n_significant": np.sum(p_values <= LEVEL), "p_value": p_values[0]}
        metrics |= {"first_correlation": correlations[0], "canonical_correlation": correlations.sum()}
    metrics |= _pooled([fold.scores for fold in folds], folds)
    if classes is not None and "accuracy_1_to_1" in metrics:
        asked = pd.Series(classes[np.concatenate([fold.rows for fold in folds])])
        metrics["accuracy_chance"] = 100 * asked[asked != ""].value_counts(normalize=True).max()
    metrics["effective_dimension"] = np.mean([effective_dimension(codes) for codes in final.training_codes])
    return {name: float(value) for name, value in metrics.items()}


def _pooled(scores: list[dict[Any, float]], folds: list[Fold]) -> dict[Any, float]:
    """Means over all held-out rows, of what every fold could measure."""
    shared = [name for name in scores[0] if all(name in measured for measured in scores)]
    weights = [len(fold.rows) for fold in folds]
    return {name: float(np.average([measured[name] for measured in scores], weights=weights)) for name in shared}
