"""Column names for a sparse matrix, and for a pretrained encoder's features."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from corrnet_lab.numerics.blocks import Matrix

ENCODED = "features of "


class NamedSparse(sparse.csr_array):
    """Its `columns` are named as a data frame's are. A selection of its rows keeps them, and any other result none."""

    columns: Sequence[str] = ()

    def __getitem__(self, key: Any) -> Any:
        found = super().__getitem__(key)
        if isinstance(found, NamedSparse) and found.ndim == 2 and (not isinstance(key, tuple) or key[1] is ...):
            found.columns = self.columns
        return found


def named(matrix: Matrix, columns: Sequence[str] | None) -> Any:
    if columns is None:
        return matrix
    if isinstance(matrix, np.ndarray):
        import pandas as pd

        return pd.DataFrame(matrix, columns=columns, copy=False)
    result = NamedSparse(matrix)
    result.columns = list(columns)
    return result


def from_encoder(features: Matrix, encoder: str) -> Any:
    """A data frame whose axis of columns is named after the encoder. Any selection of its rows keeps that name."""
    frame = named(features, [f"feature {number}" for number in range(1, features.shape[1] + 1)])
    frame.columns.name = ENCODED + encoder
    return frame


def named_like(view: Any, matrix: Matrix, columns: Sequence[str] | None) -> Any:
    """New values of `view`, which keep any encoder that it has."""
    return from_encoder(matrix, encoder) if (encoder := encoder_of(view)) else named(matrix, columns)


def encoder_of(view: Any) -> str | None:
    name = str(getattr(getattr(view, "columns", None), "name", ""))
    return name.removeprefix(ENCODED) if name.startswith(ENCODED) else None
