"""All that the report of `task=embed` draws, as JSON values."""

from typing import Any

import numpy as np

from corrnet_lab.analysis.components import TRAINING_ROWS, codes_of
from corrnet_lab.analysis.cross_validation import CrossValidation
from corrnet_lab.data.user_files.paired import PairedViews
from corrnet_lab.inference.shuffling import N_PERMUTATIONS
from corrnet_lab.inference.stages import LEVEL
from corrnet_lab.models.views import rows_of
from corrnet_lab.numerics.blocks import limited
from corrnet_lab.numerics.columns import column_correlations

SHOWN_COMPONENTS, SHOWN_COLUMNS, SHOWN_POINTS = 4, 8, 1000


def findings(result: CrossValidation, views: PairedViews) -> dict[str, Any]:
    model, held = result.model, np.concatenate(result.folds)
    training = [rows_of(view, limited(np.arange(len(views.ids)), TRAINING_ROWS)) for view in views]
    codes, shown = codes_of(model, training), limited(np.arange(len(held)), SHOWN_POINTS)
    parts = zip(views.tables, model.n_features_per_view_, views.unpaired, strict=True)
    found: dict[str, Any] = {
        "views": [
            {"file": str(table.file)[1:-1], "columns": width, "rows": table.n_rows, "unpaired": len(alone.ids)}
            for table, width, alone in parts
        ],
        "uses_unpaired": model.uses_unpaired,
        "held_out": {"folds": len(result.folds), "rows": len(held)},
        "level": LEVEL,
        "permutations": N_PERMUTATIONS,
        "width": codes[0].shape[1],
        "conditional": model.removes_condition,
        "loadings": _loadings(model, training, codes),
        "points": {
            "views": [table[shown, :SHOWN_COMPONENTS].round(3).tolist() for table in result.components],
            "labels": None if views.labels is None else views.labels[held[shown]].tolist(),
        },
        "loss_curve": list(model.loss_curve_) or None,
    }
    if len(result.correlations):
        found["size_curve"] = result.curve
        found["components"] = {
            "held_out": result.correlations.tolist(),
            "training": result.training_correlations.tolist(),
            "p_values": result.p_values.tolist(),
        }
    return found


def _loadings(model: Any, views: list[Any], components: list[np.ndarray]) -> list[list[list[list[Any]]]]:
    """For each view and leading component, the columns that correlate most with it, as [name, correlation]."""
    found = []
    for matrix, coded, names in zip(model.checked(views), components, model.feature_names_per_view_, strict=False):
        loadings = column_correlations(matrix, coded[:, :SHOWN_COMPONENTS]).T
        names = names or [f"column {number}" for number in range(1, matrix.shape[1] + 1)]
        tops = np.argsort(-np.abs(loadings), kind="stable")[:, :SHOWN_COLUMNS]
        found.append(
            [[[names[column], each[column]] for column in top] for each, top in zip(loadings, tops, strict=True)]
        )
    return found
