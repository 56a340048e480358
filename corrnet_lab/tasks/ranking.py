"""Ranking candidates by their cosine with a query."""

from typing import NamedTuple

import numpy as np
from sklearn.preprocessing import normalize

from corrnet_lab.numerics.blocks import row_blocks
from corrnet_lab.text.tokens import folded


class Found(NamedTuple):
    """For each query, how many false candidates are at least as close as the true one, and the one that is returned."""

    rivals: np.ndarray
    returned: np.ndarray


def retrieve(queries: np.ndarray, candidates: np.ndarray, texts: list[str] | None = None) -> Found:
    """Row i of `candidates` is the partner of row i of `queries`, and so is any other with the same text."""
    ids = np.unique(list(map(folded, texts)), return_inverse=True)[1] if texts else np.arange(len(queries))
    queries, candidates, parts = normalize(queries), normalize(candidates), []
    for rows in row_blocks(len(queries), len(candidates)):
        # Equal vectors must tie, whatever the product's order of summation.
        cosines, own = (queries[rows] @ candidates.T).astype(np.float32), np.arange(len(ids))[rows]
        true = cosines[np.arange(len(own)), own]
        cosines[ids[rows, None] == ids] = -np.inf
        rivals = np.count_nonzero(cosines >= true[:, None], axis=1)
        parts.append((rivals, np.where(rivals, cosines.argmax(axis=1), own)))
    return Found(*np.concatenate(parts, axis=1))
