"""What a model does on rows that had no say in its settings or its fit."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import clone
from tqdm import tqdm

from corrnet_lab.analysis.components import Components, codes_of, uncentred_components
from corrnet_lab.analysis.progress import Progress
from corrnet_lab.analysis.sample import Sample
from corrnet_lab.analysis.scores import (
    label_scores,
    nearest_rows,
    prediction_scores,
    reconstruction_scores,
    retrieval_scores,
)
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.inference.design import Design
from corrnet_lab.inference.folds import MIN_FOLD_ROWS
from corrnet_lab.inference.stages import stage_p_values
from corrnet_lab.models.fit_input import only_codes
from corrnet_lab.numerics.blocks import limited
from corrnet_lab.numerics.columns import mean_correlations

log = logging.getLogger(__name__)

# With fewer paired rows, every fold is held out in turn.
CROSS_VALIDATED_ROWS = 1000
MAX_SCORED_ROWS, LANDMARK_ROWS = 10_000, 500
CURVE_SHARES = (1 / 8, 1 / 4, 1 / 2)
# A fit on fewer folds than this would add more noise than evidence to the test.
FIRST_STAGE = 2
# Smaller folds have too few permutations each, and form one stage together.
MIN_STAGE_GROUPS = 8


@dataclass(frozen=True)
class Fold:
    """`components` are those of its held-out `rows`, and `landmarks` those of the same few rows in every fold.

    `scores` are means over the held-out rows. `curve` has pairs of a share of the training rows and the summed
    correlation that so many give. `nearest` has, from each of the first two views, pairs of a row and its nearest.
    """

    rows: np.ndarray
    is_linear: bool
    counts: list[bool]
    settings: dict[str, Any]
    components: list[np.ndarray]
    landmarks: list[np.ndarray]
    scores: dict[str, float]
    curve: list[list[float]]
    nearest: Sequence[np.ndarray] = ()


def landmarks_of(fit: Components, sample: Sample) -> list[np.ndarray]:
    return fit.of(sample.rows(limited(np.arange(sample.n_rows), LANDMARK_ROWS)))


def held_out_rows(sample: Sample, labels: np.ndarray | None) -> list[np.ndarray]:
    if not (folds := sample.folds(labels)):
        cause = "The groups leave no" if len(np.unique(sample.groups)) < sample.n_rows else "There are no"
        raise CorrNetLabError(f"{cause} {MIN_FOLD_ROWS} rows to hold out from as many. Give more rows, or more groups.")
    # With large groups, all folds have a say: one fold might be a single group.
    if len(np.unique(sample.groups)) >= CROSS_VALIDATED_ROWS:
        return [limited(folds[0], MAX_SCORED_ROWS)] if np.bincount(sample.groups).max() == 1 else folds[:1]
    return folds


def held_out_folds(
    progress: Progress, sample: Sample, folds: list[np.ndarray], labels: np.ndarray | None, curve: bool
) -> list[Fold]:
    log.info("Evaluating on held-out rows, in %d fold%s.", len(folds), "s" * (len(folds) > 1))
    graded = partial(_fold, progress, sample, labels, CURVE_SHARES * curve, MAX_SCORED_ROWS // len(folds))
    return [
        Fold(**progress.kept(step := f"fold-{number}", partial(graded, step, held)))
        for number, held in enumerate(tqdm(folds, unit="fold", leave=False, disable=None), 1)
    ]


def staged_tests(
    progress: Progress, sample: Sample, folds: list[np.ndarray], last: Fold, design: Design, condition: Any
) -> tuple[list[np.ndarray], bool]:
    """Each later fold's p-values, from a fit on the earlier ones only; and whether all those fits are linear.

    The folds of cross-validation train each other's models, so a chance likeness between two would count twice.
    """

    def tested(rows: np.ndarray, components: list[np.ndarray], seed: int) -> dict[str, Any]:
        return {"p_values": stage_p_values(components, design.part(rows), condition, seed)}

    def stage(first: int, end: int) -> dict[str, Any]:
        train, step = sample.without(np.concatenate(folds[first:])), f"stage-{first}"
        rows = limited(np.sort(np.concatenate(folds[first:end])), MAX_SCORED_ROWS // len(folds))
        try:
            ready = sample.prepared(preparation := train.preparation(progress.counts(step, train)))
            train = train.prepared(preparation)
            settings = progress.settings(step, train)
            with only_codes():
                fit = Components(progress.fitted(step, train, settings), train)
        except CorrNetLabError:  # too few rows to fit at all
            return {"p_values": np.empty(0), "is_linear": True}
        return tested(rows, fit.of(ready.rows(rows)), first) | {"is_linear": _is_linear(fit)}

    def kept(first: int, end: int) -> dict[str, Any]:
        return progress.kept(f"stage-{first}", partial(stage, first, end))

    short = len(np.unique(sample.groups)) < MIN_STAGE_GROUPS * len(folds)
    if short and len(folds) > FIRST_STAGE + 1 and len((together := kept(FIRST_STAGE, len(folds)))["p_values"]):
        return [together["p_values"]], together["is_linear"]
    stages = [] if short else [kept(number, number + 1) for number in range(FIRST_STAGE, len(folds) - 1)]
    stages.append(tested(last.rows, last.components, 0) | {"is_linear": last.is_linear})
    return [each["p_values"] for each in stages], all(each["is_linear"] for each in stages)


def _is_linear(fit: Components) -> bool:
    return fit.model.column_weights(0) is not None


def _fold(
    progress: Progress,
    sample: Sample,
    labels: np.ndarray | None,
    shares: Sequence[float],
    most: int,
    step: str,
    held: np.ndarray,
) -> dict[str, Any]:
    counts = progress.counts(step, train := sample.without(held))
    if preparation := train.preparation(counts):
        train = (sample := sample.prepared(preparation)).without(held)
    held_out = sample.part(rows := limited(held, most))
    settings = progress.settings(step, train)
    fit = Components(progress.fitted(step, train, settings), train)
    components = fit.of(held_out.views, codes := codes_of(fit.model, held_out.views))
    scores, curve, nearest = reconstruction_scores(fit, train, held_out), [], []
    if len(codes) > 1:
        embedded = fit.embedded(codes)
        scores |= {"sum_correlation": mean_correlations(codes).sum()} | retrieval_scores(embedded)
        nearest = [rows[pairs] for pairs in nearest_rows(embedded)] if fit.model.encoders_ else []
        if not fit.model.trains_in_epochs:
            with only_codes():
                curve = _curve(clone(progress.model).set_params(**settings), train, held_out.views, shares)
        curve.append([1.0, mean_correlations(components).sum()])
    if labels is not None:
        scores |= label_scores(fit, (known := np.delete(labels, held))[fit.rows], codes, labels[rows])
        scores |= prediction_scores(fit, train, known, held_out, labels[rows])
    landmarks = landmarks_of(fit, sample)
    return vars(Fold(rows, _is_linear(fit), counts, settings, components, landmarks, scores, curve, nearest))


def _curve(model: Any, train: Sample, views: list[Any], shares: Sequence[float]) -> list[list[float]]:
    curve = []
    for share in shares:
        fewer = train.thinned(round(share * train.n_rows))
        try:
            curve.append([share, mean_correlations(uncentred_components(fewer.fitted(model), fewer, views)).sum()])
        except CorrNetLabError:  # too few rows to fit at all
            continue
    return curve
