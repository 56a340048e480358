"""What a view's size says before the view is read."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from corrnet_lab.numerics.blocks import block_rows, is_mapped
from corrnet_lab.numerics.covariance import MAX_SPARSE_SHARE
from corrnet_lab.text.corpus import Corpus

# Narrower rows are quicker as dense blocks, however few their entries.
MIN_SPARSE_COLUMNS = 10_000
GLIMPSED_VALUES = 1000
# Bytes for each stored entry: a converted copy, and what the columns' statistics take.
SPARSE_ENTRY = 32


class Size(NamedTuple):
    """`stored` counts a sparse view's entries, and is None for a dense one. `glimpse` has its first few values."""

    n_rows: int
    n_columns: int
    stored: int | None = None
    glimpse: np.ndarray = np.empty(0)
    mapped: bool = False
    converted: bool = False

    @property
    def entries(self) -> int:
        return self.n_rows * self.n_columns

    @property
    def stays_sparse(self) -> bool:
        """Whether a model of distances works on it as it is."""
        thin = self.stored is not None and self.stored <= MAX_SPARSE_SHARE * self.entries
        return thin and self.n_columns >= MIN_SPARSE_COLUMNS

    @property
    def seems_binary(self) -> bool:
        return bool(self.glimpse.size and np.isin(self.glimpse, (0, 1)).all())

    @property
    def seems_ready(self) -> bool:
        """Whether a network could take it as it is."""
        return self.glimpse.dtype == np.float32 and bool(((self.glimpse >= 0) & (self.glimpse <= 1)).all())

    @property
    def reading(self) -> int:
        """The bytes that checking it and walking its blocks take."""
        block = 8 * min(self.n_rows, block_rows(self.n_columns)) * self.n_columns
        return block + 8 * self.entries * self.converted + SPARSE_ENTRY * (self.stored or 0)


def size_of(view: Any) -> Size:
    """That of anything but a table is 0 x 0."""
    if isinstance(view, list | tuple):
        return Size(len(view), len(view[0]) if view and hasattr(view[0], "__len__") else 0, converted=True)
    if len(getattr(view, "shape", ())) != 2:
        return Size(0, 0)
    n_rows, n_columns = map(int, view.shape)
    if isinstance(view, Corpus):
        return Size(n_rows, n_columns, len(view.tokens), np.ones(1))
    if sparse.issparse(view):
        values = view.data if view.format in ("csr", "csc", "coo") else np.empty(0)
        return Size(n_rows, n_columns, int(view.nnz), values[:GLIMPSED_VALUES])
    if hasattr(view, "detach"):
        if str(view.layout) != "torch.strided":
            return Size(n_rows, n_columns, view._nnz())
        return Size(n_rows, n_columns, converted=not view.is_cpu or view.element_size() < 4)
    if isinstance(view, np.ndarray) and view.dtype.kind in "biuf" and not np.ma.isMaskedArray(view):
        return Size(n_rows, n_columns, None, np.asarray(view).flat[:GLIMPSED_VALUES], is_mapped(view))
    return Size(n_rows, n_columns, converted=not _shares_its_values(view))


def _shares_its_values(frame: Any) -> bool:
    """Whether it holds one array, which it then hands out uncopied."""
    return hasattr(frame, "iloc") and np.may_share_memory(frame.iloc[:1].to_numpy(), frame.iloc[:1].to_numpy())
