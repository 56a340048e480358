"""Ranking candidates by their cosine with a query."""

from typing import NamedTuple

import numpy as np
from sklearn.preprocessing import normalize

from corrnet_lab.numerics.blocks import map_rows, row_blocks
from corrnet_lab.text.tokens import folded

CUTOFFS = (1, 5, 10)
HUB_NEIGHBOURS = 10


class Found(NamedTuple):
    """For each query, how many false candidates are at least as close as the true one, and the one that is returned."""

    rivals: np.ndarray
    returned: np.ndarray


def retrieve(
    queries: np.ndarray, candidates: np.ndarray, texts: list[str] | None = None, bank: np.ndarray | None = None
) -> Found:
    """Row i of `candidates` is the partner of row i of `queries`, and so is any other with the same text.

    With a `bank` of other queries, a candidate that is near many of those is marked down.
    """
    ids = np.unique(list(map(folded, texts)), return_inverse=True)[1] if texts else np.arange(len(queries))
    queries, candidates, parts = normalize(queries), normalize(candidates), []
    penalties = 0.0 if bank is None else _hubness(candidates, normalize(bank)) / 2
    for rows in row_blocks(len(queries), len(candidates)):
        # Equal vectors must tie, whatever the product's order of summation.
        cosines, partners = (queries[rows] @ candidates.T - penalties).astype(np.float32), np.arange(len(ids))[rows]
        true = cosines[np.arange(len(partners)), partners]
        cosines[ids[rows, None] == ids] = -np.inf
        rivals = np.count_nonzero(cosines >= true[:, None], axis=1)
        parts.append((rivals, np.where(rivals, cosines.argmax(axis=1), partners)))
    return Found(*np.concatenate(parts, axis=1))


def _hubness(candidates: np.ndarray, bank: np.ndarray) -> np.ndarray:
    """Each candidate's mean cosine with its nearest in the bank, as in CSLS (Conneau et al. 2018)."""
    first = max(len(bank) - HUB_NEIGHBOURS, 0)
    return map_rows(
        lambda rows: np.partition(rows @ bank.T, first)[:, first:].mean(axis=1), candidates, width=len(bank)
    )
