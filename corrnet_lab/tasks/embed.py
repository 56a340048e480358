import shutil
from collections.abc import Sequence
from typing import Any

import numpy as np

from corrnet_lab import checks
from corrnet_lab.analysis.adaptation import ADAPTED
from corrnet_lab.analysis.cross_validation import cross_validate
from corrnet_lab.analysis.files import FileData
from corrnet_lab.analysis.findings import chosen_of, findings, metrics_of
from corrnet_lab.analysis.interpretation import VALID_RESAMPLES, interpret
from corrnet_lab.checks import AUTO
from corrnet_lab.data.user_files.conditions import condition_for
from corrnet_lab.data.user_files.names import counted
from corrnet_lab.data.user_files.paired import PairedViews
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.base import MultiViewModel
from corrnet_lab.models.preparing.confounds import in_known_categories
from corrnet_lab.models.preparing.prepared import Prepared
from corrnet_lab.tasks.base import Outcome, Task, Workspace
from corrnet_lab.tasks.embedding_files import lacking_condition, view_names, write_embedding, write_table, write_texts
from corrnet_lab.tuning.search import MAX_TRIALS

MODEL_FILE, PROGRESS_FOLDER = "model.safetensors", "progress"


class Embed(Task):
    """Fit your own files, and write the model, the embeddings and a report.

    It grades the model on held-out rows, and then fits it on all rows. Each fold chooses its own settings, without its
    held-out rows.
    """

    needs = FileData
    dataset = "files"
    rank_by = "val_canonical_correlation"
    config = {"defaults": [{"override /model": "auto"}]}
    headline = ("overall_p_value", "n_significant", "first_correlation")

    adapt: Sequence[str] = setting(
        ADAPTED, "The model's settings that follow the data, unless you set them.", checks.subset(ADAPTED, [])
    )
    tune: int | None = setting(
        None, "The trials of a search inside each fold.", checks.integer(1, None, maximum=MAX_TRIALS), config="${tune}"
    )
    keep: Sequence[str] = setting((), "The model's settings that a search leaves alone, besides those that you set.")
    n_resamples: int | str = setting(
        AUTO,
        'Bootstrap fits, for the intervals. "auto" is from 20 to 100, or 0 where each takes long.',
        VALID_RESAMPLES,
    )

    def check(self, model: MultiViewModel) -> None:
        if model.translates:
            raise CorrNetLabError(f"{type(model).__name__} translates words, and has no codes to write.")

    def perform(self, workspace: Workspace) -> Outcome:
        model, data, folder = workspace.model, workspace.data, workspace.folder
        data.check_views(model)
        settings, views = data.settings, data.paired
        result = cross_validate(
            model,
            views,
            adapt=list(self.adapt),
            tune=self.tune,
            keep=self.keep,
            learning_curve=True,
            checkpoint=folder / PROGRESS_FOLDER,
        )
        model = Prepared.of(result.model)
        workspace.note_fit(fitted := model.model_, result.seconds)
        names, told = view_names(settings.files()), interpret(result, self.n_resamples)
        notes = [*views.notes, *result.notes]
        fitted.embedding_files_ = embeddings = [
            write_embedding(model, table, view, names[view], settings, folder, _condition(model, views, view, notes))
            for view, table in enumerate(views.tables[: len(told.loadings)])
        ]
        result.model.save(folder / MODEL_FILE)
        tables = {"components": told.components} | {
            f"loadings_{n}": t for n, t in zip(names, told.loadings, strict=False)
        }
        written = [write_table(folder / f"{name}.csv", table) for name, table in tables.items()]
        written += write_texts(dict(enumerate(views.tables)), names, settings, folder)
        metrics = metrics_of(result, views)
        if "canonical_correlation" in metrics:
            metrics["val_canonical_correlation"] = metrics["canonical_correlation"]
        examples = findings(result, views, told)
        shutil.rmtree(folder / PROGRESS_FOLDER)
        return Outcome(metrics, examples, chosen_of(result), notes, files=[MODEL_FILE, *embeddings, *written])


def _condition(model: Prepared, views: PairedViews, view: int, notes: list[str]) -> Any:
    """That of each row of the view's file. A category that no paired row has is as good as none."""
    if not (known := model.preparation_.condition):
        return None
    condition = condition_for(views.items, view)
    condition.loc[~in_known_categories(condition, known["names"])] = np.nan
    if count := int(lacking_condition(condition, len(condition)).sum()):
        file = views.tables[view].file
        notes.append(f"{file} has {counted(count, 'row')} with no condition that the fit knows, left empty.")
    return condition
