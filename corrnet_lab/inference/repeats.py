"""Rows that repeat one another, and so are one observation."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.csgraph import connected_components

from corrnet_lab.inference.tables import MAX_GAP_SHARE, gap_shares, principal_scores, table_of, tamed
from corrnet_lab.numerics.blocks import Matrix, limited, row_blocks

# Fewer sets of like rows than this are classes, and so is a set that has more than this share of one view's rows.
MIN_SETS, MAX_SET_SHARE = 10, 0.1
# Equal rows are copies if chance would explain less than this share of them, and less than one pair.
CHANCE_SHARE, MAX_CHANCE_PAIRS = 0.03, 0.6
PROBED_ROWS, PROBED_COLUMNS, COMPARED_AXES = 1000, 500, 20
MAX_COMPARED_ROWS, MAX_NEAR_COPIES = 5000, 20
# Near copies are this many times closer than any other rows, by a margin that chance leaves once in so many tables.
MIN_GAP, GAP_ODDS = 2.0, 1e4


def exact_repeats(matrices: list[Matrix]) -> np.ndarray:
    """A number for each row, which its copies share. Where a view has few possible rows, equal ones are no copies."""
    sets = list(map(_equal_rows, matrices))
    apart = np.arange(n_rows := len(sets[0]))
    whole = joint(sets)
    whole = whole if _beyond_chance(matrices, whole) or _plainly_copied(matrices, whole) else apart
    partial = [
        np.where(np.bincount(numbering)[numbering] <= MAX_SET_SHARE * n_rows, numbering, n_rows + apart)
        for matrix, numbering in zip(matrices, sets, strict=True)
        if _beyond_chance([matrix], numbering)
    ]
    # Where each row of one view meets each of another, all rows would be linked.
    both = linked([whole, *partial])
    return both if np.bincount(both).max() <= max(n_rows / 2, int(np.bincount(whole).max())) else whole


def near_repeats(matrices: list[Matrix], exact: np.ndarray) -> np.ndarray:
    """As `exact`, with those sets joined that are far closer in all views than any other rows are."""
    distinct = np.unique(exact, return_index=True)[1]
    if not MIN_SETS < len(distinct) <= MAX_COMPARED_ROWS:
        return exact
    tables = [tamed(table_of(matrix, distinct, PROBED_COLUMNS)) for matrix in matrices]
    tree = linkage(
        np.hstack([principal_scores(table / table.shape[1] ** 0.5, COMPARED_AXES) for table in tables]), "single"
    )
    # Rows that are equal by chance say nothing of what is close.
    if len(lengths := tree[tree[:, 2] > 1e-6, 2]) < MIN_SETS:
        return exact
    gaps = (lengths[1:] / lengths[:-1])[: len(lengths) + 1 - MIN_SETS]
    clear = (gaps >= MIN_GAP) & (np.arange(1, len(gaps) + 1) * np.log(gaps) >= np.log(GAP_ODDS))
    for length in lengths[: len(gaps)][clear][::-1]:
        if np.bincount(sets := fcluster(tree, length, "distance") - 1).max() <= MAX_NEAR_COPIES:
            return sets[exact]
    return exact


def joint(numberings: list[np.ndarray]) -> np.ndarray:
    """Rows share a number if they do in all of the `numberings`."""
    numbers = np.zeros(len(numberings[0]), int)
    for numbering in numberings:
        numbers = pd.factorize(numbers * (numbering.max() + 1) + numbering)[0]
    return numbers


def linked(numberings: list[np.ndarray]) -> np.ndarray:
    """Rows share a number if they do in any of the `numberings`, or are linked by rows that do."""
    rows = np.arange(len(numberings[0]))
    if len(telling := [numbering for numbering in numberings if np.bincount(numbering).max() > 1]) < 2:
        return pd.factorize(telling[0])[0] if telling else rows
    firsts = [first[sets] for _, first, sets in (np.unique(numbering, True, True) for numbering in telling)]
    links = (np.ones(len(rows) * len(firsts)), (np.tile(rows, len(firsts)), np.concatenate(firsts)))
    return connected_components(sparse.coo_array(links, (len(rows),) * 2), directed=False)[1].astype(int)


def row_hashes(matrix: Matrix) -> np.ndarray:
    weights = pd.util.hash_array(np.arange(1, matrix.shape[1] + 1)) | np.uint64(1)

    def hashed(values: np.ndarray) -> np.ndarray:
        plain = np.where(np.isnan(values), np.inf, values + 0.0).astype(np.float64)  # one NaN, and no -0
        return pd.util.hash_array(plain.ravel()).reshape(plain.shape)

    if isinstance(matrix, np.ndarray):
        return np.concatenate([hashed(matrix[rows]) @ weights for rows in row_blocks(*matrix.shape)])
    totals = np.concatenate([np.zeros(1, np.uint64), np.cumsum(hashed(matrix.data) * weights[matrix.indices])])
    return np.diff(totals[matrix.indptr])


def _equal_rows(matrix: Matrix) -> np.ndarray:
    """Rows that lack most of their values are equal to no other."""
    numbers = pd.factorize(row_hashes(matrix))[0]
    shared = np.flatnonzero(np.bincount(numbers)[numbers] > 1)
    poor = shared[gap_shares(matrix[shared]) > MAX_GAP_SHARE]
    numbers[poor] = len(numbers) + poor
    return pd.factorize(numbers)[0]


def _plainly_copied(matrices: list[Matrix], sets: np.ndarray) -> bool:
    """Whether all rows come twice or more often alike, or a few rows have fractions that no classes would."""
    if len(sizes := np.bincount(sets)) >= MIN_SETS:
        return bool(np.gcd.reduce(sizes) > 1)
    tables = (table_of(matrix, np.unique(sets, return_index=True)[1], PROBED_COLUMNS) for matrix in matrices)
    return len(sizes) > 2 and all(
        (np.diff(np.sort(table, axis=0), axis=0).all(axis=0) & (table % 1 > 0).any(axis=0)).any() for table in tables
    )


def _beyond_chance(matrices: list[Matrix], sets: np.ndarray) -> bool:
    """Whether far more rows are equal than independent columns with these values would make so."""
    if not MIN_SETS <= (n_sets := sets.max() + 1) < len(sets):
        return False
    rows = limited(np.unique(sets, return_index=True)[1], PROBED_ROWS)
    log_excess = np.log(n_sets * (n_sets - 1) / 2 / min(MAX_CHANCE_PAIRS, CHANCE_SHARE * (len(sets) - n_sets)))
    for matrix in matrices:
        for column in table_of(matrix, rows, PROBED_COLUMNS).T:
            counts = np.unique(column, return_counts=True)[1]
            continuous = len(counts) == len(rows)
            log_excess += -np.log(n_sets) if continuous else np.log(np.square(counts / len(rows)).sum())
            if log_excess < 0:
                return True
    return False
