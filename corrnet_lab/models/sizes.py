"""What a view's size says before the view is read."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from corrnet_lab.models import scaling
from corrnet_lab.numerics.blocks import MAX_SPARSE_SHARE, block_rows, is_mapped, limited
from corrnet_lab.text.corpus import Corpus

# Narrower rows are quicker as dense blocks, however few their entries.
MIN_SPARSE_COLUMNS = 2000
GLIMPSED_VALUES = 1000


class Size(NamedTuple):
    """`stored` counts a sparse view's entries, and is None for a dense one. `glimpse` has a few of its values."""

    n_rows: int
    n_columns: int
    stored: int | None = None
    glimpse: np.ndarray = np.empty(0, np.float32)
    mapped: bool = False

    @property
    def entries(self) -> int:
        return self.n_rows * self.n_columns

    @property
    def stays_sparse(self) -> bool:
        """Whether a model of distances works on it as it is."""
        thin = self.stored is not None and self.stored <= MAX_SPARSE_SHARE * self.entries
        return thin and self.n_columns >= MIN_SPARSE_COLUMNS

    @property
    def kind(self) -> str:
        """A guess that errs towards the kinds that take less memory, and that every setting allows."""
        if ((self.glimpse < 0) | (self.glimpse > 1.01)).any():
            return scaling.REAL  # just above 1 may be a rounded constant
        return scaling.UNIT if ((self.glimpse > 0) & (self.glimpse < 1)).any() else scaling.BINARY

    @property
    def reading(self) -> int:
        """The bytes that its columns' statistics and a walk over its blocks take."""
        block = min(self.n_rows, block_rows(self.n_columns)) * self.n_columns
        return 8 * block + (32 if self.kind == scaling.REAL else 12) * (self.stored or 0)


def size_of(view: Any) -> Size:
    """That of anything but a table is 0 x 0."""
    if isinstance(view, list | tuple):
        return Size(len(view), len(view[0]) if view and hasattr(view[0], "__len__") else 0)
    if len(getattr(view, "shape", ())) != 2:
        return Size(0, 0)
    n_rows, n_columns = map(int, view.shape)
    if isinstance(view, Corpus):
        return Size(n_rows, n_columns, min(len(view.tokens), n_rows * n_columns))
    if sparse.issparse(view):
        size = Size(n_rows, n_columns, int(view.nnz))
        is_plain = view.format == "csr" and view.dtype.kind in "biuf"
        return size._replace(glimpse=limited(view.data, GLIMPSED_VALUES)) if is_plain else size
    if getattr(view, "_nnz", None) and str(view.layout) != "torch.strided":
        return Size(n_rows, n_columns, view._nnz())
    if isinstance(view, np.ndarray) and view.dtype.kind in "biuf" and not np.ma.isMaskedArray(view):
        return Size(n_rows, n_columns, None, np.asarray(view).flat[:GLIMPSED_VALUES], is_mapped(view))
    return Size(n_rows, n_columns)
