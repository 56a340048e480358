"""Documents of two languages as features in one space."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from corrnet_lab.data.documents.base import Bilingual
from corrnet_lab.numerics.blocks import Matrix
from corrnet_lab.numerics.columns import reciprocal
from corrnet_lab.text.corpus import Corpus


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
    """Tf-idf weighted sums of word vectors, for each choice of scaling those to length 1.

    Each language's idf comes from its own pool, without labels.
    """
    vectors, weights = dict(zip(data.languages, model.word_vectors(), strict=True)), {}
    for language in data.languages:
        documents, words = data.documents(language), vectors[language].words
        idf = documents.pool.in_vocabulary(words).inverse_document_frequencies()
        weights[language] = [tf_idf(part, words, idf) for part in (documents.pool, documents.test)]
    choices = []
    for unit in unit_lengths:
        matrices = {name: (each.unit_length() if unit else each).matrix for name, each in vectors.items()}
        pool, test = (part @ matrices[source] for part in weights[source])
        choices.append(Features(pool, test, weights[target][1] @ matrices[target]))
    return choices


def translated(documents: Corpus, data: Bilingual, source: str) -> Features:
    """Tf-idf in the words of the source language's pool, for target documents that are now in that language."""
    known = data.documents(source)
    idf = known.pool.inverse_document_frequencies()
    return Features(*(tf_idf(part, known.pool.words, idf) for part in (known.pool, known.test, documents)))
