"""Grading a model on held-out rows, and testing what it finds."""

import copy
import logging
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from sklearn.base import clone

from corrnet_lab import checks
from corrnet_lab.analysis.adaptation import ADAPTED, chosen_sizes, low_rank_allowed, study_for
from corrnet_lab.analysis.components import Components
from corrnet_lab.analysis.held_out import Fold, held_out_folds, held_out_rows, landmarks_of, staged_tests
from corrnet_lab.analysis.labels import classifier_of
from corrnet_lab.analysis.progress import Progress
from corrnet_lab.analysis.sample import Sample, sample_of
from corrnet_lab.checks import AUTO
from corrnet_lab.data.user_files.paired import PairedViews
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.inference.association import association_of
from corrnet_lab.inference.design import Design, design_of
from corrnet_lab.inference.repeats import row_hashes
from corrnet_lab.inference.stages import LEVEL, combined
from corrnet_lab.inference.study import Study, confounds_in, counts_in, with_expanded_condition
from corrnet_lab.models.base import MultiViewModel, require_model
from corrnet_lab.models.preparing.preparation import preparation_notes
from corrnet_lab.models.preparing.prepared import Prepared
from corrnet_lab.models.views import as_list, check_list
from corrnet_lab.numerics.columns import effective_dimension, mean_correlations, standardized
from corrnet_lab.tuning.search import MAX_TRIALS

log = logging.getLogger(__name__)

MAX_CLASSES = 100


class Basis(NamedTuple):
    """The last fit's `unfitted` model and the `fitted` one, and the prepared `sample` in the order of the `design`."""

    unfitted: Any
    fitted: Any
    sample: Sample
    design: Design
    classes: np.ndarray | None
    condition: Any


@dataclass(frozen=True, repr=False)
class CrossValidation:
    """What `cross_validate` found.

    Attributes:
        model: The fit on all rows. The columns of its codes are the components. With counts or a condition, it is
            `Prepared`.
        settings: Those that were chosen from the data for it.
        metrics: The figures of `task=embed`, by name.
        correlations, p_values: For each component, on held-out rows. They are empty for a model of one view.
        training_correlations: The same components' correlations on the rows that `model` was fitted on.
        folds: Each fold's scored rows, as places in the given views.
        components: For each view, the standard scores of those rows' components, fold after fold.
        curve: Pairs of a number of training rows and the summed held-out correlation that so many give.
        notes: How the rows were treated.
        seconds: What fitting `model` took.
        basis: What `interpret` needs.
        fold_settings: Those that each fold chose.
        nearest: For views of pretrained encoders, from each of the first two: pairs of a held-out row and its nearest
            in the other view among its fold, as places in the given views.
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
    basis: Basis
    fold_settings: list[dict[str, Any]]
    nearest: list[np.ndarray]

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
    condition: Any = None,
    counts: Any = None,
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
        condition: Confounds: a table or a column of numbers or categories. Each fit removes their effect from the
            views, by a regression on its own training rows. PCCA and its relatives take it as their third view.
        counts: Whether the views are raw counts, for all or for each, as in `Prepared`. Without it, `Auto` tries that.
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
    if tune and model.chooses_itself:
        raise CorrNetLabError(f"{type(model).__name__} makes its own search. To use tune, name another model.")
    views, condition = _with_condition(model, as_list(views), condition)
    study = study_for(model, views, groups, condition, labels=labels, time=time, serial=serial, counts=counts)
    removed, counts = None if model.takes_third else condition, counts_in(views, counts, len(study.matrices))
    unordered = Design(rows := np.arange(study.n_rows), groups=rows)
    _check_size(model, sample_of(views, unordered, impute, removed, counts), adapted)
    design = design_of(study)
    sample, classes = sample_of(views, design, impute, removed, counts), _classes(study, design)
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
        stages, are_linear = list[np.ndarray](), False
        if _are_paired(folds):
            stages, are_linear = staged_tests(progress, sample, held, folds[-1], design, study.condition)
        log.info("Fitting %s on all %s paired rows.", type(model).__name__, f"{sample.n_rows:,}")
        counts = folds[0].counts if len(folds) == 1 else progress.counts("all", sample)
        sample = sample.prepared(preparation := sample.preparation(counts))
        settings = folds[0].settings if len(folds) == 1 else progress.settings("all", sample)
        fitted, seconds = progress.final(sample, settings)
    final = Components(fitted, sample)
    landmarks = landmarks_of(final, sample)
    # A fold has fewer rows, and so may have fewer components.
    size = min(table.shape[1] for table in [landmarks[0], *(fold.components[0] for fold in folds)])
    p_values = combined(stages, size) if stages else np.empty(0)
    is_removed = study.condition is None or (
        removed is not None and are_linear and _folds_remove(study.condition, design, held)
    )
    if design.in_order or design.strata is not None or not is_removed:
        p_values = p_values.clip(min=overall)  # a fold is too short to show how its rows depend on each other
    components = [_aligned(fold, landmarks, size, int(np.sum(p_values <= LEVEL))) for fold in folds]
    correlations = training = np.empty(0)
    if stages:
        correlations = np.average(list(map(mean_correlations, components)), 0, [len(fold.rows) - 1 for fold in folds])
        training = mean_correlations(final.of(sample.rows(final.rows), final.training_codes))[:size]
    n_train = sample.n_rows - np.mean(list(map(len, held)))
    curve = _pooled([{point[0]: point[1] for point in fold.curve} for fold in folds], folds)
    embedding = final.embedding_model()
    chosen_notes = preparation_notes(preparation) + ([fitted.summary()] if fitted.chooses_itself else [])
    for note in chosen_notes:
        log.info("%s", note)
    embedding.classifier_ = None if classes is None else classifier_of(embedding, sample, classes)
    return CrossValidation(
        Prepared.of(embedding, preparation) if preparation else embedding,
        settings,
        {"overall_p_value": overall} | _metrics(correlations, p_values, folds, final, classes),
        correlations,
        p_values,
        training,
        [design.rows[fold.rows] for fold in folds],
        [np.vstack(parts) for parts in zip(*components, strict=True)],
        [[round(share * n_train), value] for share, value in curve.items()],
        [*design.notes, *chosen_notes],
        seconds,
        Basis(clone(model).set_params(**settings), embedding, sample, design, classes, study.condition),
        [fold.settings for fold in folds],
        [design.rows[np.vstack(pairs)] for pairs in zip(*(fold.nearest for fold in folds), strict=True)],
    )


def _with_condition(model: Any, views: Any, condition: Any) -> tuple[Any, Any]:
    """The views that `model` is to get, and the condition, which may be their last entry."""
    if isinstance(views, PairedViews) and views.settings.condition:
        if condition is not None:
            raise CorrNetLabError("These views were read with a condition. Give only one.")
        views = with_expanded_condition(views) if model.takes_third else views
        return views, views[-1]
    if condition is not None and model.takes_third:
        check_list(views, 2, 2)
        views = copy.copy(views) if isinstance(views, list) else list(views)
        views.append(condition := confounds_in(views, condition))
    return views, condition


def _check_size(model: Any, sample: Sample, adapted: Collection[str] | None) -> None:
    """The last fit is the largest, and would otherwise be refused after all the folds."""
    if any(sample.stated_counts):
        sample = sample.prepared(sample.preparation(sample.stated_counts))
    sample.check_size(clone(model).set_params(**chosen_sizes(model, sample, adapted)))


def _folds_remove(condition: Any, design: Design, folds: list[np.ndarray]) -> bool:
    """Whether each fold has the groups to remove all of the condition's linear effect by itself."""
    return 2 * condition.shape[1] <= min(len(np.unique(design.groups[rows])) for rows in folds)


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
    sizes: list[Any] = [
        [len(groups) for _, groups in sample.unpaired or []],
        sample.impute,
        sample.max_words,
        sample.series,
    ]
    sizes += [sample.counts, sample.max_columns, sample.condition is None]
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
