"""The finished steps of an analysis, kept so that one which is stopped can go on."""

import hashlib
import time
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from sklearn.base import clone

from corrnet_lab.analysis.adaptation import chosen_settings
from corrnet_lab.analysis.sample import Sample
from corrnet_lab.analysis.tuning import searched
from corrnet_lab.archive import read_archive, write_archive
from corrnet_lab.digest import scientific
from corrnet_lab.models.base import MultiViewModel
from corrnet_lab.models.loading import reopened
from corrnet_lab.models.saving import described_settings
from corrnet_lab.training.checkpoint import seconds_spent

FORMAT = ("progress", 1)


class Progress:
    """Fits `model` with the `adapted` settings chosen anew each time. Without a `folder`, nothing is kept.

    `identity` stands for the data, so that one analysis never continues another's work.
    """

    def __init__(
        self,
        model: Any,
        adapted: Collection[str] | None,
        folder: Path | None,
        identity: bytes = b"",
        n_trials: int | None = None,
        given: Collection[str] = (),
    ) -> None:
        self.model, self.adapted, self.folder = model, adapted, folder
        self.n_trials, self.given = n_trials, given
        settings = scientific(described_settings(model))
        unset = sorted(model.unset_params() if adapted is None else adapted)
        self.prefix = hashlib.sha256(
            repr([type(model).__name__, settings, unset, n_trials, sorted(given)]).encode() + identity
        ).hexdigest()[:12]

    def kept(self, step: str, compute: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        """What `compute` returns, which is arrays and JSON values."""
        if (path := self._path(step)) is None:
            return compute()
        if not path.exists():
            write_archive(path, *FORMAT, compute())
        return read_archive(path, *FORMAT)

    def counts(self, step: str, train: Sample) -> list[bool]:
        """For each view, whether this step treats it as counts."""
        if not self.model.chooses_itself:
            return train.stated_counts
        return self.kept(f"{step}-counts", lambda: {"counts": self.model.counts_for(train)})["counts"]

    def settings(self, step: str, train: Sample) -> dict[str, Any]:
        return self.kept(f"{step}-settings", lambda: self._chosen(train))

    def _chosen(self, train: Sample) -> dict[str, Any]:
        """A search starts from the adapted settings, so those are its first trial."""
        settings = chosen_settings(self.model, train, self.adapted)
        if not self.n_trials:
            return settings
        free = self.model.get_params(deep=False).keys() - self.given
        return settings | searched(clone(self.model).set_params(**settings), train, self.n_trials, free)["winner"]

    def fitted(self, step: str, train: Sample, settings: dict[str, Any]) -> MultiViewModel:
        return train.fitted(clone(self.model).set_params(**settings), self._path(f"{step}-epochs"))

    def final(self, sample: Sample, settings: dict[str, Any]) -> tuple[MultiViewModel, float]:
        """The fit on all rows, and the seconds that it took."""
        path, epochs, fits = self._path("model"), self._path("all-epochs"), []

        def fit() -> dict[str, Any]:
            started = time.perf_counter() - (seconds_spent(epochs) if epochs else 0)
            fits.append(self.fitted("all", sample, settings))
            seconds = time.perf_counter() - started
            if path:
                fits[0].save(path)
            return {"seconds": seconds}

        seconds = self.kept("all", fit)["seconds"]
        return fits[0] if fits else reopened(self.model, Path(str(path))), seconds

    def _path(self, step: str) -> Path | None:
        return self.folder and self.folder / f"{self.prefix}-{step}.safetensors"
