import logging
import shutil
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from corrnet_lab import checks
from corrnet_lab.data.own.files import Files, OwnFiles
from corrnet_lab.data.own.paired import read_views
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.tasks.base import Job, Outcome
from corrnet_lab.tasks.own.adaptation import ADAPTED
from corrnet_lab.tasks.own.cross_validation import cross_validate
from corrnet_lab.tasks.own.findings import findings
from corrnet_lab.tasks.own.naming import naming_files
from corrnet_lab.tasks.own.writing import view_names, write_embedding

log = logging.getLogger(__name__)

MODEL_FILE, PROGRESS_FOLDER = "model.safetensors", "progress"


@dataclass
class Embed(Job):
    """Grade the model on held-out rows, then fit it on all rows and embed them.

    Args:
        adapt: The model's settings that follow the data. Each fold chooses its own, without its held-out rows.
    """

    needs = OwnFiles

    adapt: list[str] = field(default_factory=lambda: list(ADAPTED))

    def __post_init__(self) -> None:
        if self.adapt != []:
            checks.subset("adapt", self.adapt, ADAPTED)

    def check(self, model: Any) -> None:
        if hasattr(model, "translate"):
            raise CorrNetLabError(f"{type(model).__name__} translates words, and has no codes to write.")

    def perform(self, model: Any, data: OwnFiles, folder: Path) -> Outcome:
        settings, files = data.settings, data.settings.files()
        _check_views(model, settings)
        options = asdict(settings)
        views = read_views(options.pop("views"), **options)
        for note in views.notes:
            log.info("%s", note)
        with naming_files(files):
            result = cross_validate(
                model, views, adapt=self.adapt, learning_curve=True, checkpoint=folder / PROGRESS_FOLDER
            )
        fitted, names = result.model, view_names(files)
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
        examples = findings(result, views) | {"files": [MODEL_FILE, *written]}
        shutil.rmtree(folder / PROGRESS_FOLDER)
        return Outcome(metrics, examples, result.seconds, getattr(fitted, "recipe_", None))


def _check_views(model: Any, settings: Files) -> None:
    name, count = type(model).__name__, len(settings.files())
    needed = model.n_fit_views
    if hasattr(model, "first"):
        needed = max(part.n_fit_views or count for part in (model.first, model.second))
    if settings.condition and (needed, model.n_encoded) != (3, 2):
        raise CorrNetLabError(f"{name} cannot use dataset.condition. Use model=pcca, ppcca, dpcca_a or dpcca_b.")
    if needed == 3 and count != 3:
        raise CorrNetLabError(f"{name} takes two views and dataset.condition=FILE; got {count} files.")
    if needed == 2 and count != 2:
        raise CorrNetLabError(f"{name} takes two views; got {count}. Use model=gcca, corrnet_plus or bridge_corrnet.")
