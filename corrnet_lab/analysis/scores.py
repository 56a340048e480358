"""What a fit does on one fold's held-out rows: retrieval, reconstruction and labels."""

from itertools import permutations

import numpy as np
from sklearn.linear_model import RidgeClassifier

from corrnet_lab.analysis.components import Components
from corrnet_lab.analysis.labels import classifier_of, probabilities
from corrnet_lab.analysis.ranking import retrieve
from corrnet_lab.analysis.sample import Sample
from corrnet_lab.inference.tables import row_axes
from corrnet_lab.numerics.blocks import block_rows, dense, limited
from corrnet_lab.numerics.columns import column_moments, reciprocal

CANDIDATES = 1000
# Reconstructions are dense, so of very wide views only so many blocks of rows are rebuilt.
REBUILT_BLOCKS = 8


def retrieval_scores(codes: list[np.ndarray]) -> dict[str, float]:
    """Candidates that tie with the true one come in any order."""
    rows = limited(np.arange(len(codes[0])), CANDIDATES)
    scores = {"n_candidates": float(len(rows))}
    for source, target in permutations(range(len(codes)), 2):
        queries, candidates = _as_directions(codes[source][rows], codes[target][rows])
        as_close, closer = retrieve(queries, candidates).rivals, len(rows) - 1 - retrieve(-queries, candidates).rivals
        name = f"{source + 1}_to_{target + 1}"
        scores[f"r1_{name}"] = 100 * np.mean((closer == 0) / (1 + as_close))
        scores[f"rank_{name}"] = 100 * np.mean(as_close + closer) / 2 / (len(rows) - 1)
    return scores | {"r1_chance": 100 / len(rows)}


def nearest_rows(codes: list[np.ndarray]) -> list[np.ndarray]:
    """From each of the first two views, pairs of a row and its nearest among the candidates of `retrieval_scores`."""
    rows = limited(np.arange(len(codes[0])), CANDIDATES)
    directions = (_as_directions(codes[view][rows], codes[1 - view][rows]) for view in (0, 1))
    return [np.column_stack([rows, rows[retrieve(queries, others).returned]]) for queries, others in directions]


def _as_directions(queries: np.ndarray, candidates: np.ndarray) -> list[np.ndarray]:
    """The cosine of codes that lie on a line is only a sign. They are bent into an arc, on which it is a distance."""
    for codes in (queries, candidates):
        if (line := row_axes(codes.T, 2)[0]).shape[1] == 1:
            places = np.array([queries @ line, candidates @ line])
            places *= reciprocal(places.std(axis=1, keepdims=True))
            angles = places * reciprocal(np.abs(places).max(keepdims=True)) * np.pi / 2
            return list(np.concatenate([np.cos(angles), np.sin(angles)], axis=2))
    return [queries, candidates]


def reconstruction_scores(fit: Components, train: Sample, held_out: Sample) -> dict[str, float]:
    """Squared errors in units of each column's training variance, beside that of guessing the training means."""
    if not (model := fit.model).rebuilds:
        return {}
    most = min(CANDIDATES, REBUILT_BLOCKS * block_rows(max(model.n_features_per_view_)))
    views = held_out.rows(limited(np.arange(held_out.n_rows), most))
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


def label_scores(fit: Components, known: np.ndarray, codes: list[np.ndarray], labels: np.ndarray) -> dict[str, float]:
    """A linear classifier learns the labels from one view's training codes, and is tested on each view's."""
    taught, asked = known != "", labels != ""
    if len(set(known[taught])) < 2 or not asked.any():
        return {}
    scores = {}
    for source, training in enumerate(fit.embedded(fit.training_codes)):
        scale = reciprocal(np.sqrt(np.mean(training**2, keepdims=True)))
        classifier = RidgeClassifier().fit(training[taught] * scale, known[taught])
        for target, embedded in enumerate(fit.embedded(codes)):
            scores[f"accuracy_{source + 1}_to_{target + 1}"] = 100 * classifier.score(
                embedded[asked] * scale, labels[asked]
            )
    return scores


def prediction_scores(
    fit: Components, train: Sample, known: np.ndarray, held_out: Sample, labels: np.ndarray
) -> dict[str, float]:
    """How often `predict_labels` is right, from all views."""
    model, asked = fit.embedding_model(), labels != ""
    if not (asked.any() and (classifier := classifier_of(model, train, known, all_sets=False))):
        return {}
    guesses = np.array(classifier["labels"], object)[probabilities(classifier, model, held_out.views).argmax(axis=1)]
    return {"accuracy_predicted": 100 * float(np.mean((guesses == labels)[asked]))}
