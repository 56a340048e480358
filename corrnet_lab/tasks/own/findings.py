"""The metrics of `task=embed`, and all that its report draws, as JSON values."""

from typing import Any

import numpy as np

from corrnet_lab.numerics.blocks import limited
from corrnet_lab.numerics.columns import column_correlations, standardized, unit_correlations
from corrnet_lab.tasks.correlation import effective_dimension
from corrnet_lab.tasks.own.components import Components, is_ordered, mean_correlations
from corrnet_lab.tasks.own.held_out import Fold
from corrnet_lab.tasks.own.permutation import LEVEL, N_PERMUTATIONS, permutation_test
from corrnet_lab.tasks.own.sample import Sample

SHOWN_COMPONENTS, SHOWN_COLUMNS, SHOWN_POINTS = 4, 8, 1000


def findings(
    final: Components, sample: Sample, folds: list[Fold], labels: np.ndarray | None
) -> tuple[dict[str, float], dict[str, Any]]:
    views = sample.rows(final.rows)
    components = final.of(views, final.training_codes)
    # A fold has fewer rows, and so may have fewer components.
    size = min(own.shape[1] for own in [components[0], *(fold.components[0] for fold in folds)])
    held_out = [[own[:, :size] for own in fold.components] for fold in folds]
    metrics = _pooled([fold.scores for fold in folds], folds)
    metrics["effective_dimension"] = float(np.mean([effective_dimension(own) for own in final.training_codes]))
    examples: dict[str, Any] = {
        "held_out": {"folds": len(folds), "rows": sum(len(fold.rows) for fold in folds)},
        "width": final.training_codes[0].shape[1],
        "ordered": is_ordered(final.model),
        "conditional": bool(final.slopes),
        "loadings": _loadings(final.model, views, components),
        "points": _points(final, sample, folds, labels, min(size, SHOWN_COMPONENTS)),
        "loss_curve": getattr(final.model, "loss_curve_", None),
    }
    if len(components) > 1:
        tested = permutation_test(held_out, [sample.groups[fold.rows] for fold in folds])
        total = float(tested.correlations.sum())
        leading = {"n_significant": np.sum(tested.p_values <= LEVEL), "p_value": tested.p_values.min()}
        leading |= {"first_correlation": tested.correlations[0], "canonical_correlation": total}
        metrics = leading | metrics | {"val_canonical_correlation": total}
        n_train = sample.n_rows - np.mean([len(fold.rows) for fold in folds])
        curve = _pooled([fold.curve for fold in folds], folds)
        examples["size_curve"] = sorted([round(share * n_train), value] for share, value in curve.items())
        examples["components"] = {
            "held_out": tested.correlations.tolist(),
            "training": mean_correlations(components)[:size].tolist(),
            "p_values": tested.p_values.tolist(),
            "threshold": tested.threshold,
            "level": LEVEL,
            "permutations": N_PERMUTATIONS,
        }
    return metrics, examples


def _pooled(scores: list[dict[Any, float]], folds: list[Fold]) -> dict[Any, float]:
    """Means over all held-out rows, of what every fold could measure."""
    shared, weights = (
        [name for name in scores[0] if all(name in own for own in scores)],
        [len(fold.rows) for fold in folds],
    )
    return {name: float(np.average([own[name] for own in scores], weights=weights)) for name in shared}


def _loadings(model: Any, views: list[Any], components: list[np.ndarray]) -> list[list[list[list[Any]]]]:
    """For each view and leading component, the columns that correlate most with it, as [name, correlation]."""
    found = []
    for matrix, own, names in zip(model.checked(views), components, model.feature_names_per_view_, strict=False):
        loadings = column_correlations(matrix, own[:, :SHOWN_COMPONENTS]).T
        names = names or [f"column {number}" for number in range(1, matrix.shape[1] + 1)]
        tops = np.argsort(-np.abs(loadings), kind="stable")[:, :SHOWN_COLUMNS]
        found.append(
            [[[names[column], each[column]] for column in top] for each, top in zip(loadings, tops, strict=True)]
        )
    return found


def _points(
    final: Components, sample: Sample, folds: list[Fold], labels: np.ndarray | None, size: int
) -> dict[str, Any]:
    """Held-out rows' leading components. A fold's signs are arbitrary, so they are made the final model's."""
    parts, rows = [], []
    for fold in folds:
        kept = limited(np.arange(len(fold.rows)), SHOWN_POINTS // len(folds))
        own = [standardized(each[:, :size])[kept] for each in fold.components]
        agreement = unit_correlations(own[0], final.of(sample.rows(fold.rows[kept]))[0][:, :size])
        parts.append(np.array(own) * np.where(agreement < 0, -1, 1))
        rows.append(fold.rows[kept])
    shown = None if labels is None else labels[np.concatenate(rows)].tolist()
    return {"views": np.concatenate(parts, axis=1).round(3).tolist(), "labels": shown}
