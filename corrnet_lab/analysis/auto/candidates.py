"""The models that `Auto` tries, the simplest first, and the sizes at which each can pay."""

from collections.abc import Callable
from typing import Any, NamedTuple

from corrnet_lab.models.kernel.kcca import KCCA
from corrnet_lab.models.kernel.nkcca import NKCCA
from corrnet_lab.models.linear.cca import CCA
from corrnet_lab.models.linear.gcca import GCCA
from corrnet_lab.models.linear.sparse_cca import SparseCCA
from corrnet_lab.models.linear.tied_cca import TiedCCA
from corrnet_lab.tuning.space import Space

MIN_SPARSE_COLUMNS, SPARSE_COMPONENTS = 50, 5
MIN_KERNEL_ROWS, MIN_NEURAL_ROWS = 40, 500
LANDMARKS = 500
LINEAR = ("linear", "sparse")


class Candidate(NamedTuple):
    """`make` takes the numbers of rows, views and components, and a seed. `space` is what the tuner searches.

    `lack` takes the number of rows and each view's columns, and says why the model cannot pay there. One that is `tied`
    starts from the features of an encoder that both views share, and keeps them all.
    """

    make: Callable[[int, int, int, int], Any]
    space: Space
    lack: Callable[[int, list[int]], str | None] = lambda n_rows, widths: None
    tied: bool = False


def _neural(n_rows: int, n_views: int, n_components: int, seed: int) -> Any:
    from corrnet_lab.models.contrastive.corrnet_plus import CorrNetPlus  # imports torch

    return CorrNetPlus(n_components, hidden=[256], random_state=seed)


def _kernel(n_rows: int, n_views: int, n_components: int, seed: int) -> Any:
    if n_rows <= LANDMARKS:
        return KCCA(n_components, reg=3e-3)
    return NKCCA(n_components, reg=3e-3, n_landmarks=LANDMARKS, random_state=seed)


def _kernel_lack(n_rows: int, widths: list[int]) -> str | None:
    if len(widths) > 2:
        return "it takes only two views"
    return f"it needs {MIN_KERNEL_ROWS} rows" if n_rows < MIN_KERNEL_ROWS else None


def _tied(shrinkage: list[float]) -> Candidate:
    return Candidate(
        lambda n_rows, n_views, size, seed: TiedCCA(size, shrinkage[0], weighting=0),
        {"shrinkage": shrinkage},
        tied=True,
    )


CANDIDATES = {
    "unfitted": _tied([1.0]),
    "tied": _tied([0.9, 0.75, 0.5, 0.2]),
    # The heaviest ridge is as good as PLS.
    "linear": Candidate(
        lambda n_rows, n_views, size, seed: (CCA if n_views == 2 else GCCA)(size, reg=1.0),
        {"reg": [0.001, 0.01, 0.1, 0.3, 1.0, 3.0, 10.0, 100.0]},
    ),
    "sparse": Candidate(
        lambda n_rows, n_views, size, seed: SparseCCA(min(size, SPARSE_COMPONENTS), n_selected=10),
        {"n_selected": [10, 30]},
        lambda n_rows, widths: (
            f"no view has {MIN_SPARSE_COLUMNS} columns" if max(widths) < MIN_SPARSE_COLUMNS else None
        ),
    ),
    "kernel": Candidate(
        _kernel,
        {"width": [0.5, 1.0, 2.0], "reg": [3e-4, 3e-3]},
        _kernel_lack,
    ),
    "neural": Candidate(
        _neural,
        {"temperature": [0.07, 0.15, 0.4]},
        lambda n_rows, widths: f"it needs {MIN_NEURAL_ROWS} rows" if n_rows < MIN_NEURAL_ROWS else None,
    ),
}
