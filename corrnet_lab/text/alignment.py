"""IBM Model 1 (Brown et al. 1993): which words translate which."""

import numpy as np
from scipy import sparse

from corrnet_lab.numerics.columns import reciprocal
from corrnet_lab.text.corpus import Corpus

# Pairs below this probability are dropped after each round. They are most of the table, and never come back.
NEGLIGIBLE = 1e-7
LIKELY = 0.01


def translation_table(source_text: Corpus, target_text: Corpus, n_rounds: int) -> sparse.csr_array:
    """t[f, e], the probability that the source word f gives the target word e.

    The last row is that of the empty word, which every source sentence has once.
    """
    source, target = (text.merged(1).counts().astype(np.float64) for text in (source_text, target_text))
    source = sparse.hstack([source, np.ones((source.shape[0], 1))], format="csr")
    # From a uniform table, each target token is shared equally among its sentence's source tokens.
    table = _normalized(sparse.csr_array(source.T @ target.multiply(1 / source.sum(axis=1)[:, None])))
    for _ in range(n_rounds - 1):
        table = _normalized(table * _expected_ratios(table, source, target))
    return table


def mutual_links(first: Corpus, second: Corpus, n_rounds: int) -> sparse.csr_array:
    """For words of `first` and of `second` that are likely in both directions, the product of those probabilities."""
    forward, backward = (translation_table(*pair, n_rounds)[:-1] for pair in ((first, second), (second, first)))
    return sparse.csr_array((forward * (forward >= LIKELY)) * (backward * (backward >= LIKELY)).T)


def _normalized(counts: sparse.csr_array) -> sparse.csr_array:
    counts.data *= np.repeat(reciprocal(counts.sum(axis=1)), np.diff(counts.indptr))
    counts.data[counts.data < NEGLIGIBLE] = 0
    counts.eliminate_zeros()
    counts.sort_indices()
    return counts


def _expected_ratios(table: sparse.csr_array, source: sparse.csr_array, target: sparse.csr_array) -> sparse.csr_array:
    """Expected counts over t[f, e]: the sum over sentences of n(f) n(e) / (sum over f' of n(f') t[f', e])."""
    totals = np.empty_like(target.data)
    sentence_of = np.repeat(np.arange(target.shape[0], dtype=np.int32), np.diff(target.indptr))
    by_word = sparse.csc_array((np.arange(target.nnz), target.indices, target.indptr), target.shape[::-1]).tocsr()
    into, column = table.T.tocsr(), np.zeros(table.shape[0], table.dtype)
    # One target word at a time: its column of the table fits the cache, and its sentences are one product.
    for word in range(target.shape[1]):
        known, entries = _span(into, word), by_word.data[_span(by_word, word)]
        column[into.indices[known]] = into.data[known]
        totals[entries] = source[sentence_of[entries]] @ column
        column[into.indices[known]] = 0
    shares = sparse.csr_array((target.data * reciprocal(totals), target.indices, target.indptr), target.shape)
    return sparse.csr_array(source.T @ shares)


def _span(matrix: sparse.csr_array, row: int) -> slice:
    return slice(*matrix.indptr[row : row + 2])
