"""The leading eigenpairs of a symmetric matrix, by whichever library is quicker."""

from contextlib import nullcontext
from functools import cache

import numpy as np
from scipy import linalg
from threadpoolctl import ThreadpoolController

# SciPy has a BLAS of its own, whose threads fight NumPy's for a tenth of a second. Only a larger matrix repays that.
NUMPY_SIZE = 1000
# In a smaller matrix, SciPy is quicker on one thread if at most this share of the eigenpairs is wanted.
FEW_PAIRS = 0.1

_libraries = cache(ThreadpoolController)


def largest_eigenpairs(matrix: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """In ascending order, from the lower triangle. NumPy finds all, and SciPy only these."""
    size, first = len(matrix), max(len(matrix) - count, 0)
    if size > NUMPY_SIZE or count <= FEW_PAIRS * size:
        with nullcontext() if size > NUMPY_SIZE else _libraries().limit(limits=1, user_api="blas"):
            values, vectors = linalg.eigh(matrix, subset_by_index=[first, size - 1])
        if len(values) == size - first:  # LAPACK may find too few where many are equal
            return values, vectors
    values, vectors = np.linalg.eigh(matrix)
    return values[first:], vectors[:, first:]
