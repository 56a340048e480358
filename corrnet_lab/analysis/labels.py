"""Predicting a row's label from whichever views it has."""

import warnings
from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse, special
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from corrnet_lab.analysis.sample import Sample
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.preparing.prepared import Prepared
from corrnet_lab.models.scaling import moments_of, standardize
from corrnet_lab.models.views import check_paired
from corrnet_lab.numerics.blocks import Matrix, dense, limited, row_blocks
from corrnet_lab.numerics.columns import reciprocal

# It learns from at most so many rows, and so many entries of a dense view.
TAUGHT_ROWS, TAUGHT_ENTRIES = 10_000, 2**24
# With more views, not every set of them gets a classifier of its own.
MAX_COMBINED_VIEWS = 3

type Classifier = dict[str, Any]


def predict_labels(model: Any, views: Any, condition: Any = None) -> pd.DataFrame:
    """For each row its likeliest `label`, and each label's probability. Any view may be None.

    `model` is from `cross_validate` or `task=embed`, with labels.
    """
    prepared = Prepared.of(model)
    if not (classifier := prepared.model_.classifier_):
        raise CorrNetLabError("This model knows no labels. Fit it with labels, by cross_validate or task=embed.")
    chances = probabilities(classifier, prepared.model_, prepared.prepared(views, condition))
    table = pd.DataFrame(chances, columns=[f"probability_{label}" for label in classifier["labels"]])
    table.insert(0, "label", np.array(classifier["labels"], object)[chances.argmax(axis=1)])
    return table


def classifier_of(model: Any, train: Sample, labels: np.ndarray, all_sets: bool = True) -> Classifier | None:
    """A logistic regression for each set of views, on their standardised columns.

    Components hold only what the views share, and a label may lie elsewhere. A nonlinear model's are added.
    """
    views = range(model.n_encoded or model.n_views)
    widest = max((view.shape[1] for view in train.views if isinstance(view, np.ndarray | pd.DataFrame)), default=1)
    rows = limited(np.flatnonzero(labels != ""), min(TAUGHT_ROWS, max(TAUGHT_ROWS // 10, TAUGHT_ENTRIES // widest)))
    if len(names := sorted(set(labels[rows]))) < 2:
        return None
    parts = _parts(model, train.rows(rows))
    scales = [[_scale(part, weight) for part, weight in zip(own, _weights(own), strict=True)] for own in parts.values()]
    sizes = range(1, len(views) + 1) if len(views) <= MAX_COMBINED_VIEWS else (1, len(views))
    fits = {}
    for wanted in (each for size in sizes for each in combinations(views, size)) if all_sets else [views]:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            fit = LogisticRegression(max_iter=200).fit(_features(parts, scales, wanted), labels[rows].astype(str))
        slopes = np.vstack([fit.intercept_, fit.coef_.T])
        fits[_key(wanted)] = slopes if len(names) > 2 else np.hstack([0 * slopes, slopes])
    return {"labels": names, "scales": scales, "fits": fits}


def probabilities(classifier: Classifier, model: Any, views: list[Any]) -> np.ndarray:
    """A set of views that has no classifier takes the mean of its views' log-odds."""
    if not (parts := _parts(model, views)):
        raise CorrNetLabError(f"Labels are predicted from the first {model.n_encoded} views; give one.")
    check_paired(views, [own[0] for own in parts.values()], min_rows=1)
    sets = [list(parts)] if _key(parts) in classifier["fits"] else [[view] for view in parts]
    odds, width = [], sum(own[0].shape[1] for own in parts.values())
    for rows in row_blocks(next(iter(parts.values()))[0].shape[0], width):
        block = {view: [part[rows] for part in own] for view, own in parts.items()}
        each = ((_features(block, classifier["scales"], of), classifier["fits"][_key(of)]) for of in sets)
        odds.append(np.mean([features @ slopes[1:] + slopes[0] for features, slopes in each], axis=0))
    return special.softmax(np.vstack(odds), axis=1)


def _parts(model: Any, views: list[Any]) -> dict[int, list[Matrix]]:
    matrices = enumerate(model.checked(views)[: model.n_encoded])
    return {
        view: [matrix] if model.column_weights(view) is not None else [matrix, model.transform_view(views[view], view)]
        for view, matrix in matrices
        if matrix is not None
    }


def _weights(parts: list[Matrix]) -> Iterable[float]:
    """The components have as much variance in all as the columns."""
    return (parts[0].shape[1] / part.shape[1] for part in parts)


def _scale(part: Matrix, weight: float) -> Any:
    """A sparse view keeps its zeros and its common scale, so that a rare word does not count most."""
    moments = moments_of([part])
    if sparse.issparse(part) or weight != 1:
        common = np.sqrt(np.mean(moments["std"] ** 2) / weight) * (moments["std"] > 0)
        return {"mean": moments["mean"] * (not sparse.issparse(part)), "std": common}
    return moments


def _features(parts: Mapping[int, list[Matrix]], scales: list[list[Any]], views: Iterable[int]) -> Matrix:
    def scaled(part: Matrix, scale: Any) -> Matrix:
        if sparse.issparse(part) and not scale["mean"].any():
            return part @ sparse.diags_array(reciprocal(scale["std"]))
        return standardize(dense(part), scale)

    tables = [table for view in views for table in map(scaled, parts[view], scales[view])]
    return (
        sparse.hstack(list(map(sparse.csr_array, tables)), "csr")
        if any(map(sparse.issparse, tables))
        else np.hstack(tables)
    )


def _key(views: Iterable[int]) -> str:
    return "+".join(map(str, views))
