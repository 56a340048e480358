"""Random sentences with the sizes of the paper's Europarl."""

import numpy as np

from corrnet_lab import Corpus

VOCABULARIES = {"en": 43_614, "de": 35_891}
MEAN_LENGTH, MERGE = 25, 5


def generated(language: str, n_sentences: int, seed: int = 0) -> Corpus:
    """Words follow Zipf's law. A seed gives both languages the same lengths and about the same ranks."""
    random, n_words = np.random.default_rng(seed), VOCABULARIES[language]
    starts = np.r_[0, np.cumsum(1 + random.poisson(MEAN_LENGTH - 1, n_sentences))]
    tokens = ((n_words + 1) ** random.random(starts[-1]) - 1).astype(np.int32)
    return Corpus([f"{language}{rank}" for rank in range(n_words)], tokens, starts, MERGE)
