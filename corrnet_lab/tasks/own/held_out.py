"""What a model does on rows that had no say in its settings or its fit."""

import logging
from collections.abc import Collection
from dataclasses import dataclass
from itertools import permutations
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.linear_model import RidgeClassifier
from tqdm import tqdm

from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.numerics.blocks import dense, limited
from corrnet_lab.numerics.columns import column_moments, reciprocal
from corrnet_lab.tasks.own.adaptation import chosen_settings, low_rank_allowed
from corrnet_lab.tasks.own.components import Components, codes_of, mean_correlations
from corrnet_lab.tasks.own.sample import MAX_FOLD_ROWS, MIN_FOLD_ROWS, Sample
from corrnet_lab.tasks.ranking import retrieve

log = logging.getLogger(__name__)

# With fewer paired rows, every fold is held out in turn.
CROSS_VALIDATED_ROWS = 1000
CANDIDATES = 1000
CURVE_SHARES = (1 / 8, 1 / 4, 1 / 2)


@dataclass(frozen=True)
class Fold:
    """`scores` are means over its held-out rows. `curve` has the summed correlation for each share of the others."""

    rows: np.ndarray
    settings: dict[str, Any]
    components: list[np.ndarray]
    scores: dict[str, float]
    curve: dict[float, float]


def held_out_folds(model: Any, sample: Sample, labels: np.ndarray | None, adapted: Collection[str]) -> list[Fold]:
    if not (folds := sample.folds()):
        raise CorrNetLabError(
            f"The groups leave no {MIN_FOLD_ROWS} rows to hold out from as many. Check dataset.groups."
        )
    if sample.n_rows >= CROSS_VALIDATED_ROWS:
        grouped = len(np.unique(sample.groups)) < sample.n_rows
        # With groups, all folds have a say: one fold might be a single group.
        folds = folds if grouped else [limited(folds[0], MAX_FOLD_ROWS)]
    log.info("Evaluating on held-out rows, in %d fold%s.", len(folds), "s" * (len(folds) > 1))
    with low_rank_allowed():
        turns = tqdm(folds, unit="fold", leave=False, disable=None)
        return [_fold(model, sample, rows, labels, adapted, MAX_FOLD_ROWS // len(folds)) for rows in turns]


def _fold(
    model: Any, sample: Sample, held: np.ndarray, labels: np.ndarray | None, adapted: Collection[str], most: int
) -> Fold:
    train, rows = sample.without(held), limited(held, most)
    model = clone(model).set_params(**(settings := chosen_settings(model, train, adapted)))
    fit, views = Components(train.fitted(model), train), sample.rows(rows)
    components = fit.of(views, codes := codes_of(fit.model, views))
    scores, curve = _reconstruction(fit, train, sample.rows(limited(rows, CANDIDATES))), {}
    if len(codes) > 1:
        scores |= {"sum_correlation": mean_correlations(codes).sum()} | _retrieval(fit.centred(codes))
        curve = {1.0: mean_correlations(components).sum()}
        if not hasattr(fit.model, "loss_curve_"):
            curve |= _curve(model, train, views)
    if labels is not None:
        scores |= _transfer(fit, np.delete(labels, held)[fit.rows], codes, labels[rows])
    return Fold(rows, settings, components, scores, curve)


def _retrieval(codes: list[np.ndarray]) -> dict[str, float]:
    rows = limited(np.arange(len(codes[0])), CANDIDATES)
    scores = {"n_candidates": float(len(rows))}
    for source, target in permutations(range(len(codes)), 2):
        rivals = retrieve(codes[source][rows], codes[target][rows]).rivals
        name = f"{source + 1}_to_{target + 1}"
        scores |= {f"r1_{name}": 100 * np.mean(rivals == 0), f"rank_{name}": 100 * np.mean(rivals) / (len(rows) - 1)}
    return scores | {"r1_chance": 100 / len(rows)}


def _reconstruction(fit: Components, train: Sample, views: list[Any]) -> dict[str, float]:
    """Squared errors in units of each column's training variance, beside that of guessing the training means."""
    if not hasattr(model := fit.model, "reconstruct"):
        return {}
    truths = list(map(dense, model.checked(views)))
    moments = [column_moments([matrix]) for matrix in model.checked(train.rows(fit.rows))]

    def error(guess: np.ndarray, view: int) -> float:
        std = moments[view][1]
        return float(
            np.square((guess - truths[view]) * reciprocal(std)).sum(axis=1).mean() / max(1, np.count_nonzero(std))
        )

    scores = {f"mse_means_{view + 1}": error(mean, view) for view, (mean, _) in enumerate(moments)}
    for source in range(model.n_encoded or model.n_views):
        rebuilt = model.reconstruct([rows if view == source else None for view, rows in enumerate(views)])
        scores |= {f"mse_{source + 1}_to_{view + 1}": error(guess, view) for view, guess in enumerate(rebuilt)}
    return scores


def _transfer(fit: Components, known: np.ndarray, codes: list[np.ndarray], labels: np.ndarray) -> dict[str, float]:
    """A linear classifier learns the labels from one view's training codes, and is tested on each view's."""
    taught, asked = known != "", labels != ""
    classes, counts = np.unique(known[taught], return_counts=True)
    if len(classes) < 2 or not asked.any():
        return {}
    scores = {"accuracy_chance": 100 * np.mean(labels[asked] == classes[counts.argmax()])}
    for source, training in enumerate(fit.centred(fit.training_codes)):
        scale = reciprocal(np.sqrt(np.mean(training**2, keepdims=True)))
        classifier = RidgeClassifier().fit(training[taught] * scale, known[taught])
        for target, own in enumerate(fit.centred(codes)):
            scores[f"accuracy_{source + 1}_to_{target + 1}"] = 100 * classifier.score(own[asked] * scale, labels[asked])
    return scores


def _curve(model: Any, train: Sample, views: list[Any]) -> dict[float, float]:
    curve = {}
    for share in CURVE_SHARES:
        fewer = train.thinned(round(share * train.n_rows))
        try:
            curve[share] = mean_correlations(Components(fewer.fitted(model), fewer).of(views)).sum()
        except CorrNetLabError:  # too few rows to fit at all
            continue
    return curve
