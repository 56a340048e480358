"""All that the report of `task=embed` draws, as JSON values."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from corrnet_lab.analysis.bootstrap import n_top, scored_rows
from corrnet_lab.analysis.cross_validation import CrossValidation
from corrnet_lab.analysis.examples import example_pairs
from corrnet_lab.analysis.interpretation import STABLE, Interpretation
from corrnet_lab.data.user_files.paired import PairedViews
from corrnet_lab.inference.shuffling import N_PERMUTATIONS
from corrnet_lab.inference.stages import LEVEL
from corrnet_lab.models.preparing.prepared import Prepared
from corrnet_lab.numerics.blocks import dense, limited
from corrnet_lab.numerics.columns import column_correlations

SHOWN_COMPONENTS, SHOWN_COLUMNS, SHOWN_POINTS = 4, 8, 1000
CIRCLE_COLUMNS, HEAT_COLUMNS = 6, 5


def findings(result: CrossValidation, views: PairedViews, told: Interpretation) -> dict[str, Any]:
    model, held = result.basis.fitted, np.concatenate(result.folds)
    shown, preparation = limited(np.arange(len(held)), SHOWN_POINTS), Prepared.of(result.model).preparation_
    parts = zip(views.tables, preparation.views, model.n_features_per_view_, views.unpaired, strict=False)
    table = told.components
    found: dict[str, Any] = {
        "views": [
            {"file": str(each.file)[1:-1], "columns": step["width"], "rows": each.n_rows, "unpaired": len(alone.ids)}
            | {"used": used, "counts": step["counts"] and step["counts"]["total"], "top": n_top(used)}
            for each, step, used, alone in parts
        ],
        "uses_unpaired": model.uses_unpaired and not preparation.condition,
        "held_out": {"folds": len(result.folds), "rows": len(held)},
        "level": LEVEL,
        "permutations": N_PERMUTATIONS,
        "width": result.components[0].shape[1],
        "conditional": model.removes_condition,
        "condition": preparation.condition and preparation.condition["names"],
        "imputed": bool(model.fill_values_),
        "grouped": len(np.unique(result.basis.sample.groups)) < result.basis.sample.n_rows,
        "series": result.basis.design.in_order,
        "sparse": model.selects_columns,
        "resamples": told.n_resamples,
        "stable_from": STABLE,
        "table": table.astype(object).where(table.notna(), None).to_dict("records"),
        "loadings": [_top(loadings, model.selects_columns) for loadings in told.loadings],
        "circle": list(map(_circle, told.loadings)) if len(table) > 1 else None,
        "heat": _heat(result, told) if len(told.loadings) > 1 else None,
        "points": {
            "views": [table[shown, :SHOWN_COMPONENTS].round(3).tolist() for table in result.components],
            "labels": None if views.labels is None else views.labels[held[shown]].tolist(),
        },
        "loss_curve": list(model.loss_curve_) or None,
    }
    if model.encoders_:
        found |= {"encoders": model.encoders_, "pairs": example_pairs(result, views)}
    if model.chooses_itself:
        found["comparison"] = model.choice_
        found["members"] = [[type(each).__name__, each.used_settings()] for each in model.members]
        found["fold_choices"] = dict(Counter(map(_chosen_kinds, result.fold_settings)))
    if len(result.correlations):
        found["size_curve"] = result.curve
        found["components"] = {
            "held_out": result.correlations.tolist(),
            "training": result.training_correlations.tolist(),
            "p_values": result.p_values.tolist(),
        }
    return found


def metrics_of(result: CrossValidation, views: PairedViews) -> dict[str, float]:
    unpaired = {f"n_unpaired_{view}": float(len(alone.ids)) for view, alone in enumerate(views.unpaired, 1)}
    return {"n_paired": float(len(views.ids))} | unpaired | result.metrics


def chosen_of(result: CrossValidation) -> dict[str, Any]:
    """The settings as the command line names them. A comparison of models is among the `findings`."""
    return {name.replace("__", "."): value for name, value in result.settings.items() if name != "choice"}


def _chosen_kinds(settings: dict[str, Any]) -> str:
    return "+".join(
        sorted(kind for row in settings.get("choice", []) if row.get("chosen") for kind, _ in row["members"])
    )


def _leading(loadings: pd.DataFrame, number: int, count: int, selected: bool = False) -> np.ndarray:
    """The places of the columns with the largest loadings, or of those among the `selected` ones."""
    sizes = loadings[f"loading_{number}"].abs().to_numpy()
    sizes = sizes * (loadings[f"weight_{number}"].to_numpy() != 0) if selected else sizes
    return np.argsort(-sizes, kind="stable")[: min(count, np.count_nonzero(sizes))]


def _top(loadings: pd.DataFrame, selected: bool) -> list[list[list[Any]]]:
    """For each leading component and column: its name, its loading, and any interval and frequency."""
    found = []
    for number in (n for n in range(1, SHOWN_COMPONENTS + 1) if f"loading_{n}" in loadings):
        wanted = loadings.filter([f"{name}_{number}" for name in ("loading", "low", "high", "frequency")])
        rows = wanted.iloc[_leading(loadings, number, SHOWN_COLUMNS, selected)]
        found.append([[name, *map(float, values)] for name, *values in rows.itertuples()])
    return found


def _circle(loadings: pd.DataFrame) -> list[list[Any]]:
    places = np.union1d(*(_leading(loadings, number, CIRCLE_COLUMNS) for number in (1, 2)))
    return [list(row) for row in loadings[["loading_1", "loading_2"]].iloc[places].itertuples()]


def _heat(result: CrossValidation, told: Interpretation) -> dict[str, Any]:
    """The correlations of the first view's top columns with those of the others."""
    size = min(SHOWN_COMPONENTS, len(told.components), max(1, result.n_significant))
    count, sample = max(HEAT_COLUMNS, 2 * SHOWN_COLUMNS // size), result.basis.sample
    matrices, names, tables = result.basis.fitted.checked(sample.rows(scored_rows(sample))), [], []
    for matrix, loadings in zip(matrices, told.loadings, strict=False):
        tops = [(n, _leading(loadings, n, count)) for n in range(1, size + 1)]
        places = pd.unique(np.concatenate([top[np.argsort(-loadings[f"loading_{n}"].iloc[top])] for n, top in tops]))
        names.append(loadings.index[places].tolist())
        tables.append(dense(matrix[:, places]))
    return {"names": names, "tables": [column_correlations(tables[0], each).round(3).tolist() for each in tables[1:]]}
