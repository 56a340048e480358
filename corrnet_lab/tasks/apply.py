import logging
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from corrnet_lab import checks
from corrnet_lab.analysis.files import FileData
from corrnet_lab.analysis.partners import N_PARTNERS
from corrnet_lab.data.user_files.per_file import of_file
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.preparing.prepared import Prepared
from corrnet_lab.tasks.base import Outcome, Task, Workspace
from corrnet_lab.tasks.embedding_files import view_names, write_embedding, write_rows, write_texts
from corrnet_lab.tasks.new_rows import NewRows, read_new_rows
from corrnet_lab.tasks.prediction_files import write_labels, write_partners

log = logging.getLogger(__name__)


class Apply(Task):
    """Embed new rows with the saved model at checkpoint=PATH, and give their labels, partners and missing views."""

    needs = FileData
    dataset = "files"
    config = {"checkpoint": None}

    reconstruct: bool = setting(True, "Whether to write the views that are not given, from the first given one.")
    allow_unfamiliar: bool = setting(False, "Go ahead with rows that seem to be in other units or another language.")
    n_partners: int = setting(N_PARTNERS, "The nearest rows of each other view to list.", checks.integer(0))
    fitted_in: str | None = setting(
        None, "The folder whose embedding files have the partners in a view that is not given.", config="${checkpoint}"
    )

    def perform(self, workspace: Workspace) -> Outcome:
        model, folder = Prepared.of(workspace.model), workspace.folder
        workspace.note_fit(inner := model.model_, 0.0)
        new = read_new_rows(model, workspace.data.settings)
        for note in new.notes:
            log.info("%s", note)
        self._check_rows(model, new)
        names, notes = view_names(new.settings.files()), list[str]()
        embeddings = {
            view: write_embedding(model, table, view, names[view], new.settings, folder, new.conditions.get(view))
            for view, table in new.tables.items()
        }
        written = [*embeddings.values(), *(self._rebuilt(model, new, folder, notes) if self.reconstruct else [])]
        written += write_texts(new.tables, names, new.settings, folder)
        written += [write_labels(model, new, folder)] if inner.classifier_ else []
        if self.n_partners:
            paths = {view: folder / name for view, name in embeddings.items()}
            written += write_partners(inner, paths, self._training_embeddings(inner), self.n_partners, notes)
        for note in notes:
            log.info("%s", note)
        metrics = {f"n_rows_{view + 1}": float(table.n_rows) for view, table in new.tables.items()}
        return Outcome(metrics, notes=new.notes + notes, files=written)

    def _check_rows(self, model: Prepared, new: NewRows) -> None:
        views = [new.prepared(model, view) for view in range(model.model_.n_views)]
        model.model_.checked(views)
        rows = [new.tables[view].view if view in new.tables else None for view in range(len(views))]
        if not self.allow_unfamiliar:
            try:
                model.preparation_.check_counts(rows)
                model.model_.check_familiar(views)
            except CorrNetLabError as error:
                raise CorrNetLabError(f"{error} To embed them as they are, set task.allow_unfamiliar=true.") from error

    def _rebuilt(self, model: Prepared, new: NewRows, folder: Path, notes: list[str]) -> list[str]:
        (source, table), files = next(iter(new.tables.items())), new.settings.views
        missing = [view for view in range(model.model_.n_views) if view >= len(files) or not files[view]]
        try:
            model.model_.check_rebuilds()
        except CorrNetLabError as error:
            notes += [str(error)] * bool(missing)
            return []
        for_file = of_file(new.settings, source)
        return [
            write_rows(
                folder / f"reconstruction_view_{target + 1}.csv",
                table,
                for_file,
                partial(_rebuilt, model, source, target),
                _columns(model.preparation_.views[target]),
                bool(for_file.impute),
                new.conditions.get(source),
            )
            for target in missing
        ]

    def _training_embeddings(self, model: Any) -> dict[int, Path]:
        place = Path(self.fitted_in or "").expanduser()
        paths = ((place if place.is_dir() else place.parent) / name for name in model.embedding_files_ or [])
        return {view: path for view, path in enumerate(paths) if self.fitted_in and path.is_file()}


def _rebuilt(model: Prepared, source: int, target: int, rows: Any, condition: Any) -> np.ndarray:
    views = [rows if view == source else None for view in range(model.model_.n_views)]
    return model.reconstruct(views, condition)[target]


def _columns(view: dict[str, Any]) -> list[str]:
    return view["names"] or [f"column_{number}" for number in range(1, view["width"] + 1)]
