"""IBM Model 1 (Brown et al. 1993): which words translate which."""

from collections.abc import Iterator
from itertools import pairwise, starmap

import numpy as np
from scipy import sparse

from corrnet_lab.numerics.blocks import BLOCK_ENTRIES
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
    sentences = target.T.tocsr()
    # From a uniform table, each target token is shared equally among its sentence's source tokens.
    table = _normalized(sparse.csr_array(sentences.multiply(1 / source.sum(axis=1))) @ source)
    for _ in range(n_rounds - 1):
        for words in _blocks(sentences, source):
            start, end = table.indptr[[words.start, words.stop]]
            table.data[start:end] *= _ratios(table[words], sentences[words], source)
        table = _normalized(table)
    return table.T.tocsr()


def mutual_links(first: Corpus, second: Corpus, n_rounds: int) -> sparse.csr_array:
    """For words of `first` and of `second` that are likely in both directions, the product of those probabilities."""
    forward, backward = (translation_table(*pair, n_rounds)[:-1] for pair in ((first, second), (second, first)))
    return sparse.csr_array((forward * (forward >= LIKELY)) * (backward * (backward >= LIKELY)).T)


def _normalized(counts: sparse.csr_array) -> sparse.csr_array:
    """A row for each target word, and columns that sum to 1."""
    counts.data *= reciprocal(counts.sum(axis=0))[counts.indices]
    counts.data[counts.data < NEGLIGIBLE] = 0
    counts.eliminate_zeros()
    return counts


def _blocks(sentences: sparse.csr_array, source: sparse.csr_array) -> Iterator[slice]:
    """Runs of target words whose sentences, and whose rows of the table made dense, take about one block."""
    entries = np.cumsum(np.diff(sentences.indptr) * (source.nnz / source.shape[0]) + source.shape[1])
    edges = np.flatnonzero(np.diff(entries // BLOCK_ENTRIES, prepend=-1, append=-1))
    return starmap(slice, pairwise(edges))


def _ratios(table: sparse.csr_array, sentences: sparse.csr_array, source: sparse.csr_array) -> np.ndarray:
    """Expected counts over t[f, e]: the sum over sentences of n(f) n(e) / (sum over f' of n(f') t[f', e]).

    With the target words' rows of the table laid end to end, each of those sums is one product.
    """
    flat, rows = table.toarray().ravel(), source[sentences.indices]
    origins = np.arange(0, len(flat), table.shape[1], dtype=rows.indices.dtype)
    places = rows.indices + np.repeat(origins, np.diff(rows.indptr[sentences.indptr]))
    pairs = sparse.csr_array((rows.data, places, rows.indptr), (rows.shape[0], len(flat)))
    ratios = (sentences.data * reciprocal(pairs @ flat)) @ pairs
    return ratios[table.indices + np.repeat(origins, np.diff(table.indptr))]
