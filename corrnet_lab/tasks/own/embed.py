import logging
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from corrnet_lab import checks
from corrnet_lab.data.own.files import File, Files, OwnFiles
from corrnet_lab.data.own.joining import Joined, join
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.views import rows_of
from corrnet_lab.tasks.base import Job, Outcome
from corrnet_lab.tasks.own.adaptation import ADAPTED, chosen_settings, low_rank_allowed
from corrnet_lab.tasks.own.components import Components
from corrnet_lab.tasks.own.findings import findings
from corrnet_lab.tasks.own.held_out import held_out_folds
from corrnet_lab.tasks.own.sample import Sample
from corrnet_lab.tasks.own.writing import view_names, write_embedding

log = logging.getLogger(__name__)

MODEL_FILE = "model.safetensors"
MAX_CLASSES = 100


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
        joined = join(settings)
        sample, labels = _sample(joined, settings), _labels(joined)
        with naming_files(files):
            folds = held_out_folds(model, sample, labels, self.adapt)
            log.info("Fitting %s on all %s paired rows.", type(model).__name__, f"{sample.n_rows:,}")
            started = time.perf_counter()
            chosen = folds[0].settings if len(folds) == 1 else chosen_settings(model, sample, self.adapt)
            with low_rank_allowed():
                fitted = sample.fitted(clone(model).set_params(**chosen))
            seconds = time.perf_counter() - started
        fitted.save(folder / MODEL_FILE)
        names, tables = view_names(files), joined.tables[: fitted.n_encoded]
        written = [
            write_embedding(fitted, table, view, names[view], settings, folder) for view, table in enumerate(tables)
        ]
        metrics, examples = findings(Components(fitted, sample), sample, folds, labels)
        views = [
            {"file": str(table.file)[1:-1], "columns": width, "rows": table.n_rows, "unpaired": len(alone)}
            for table, width, alone in zip(joined.tables, fitted.n_features_per_view_, joined.alone, strict=True)
        ]
        counts = {f"n_unpaired_{view}": len(alone) for view, alone in enumerate(joined.alone, 1)}
        examples |= {
            "views": views,
            "uses_unpaired": fitted.uses_unpaired,
            "adapted": {name.replace("__", "."): value for name, value in chosen.items()},
            "notes": joined.notes,
            "files": [MODEL_FILE, *written],
        }
        return Outcome(
            {"n_paired": sample.n_rows} | counts | metrics, examples, seconds, getattr(fitted, "recipe_", None)
        )


@contextmanager
def naming_files(files: Sequence[File | None]) -> Iterator[None]:
    """Models speak of views[0], where the user knows a file."""
    try:
        yield
    except CorrNetLabError as error:
        raise CorrNetLabError(
            re.sub(r"(?:views|unpaired)\[(\d+)\]", lambda m: str(files[int(m[1])]), str(error))
        ) from error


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


def _sample(joined: Joined, settings: Files) -> Sample:
    n_items = max(items.max() for items in joined.items) + 1
    groups = np.arange(n_items)
    if (named := joined.sides.get("groups")) is not None:
        groups = np.where(named == "", groups, n_items + pd.factorize(named)[0])
    paired = (rows_of(table.view, rows) for table, rows in zip(joined.tables, joined.paired, strict=True))
    parts = zip(joined.tables, joined.items, joined.alone, strict=True)
    return Sample(
        [view.reset_index(drop=True) if isinstance(view, pd.DataFrame) else view for view in paired],
        groups[joined.items[0][joined.paired[0]]],
        [(rows_of(table.view, rows), groups[items[rows]]) for table, items, rows in parts],
        settings.impute,
        settings.max_words,
    )


def _labels(joined: Joined) -> np.ndarray | None:
    if "labels" not in joined.sides:
        return None
    labels = joined.sides["labels"][joined.items[0][joined.paired[0]]]
    if (count := len(pd.unique(labels))) > min(MAX_CLASSES, len(labels) / 2):
        raise CorrNetLabError(
            f"dataset.labels has {count:,} different values in {len(labels):,} rows. Labels must be classes: "
            f"at most {MAX_CLASSES}, with two rows each on average."
        )
    return labels
