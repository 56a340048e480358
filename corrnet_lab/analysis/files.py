"""The user's files as a dataset. A stored run imports this module, so the readers are imported when they are needed."""

import copy
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Self

from corrnet_lab.data.dataset import Dataset, Split, Splits
from corrnet_lab.data.user_files.settings import FileSettings
from corrnet_lab.errors import CorrNetLabError

log = logging.getLogger(__name__)


class FileData(Splits):
    """The files are read and split on first use. `task=apply` needs neither, since a saved model picks the columns."""

    holds = "your own files"

    def __init__(self, settings: FileSettings, as_third_view: bool = False) -> None:
        self.settings, self.as_third_view = settings, as_third_view

    def seen_by(self, model: Any) -> Self:
        return type(self)(self.settings, model.takes_third)

    @cached_property
    def paired(self) -> Any:
        from corrnet_lab.data.user_files.paired import read_views

        options = dict(vars(self.settings))
        views = read_views(options.pop("views"), **options)
        for note in views.notes:
            log.info("%s", note)
        return views

    @cached_property
    def _division(self) -> Any:
        from corrnet_lab.analysis.division import divided

        division = divided(self.paired, self.as_third_view)
        for note in division.notes:
            log.info("%s", note)
        return division

    @property
    def train(self) -> Split:
        return self._division.splits[0]

    @property
    def validation(self) -> Split:
        return self._division.splits[1]

    @property
    def test(self) -> Split:
        return self._division.splits[2]

    @property
    def notes(self) -> list[str]:
        return [*(self.paired.notes if self.paired else ()), *self._division.notes]

    def without_test(self) -> Self:
        twin, splits = copy.copy(self), [self.train, self.validation, copy.copy(self.validation)]
        vars(twin).update(paired=None, _division=self._division._replace(splits=splits))
        return twin

    def fit_arguments(self, model: Any) -> tuple[list[Any], dict[str, Any]]:
        return model.own_views(self.train.views), self._division.training.fit_options(model)

    def for_new_rows(self, fitted: Any) -> Any:
        from corrnet_lab.models.preparing.prepared import Prepared

        return Prepared.of(fitted, preparation) if (preparation := self._division.preparation) else fitted

    def check_views(self, model: Any) -> None:
        """No file may be left aside in silence."""
        name, count = type(model).__name__, len(self.settings.views)
        needed = max((part.n_fit_views or count for part in model.parts.values()), default=model.n_fit_views)
        if needed == 3 and (given := count + bool(self.settings.condition)) != 3:
            raise CorrNetLabError(f"{name} takes two views and dataset.condition=FILE; got {given} files.")
        if needed == 2 and count != 2:
            raise CorrNetLabError(f"{name} takes two views; got {count}. Use model=gcca, auto, pls or corrnet_plus.")

    @contextmanager
    def naming_views(self) -> Iterator[None]:
        try:
            yield
        except CorrNetLabError as error:
            files = dict(enumerate(self.settings.files()))
            named = re.sub(r"(?:views|unpaired)\[(\d+)\]", lambda m: str(files.get(int(m[1])) or m[0]), str(error))
            raise CorrNetLabError(named) from error


class Files(FileSettings, Dataset):
    """Your own views: CSV, TSV, Parquet, workbooks, stored matrices, lines of text or pictures."""

    gives = FileData

    def load(self) -> FileData:
        return FileData(self)
