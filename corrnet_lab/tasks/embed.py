import shutil
from collections.abc import Sequence

from corrnet_lab import checks
from corrnet_lab.analysis.adaptation import ADAPTED
from corrnet_lab.analysis.cross_validation import cross_validate
from corrnet_lab.analysis.files import FileData
from corrnet_lab.analysis.findings import findings
from corrnet_lab.declaring import setting
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.base import MultiViewModel
from corrnet_lab.tasks.base import Outcome, Task, Workspace
from corrnet_lab.tasks.embedding_files import view_names, write_embedding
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
    headline = ("overall_p_value", "n_significant", "first_correlation")

    adapt: Sequence[str] = setting(
        ADAPTED, "The model's settings that follow the data, unless you set them.", checks.subset(ADAPTED, [])
    )
    tune: int | None = setting(
        None, "The trials of a search inside each fold.", checks.integer(1, None, maximum=MAX_TRIALS), config="${tune}"
    )
    keep: Sequence[str] = setting((), "The model's settings that a search leaves alone, besides those that you set.")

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
        workspace.note_fit(fitted := result.model, result.seconds)
        names = view_names(settings.files())
        fitted.save(folder / MODEL_FILE)
        written = [
            write_embedding(fitted, table, view, names[view], settings, folder)
            for view, table in enumerate(views.tables[: fitted.n_encoded])
        ]
        metrics = {"n_paired": float(len(views.ids))}
        metrics |= {f"n_unpaired_{view}": len(alone.ids) for view, alone in enumerate(views.unpaired, 1)}
        metrics |= result.metrics
        if "canonical_correlation" in metrics:
            metrics["val_canonical_correlation"] = metrics["canonical_correlation"]
        chosen = {name.replace("__", "."): value for name, value in result.settings.items()}
        examples, notes = findings(result, views), [*views.notes, *result.notes]
        shutil.rmtree(folder / PROGRESS_FOLDER)
        return Outcome(metrics, examples, chosen, notes, files=[MODEL_FILE, *written])
