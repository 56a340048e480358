"""Documents of two languages as features in one space."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from corrnet_lab.data.documents.base import Bilingual
from corrnet_lab.data.documents.labelled import Documents
from corrnet_lab.numerics.blocks import Matrix
from corrnet_lab.numerics.columns import reciprocal
from corrnet_lab.text.corpus import Corpus
from corrnet_lab.text.vectors import WordVectors

MIN_SMOOTHED_COUNT = 2


class Features(NamedTuple):
    """Of the source language's pool and test documents, and of the target language's test documents."""

    pool: Matrix
    source_test: Matrix
    target_test: Matrix


def tf_idf(documents: Corpus, words: list[str], idf: np.ndarray) -> sparse.csr_array:
    """Count times idf, divided by the sum of idf over the document's distinct known words."""
    known = documents.in_vocabulary(words)
    return sparse.csr_array(known.counts().multiply(idf).multiply(reciprocal(known.bags() @ idf)[:, None]))


def embedded(model: Any, data: Bilingual, source: str, target: str, unit_lengths: list[bool]) -> list[Features]:
    """Tf-idf weighted sums of word vectors, for each choice of scaling those to length 1, and of any smoothing.

    Each language's idf comes from its own pool, without labels.
    """
    learnt = dict(zip(data.languages, word_vectors(model, data), strict=True))

    def sums(language: str) -> Iterator[list[np.ndarray]]:
        documents, vectors = data.documents(language), learnt[language]
        matrices = [(vectors.unit_length() if unit else vectors).matrix for unit in unit_lengths]
        parts = _tf_idfs(documents, list(vectors.words))
        yield from ([part @ matrix for part in parts] for matrix in matrices)
        if data.smoothing:
            common = documents.pool.frequent(min_count=MIN_SMOOTHED_COUNT)
            wider, bags = _tf_idfs(documents, common.words), common.bags()
            for matrix in matrices:
                smooth = smoothed(parts[0] @ matrix, bags)
                yield [part @ smooth for part in wider]

    return [Features(ours[0], ours[1], theirs[1]) for ours, theirs in zip(sums(source), sums(target), strict=True)]


def _tf_idfs(documents: Documents, words: list[str]) -> list[sparse.csr_array]:
    """Of the pool and of the test documents."""
    idf = (pool := documents.pool.in_vocabulary(words)).inverse_document_frequencies()
    return [tf_idf(part, words, idf) for part in (pool, documents.test)]


def word_vectors(model: Any, data: Bilingual) -> list[WordVectors]:
    """Where a model has none, a word's vector is what it adds to the code of an empty bag."""
    if model.has_word_vectors:
        return model.word_vectors()
    found = []
    for view, text in enumerate(data.train.views):
        numbers = np.arange(len(text.words), dtype=np.int32)
        codes = model.transform_view(Corpus(text.words, numbers, np.r_[0, numbers, len(numbers)]), view)
        found.append(WordVectors(text.words, codes[1:] - codes[0]))
    return found


def smoothed(codes: np.ndarray, bags: sparse.csr_array) -> np.ndarray:
    """Each word's direction is that of the documents that it occurs in, so words that had no vector get one too."""
    return normalize(bags.T @ normalize(codes))


def encoded(model: Any, data: Bilingual, source: str, target: str, unit_lengths: list[bool]) -> list[Features]:
    """The codes of whole documents that a pretrained encoder has read, for each choice of scaling those to length 1."""

    def codes(rows: np.ndarray, language: str) -> np.ndarray:
        # A trial has no test documents.
        return model.transform_view(rows, data.languages.index(language)) if len(rows) else rows

    tests = (codes(data.documents(each).test, each) for each in (source, target))
    plain = Features(codes(data.documents(source).pool, source), *tests)
    scaled = Features(*(normalize(part) if part.shape[0] else part for part in plain))
    return [scaled if unit else plain for unit in unit_lengths]


def translated(documents: Corpus, known: Documents) -> Features:
    """Tf-idf in the words of the `known` pool, for target documents that are in its language."""
    idf = known.pool.inverse_document_frequencies()
    return Features(*(tf_idf(part, known.pool.words, idf) for part in (known.pool, known.test, documents)))
