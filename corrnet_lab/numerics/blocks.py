"""Walking a matrix a few rows at a time, so that no job needs a dense float64 copy of it."""

import mmap
from collections.abc import Callable, Iterator

import numpy as np
from scipy import sparse

from corrnet_lab.numerics import memory

type Matrix = np.ndarray | sparse.csr_array

BLOCK_ENTRIES = 2**20
# Each block reads all of a model's weights, so very wide rows still come so many at a time, in so many blocks' room.
WIDE_ROWS, WIDE_BLOCKS = 32, 16
MAX_SPARSE_SHARE, MAX_FILLED_SHARE = 0.03, 0.99


def block_rows(n_columns: int) -> int:
    fitting = BLOCK_ENTRIES / max(n_columns, 1)
    return int(max(1, fitting, min(WIDE_ROWS, WIDE_BLOCKS * fitting)))


def row_blocks(n_rows: int, n_columns: int, at_least: int = 1) -> Iterator[slice]:
    step = max(at_least, block_rows(n_columns))
    return (slice(start, start + step) for start in range(0, n_rows, step))


def limited(rows: np.ndarray, most: int) -> np.ndarray:
    """At most so many, evenly spread."""
    return rows if len(rows) <= most else rows[np.linspace(0, len(rows) - 1, most).astype(int)]


def dense(matrix: Matrix) -> np.ndarray:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


def suits_sparse_products(view: Matrix) -> bool:
    """Whether a sparse product is faster, and loses nothing: a column with enough zeros has no large offset."""
    if isinstance(view, np.ndarray) or view.nnz > MAX_SPARSE_SHARE * view.shape[0] * view.shape[1]:
        return False
    return np.bincount(view.indices, minlength=1).max() <= MAX_FILLED_SHARE * view.shape[0]


def is_mapped(array: np.ndarray) -> bool:
    """Whether it is a file's content, however often it has been sliced or viewed."""
    owner: object = array
    while isinstance(owner, np.ndarray):
        owner = owner.base
    return isinstance(owner, mmap.mmap)


def first_entry(matrix: Matrix, test: Callable[[np.ndarray], np.ndarray]) -> tuple[int, int] | None:
    """The row and column of the first entry that passes `test`, which 0 must not."""
    if not isinstance(matrix, np.ndarray):
        if not (found := test(matrix.data)).any():
            return None
        row = int(np.searchsorted(matrix.indptr, found.argmax(), side="right")) - 1
        return row, int(test(dense(matrix[row : row + 1])).argmax())
    # A data frame lies column by column, and is several times quicker to read that way.
    if matrix.flags.fnc and not first_entry(matrix.T, test):
        return None
    for rows in row_blocks(*matrix.shape):
        if (found := test(matrix[rows])).any():
            row, column = np.argwhere(found)[0].tolist()
            return rows.start + row, column
    return None


def map_rows(
    function: Callable[..., np.ndarray], *matrices: Matrix, width: int = 0, densify: bool = True
) -> np.ndarray:
    """`function(*matrices)`, for a function that treats each row alone.

    `width` is that of the widest array that the function makes, where it exceeds its input's. Unless `densify`,
    sparse rows reach it as they are, and only `width` counts.
    """
    n_rows, result = matrices[0].shape[0], None
    for rows in row_blocks(n_rows, max(width, densify * sum(matrix.shape[1] for matrix in matrices))):
        block = function(*(dense(matrix[rows]) if densify else matrix[rows] for matrix in matrices))
        if result is None:
            job = f"A dense result of {n_rows:,} x {block[0].size:,}"
            memory.require(n_rows * block[0].nbytes, job, "Give fewer rows at a time, or fewer columns.")
            result = np.empty((n_rows, *block.shape[1:]), block.dtype)
        result[rows] = block
    assert result is not None
    return result
