"""Rebuilding the views by linear regression on the codes, for a model that trains no decoder."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from corrnet_lab.checks import AUTO
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.views import check_paired
from corrnet_lab.numerics.blocks import Matrix, map_rows
from corrnet_lab.numerics.columns import regression
from corrnet_lab.text.corpus import Corpus

MAX_ROWS, MAX_WEIGHTS = 5000, 2**24
WHY_NONE = (
    f"Either its decoders would have more than {MAX_WEIGHTS:,} weights, or it was saved without any. "
    "Fit it again, or use CorrNet (model=corrnet)."
)


def are_small(n_components: int, widths: Sequence[int], n_encoded: int) -> bool:
    return n_components * sum(widths) * n_encoded <= MAX_WEIGHTS


def fitted(model: Any, given: Sequence[Any], matrices: Sequence[Any]) -> list[list[np.ndarray]] | None:
    """For each encoded view, the maps from its codes to every view. `matrices` are the checked training views."""
    if model.has_own_decoders or model.translates:
        return None
    n_rows, encoded = matrices[0].shape[0], range(model.n_encoded or model.n_views)
    plain, rows = _plain(model), slice(None, None, -(-n_rows // MAX_ROWS))  # a slice copies nothing

    def codes(view: int, rows: slice) -> np.ndarray:
        matrix, is_text = matrices[view][rows], isinstance(given[view], Corpus)
        return plain._codes(matrix, view, given[view].take(np.arange(n_rows)[rows]) if is_text else matrix)

    if not are_small(codes(0, slice(2)).shape[1], model.n_features_per_view_, len(encoded)):
        return None
    sources = (codes(view, rows) for view in encoded)
    return [[regression(source, target[rows]) for target in matrices] for source in sources]


def rebuilt(model: Any, given: Sequence[Any], matrices: Sequence[Matrix | None]) -> list[np.ndarray]:
    present = {view: matrix for view, matrix in enumerate(matrices[: model.n_encoded]) if matrix is not None}
    if not present:
        raise CorrNetLabError(f"{type(model).__name__} has codes for only its first {model.n_encoded} views; give one.")
    check_paired(given, list(present.values()), min_rows=1)
    codes = [_plain(model)._codes(matrix, view, given[view]) for view, matrix in present.items()]

    def rebuild(target: int, *blocks: np.ndarray) -> np.ndarray:
        maps = (model.decoders_[view][target] for view in present)
        return np.mean([block @ each[1:] + each[0] for block, each in zip(blocks, maps, strict=True)], axis=0)

    return [
        map_rows(partial(rebuild, target), *codes, width=width)
        for target, width in enumerate(model.n_features_per_view_)
    ]


def _plain(model: Any) -> Any:
    """Its `_codes` lack the weighting and the rotation, which may change after the fit."""
    return model.weighted(AUTO, anew=True)
