import logging
from functools import partial
from typing import Any

import numpy as np

from corrnet_lab.analysis.files import FileData
from corrnet_lab.data.user_files.formats import read_table
from corrnet_lab.data.user_files.names import counted, listed
from corrnet_lab.data.user_files.per_file import of_file, reading
from corrnet_lab.data.user_files.settings import File, FileSettings
from corrnet_lab.data.user_files.table import Table
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.tasks.base import Outcome, Task, Workspace
from corrnet_lab.tasks.embedding_files import view_names, write_embedding, write_rows

log = logging.getLogger(__name__)


class Apply(Task):
    """Embed new rows with the saved model at checkpoint=PATH, and rebuild the other views from the first given one."""

    needs = FileData
    dataset = "files"
    config = {"checkpoint": None}

    reconstruct: bool = setting(True, "Whether to write the views that are not given.")
    allow_unfamiliar: bool = setting(False, "Go ahead with rows that seem to be in other units or another language.")

    def perform(self, workspace: Workspace) -> Outcome:
        model, data, folder = workspace.model, workspace.data, workspace.folder
        workspace.note_fit(model, 0.0)
        settings = data.settings.changed(impute="mean" if model.fill_values_ else None)
        if data.settings.impute and not model.fill_values_:
            raise CorrNetLabError("The saved model has no values to impute. Fit it with dataset.impute=mean.")
        if len(files := settings.files()) > model.n_views:
            raise CorrNetLabError(f"The saved model has {model.n_views} views, and {len(files)} are listed.")
        encoded = {view: file for view, file in enumerate(files[: model.n_encoded]) if file}
        if not encoded:
            raise CorrNetLabError(f"{type(model).__name__} embeds only its first {model.n_encoded} views; give one.")
        tables = {view: _read(model, view, file, settings) for view, file in encoded.items()}
        for note in (notes := [note for table in tables.values() for note in table.notes]):
            log.info("%s", note)
        self._check_rows(model, tables)
        names = view_names(files)
        written = [write_embedding(model, table, view, names[view], settings, folder) for view, table in tables.items()]
        source, table = next(iter(tables.items()))
        for target in range(model.n_views) if self.reconstruct and model.rebuilds else ():
            if target >= len(files) or not files[target]:
                path, for_file = folder / f"reconstruction_view_{target + 1}.csv", of_file(settings, source)
                rebuild = partial(_rebuilt, model, source, target)
                written.append(
                    write_rows(path, table, for_file, rebuild, _columns(model, target), bool(for_file.impute))
                )
        metrics = {f"n_rows_{view + 1}": float(table.n_rows) for view, table in tables.items()}
        return Outcome(metrics, notes=notes, files=written)

    def _check_rows(self, model: Any, tables: dict[int, Table]) -> None:
        filled = {view: table.without(table.empty).view for view, table in tables.items()}
        model.checked(views := [filled.get(view) for view in range(model.n_views)])
        if not self.allow_unfamiliar:
            try:
                model.check_familiar(views)
            except CorrNetLabError as error:
                raise CorrNetLabError(f"{error} To embed them as they are, set task.allow_unfamiliar=true.") from error


def _read(model: Any, view: int, file: File, settings: FileSettings) -> Table:
    is_text = model.text_views_[view] if model.text_views_ else None
    with reading(settings, view) as for_file:
        table = read_table(file, for_file, model.feature_names_per_view_[view] or [], is_text)
    if settings.empty_rows == "skip" and len(table.spacers):
        table.notes.append(f"Left out of {file}: {counted(len(table.spacers), 'blank row')}.")
        table = table.without(table.spacers)
    if len(table.empty):
        ids = table.numbers if table.ids is None else table.ids
        fate = "embedded as no words" if is_text else "imputed" if settings.impute else "written as empty cells"
        table.notes.append(
            f"{file} has {counted(len(table.empty), 'row')} with no value ({listed(ids[table.empty])}), {fate}."
        )
    return table


def _rebuilt(model: Any, source: int, target: int, rows: Any) -> np.ndarray:
    return model.reconstruct([rows if view == source else None for view in range(model.n_views)])[target]


def _columns(model: Any, view: int) -> list[str]:
    numbered = [f"column_{number}" for number in range(1, model.n_features_per_view_[view] + 1)]
    return model.feature_names_per_view_[view] or numbered
