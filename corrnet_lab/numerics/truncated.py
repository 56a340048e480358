"""The leading singular triplets of a matrix that is sparse, or known only by its products."""

from typing import Any

import numpy as np
from scipy.sparse.linalg import aslinearoperator, eigsh


def truncated_svd(matrix: Any, rank: int, **options: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """U, S and V', largest first, and the same at every call. The options are those of `eigsh`.

    Among tied values ARPACK restarts from random vectors, which SciPy's `svds` gives no way to seed.
    """
    operator = aslinearoperator(matrix)
    if operator.shape[0] < operator.shape[1]:
        right, values, left = truncated_svd(operator.H, rank, **options)
        return left.T, values, right.T
    random = np.random.default_rng(0)
    _, span = eigsh(operator.H @ operator, rank, v0=random.normal(size=operator.shape[1]), rng=random, **options)
    span = np.linalg.qr(span).Q  # ARPACK's vectors of close values are only nearly orthogonal
    left, values, turn = np.linalg.svd(operator @ span, full_matrices=False)
    return left, values, turn @ span.T
