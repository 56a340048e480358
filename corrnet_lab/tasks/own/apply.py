from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from corrnet_lab import checks
from corrnet_lab.data.own.files import OwnFiles
from corrnet_lab.data.own.formats import read_table
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.tasks.base import Job, Outcome
from corrnet_lab.tasks.own.naming import naming_files
from corrnet_lab.tasks.own.writing import view_names, write_embedding, write_rows


@dataclass
class Apply(Job):
    """Embed each given view's rows with a saved model, and rebuild the other views from the first given one."""

    needs = OwnFiles

    reconstruct: bool = True

    def __post_init__(self) -> None:
        checks.one_of("reconstruct", self.reconstruct, True, False)

    def perform(self, model: Any, data: OwnFiles, folder: Path) -> Outcome:
        settings = replace(data.settings, impute="mean" if model.fill_values_ else None)
        if data.settings.impute and not model.fill_values_:
            raise CorrNetLabError("The saved model has no values to impute. Fit it with dataset.impute=mean.")
        if len(files := settings.files()) > model.n_views:
            raise CorrNetLabError(f"The saved model has {model.n_views} views, and {len(files)} are listed.")
        encoded = {view: file for view, file in enumerate(files[: model.n_encoded]) if file}
        if not encoded:
            raise CorrNetLabError(f"{type(model).__name__} embeds only its first {model.n_encoded} views; give one.")
        is_text = model.text_views_ or [None] * model.n_views
        tables = {
            view: read_table(file, settings, model.feature_names_per_view_[view], is_text[view])
            for view, file in encoded.items()
        }
        with naming_files(files):
            model.checked([tables[view].view if view in tables else None for view in range(model.n_views)])
        names = view_names(files)
        written = [write_embedding(model, table, view, names[view], settings, folder) for view, table in tables.items()]
        source, table = next(iter(tables.items()))
        for target in range(model.n_views) if self.reconstruct and hasattr(model, "reconstruct") else ():
            if target >= len(files) or not files[target]:
                path, rebuild = (
                    folder / f"reconstruction_view_{target + 1}.csv",
                    partial(_rebuilt, model, source, target),
                )
                written.append(write_rows(path, table, settings, rebuild, _columns(model, target)))
        metrics = {f"n_rows_{view + 1}": float(table.n_rows) for view, table in tables.items()}
        return Outcome(metrics, {"files": written, "notes": [note for each in tables.values() for note in each.notes]})


def _rebuilt(model: Any, source: int, target: int, rows: Any) -> np.ndarray:
    return model.reconstruct([rows if view == source else None for view in range(model.n_views)])[target]


def _columns(model: Any, view: int) -> list[str]:
    numbered = [f"column_{number}" for number in range(1, model.n_features_per_view_[view] + 1)]
    return model.feature_names_per_view_[view] or numbered
