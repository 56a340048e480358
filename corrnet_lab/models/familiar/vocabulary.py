"""Text in another language than in training.

Text on another topic has fewer known words, and a list of keywords has few of a language's commonest ones. So text is
refused only if it is short of both.
"""

from typing import TypedDict

import numpy as np
from scipy import special

from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.text.corpus import Corpus

# The commonest words are those that make up this share of the training text.
COMMON_SHARE = 0.5
# The parts of the expected shares below which text is short of known words, and of common ones.
FEW_KNOWN, FEW_COMMON = 0.6, 0.33
# A word counts up to so many times its training rate. German text quotes "the", and Spanish has its own "a".
KNOWN_RATE, COMMON_RATE = 30, 2
LEVEL = 1e-4


class Profile(TypedDict):
    """`rates` are each word's expected share of more text like the training text."""

    rates: np.ndarray


def profile_of(corpus: Corpus) -> Profile | None:
    counts = np.bincount(corpus.tokens, minlength=len(corpus.words))
    if not (counted := counts * _has_letters(corpus.words)).any():
        return None
    return {"rates": (counted * _coverage(counts[counts > 0]) / counted.sum()).astype(np.float32)}


def check(corpus: Corpus, label: str, words: list[str], profile: Profile | None) -> None:
    counts = np.bincount(corpus.in_vocabulary(words).tokens, minlength=len(words))
    if not counts.any():
        raise CorrNetLabError(f"The model knows no word of {label}. Give it text in that view's training language.")
    if not profile:
        return
    rates, total = profile["rates"].astype(np.float64), int(_has_letters(corpus.words)[corpus.tokens].sum())
    order = np.argsort(-rates, kind="stable")
    common = order[: np.searchsorted(np.cumsum(rates[order]), COMMON_SHARE * rates.sum()) + 1]
    n_known = np.minimum(counts, np.ceil(KNOWN_RATE * rates * total)).sum()
    n_common = np.minimum(counts, np.ceil(COMMON_RATE * rates * total))[common].sum()
    if _is_short(n_known, total, rates.sum(), FEW_KNOWN) and _is_short(
        n_common, total, rates[common].sum(), FEW_COMMON
    ):
        raise CorrNetLabError(
            f"{label} seems to be in another language: {n_known / total:.0%} of its words are familiar from training, "
            f"where about {rates.sum():.0%} would be usual. Give it text in that view's training language."
        )


def _is_short(found: float, total: int, expected: float, part: float) -> bool:
    """Plainly, and by more than a few words can be by chance. Ordinary text may be halfway there."""
    return found < part * expected * total and special.bdtr(found, total, (1 + part) / 2 * expected) < LEVEL


def _coverage(counts: np.ndarray) -> float:
    """The share of a text that a vocabulary with these counts covers.

    Rarer words may have been cut, and new ones will come. Zipf's law tells how many from the number of the rarest.
    """
    rarest = int(counts.min())
    band = -(-rarest // 4)
    n_words = np.count_nonzero(counts < rarest + band) * (rarest + band) / band
    return float(counts.sum() / (counts.sum() + rarest * n_words * np.log1p(rarest)))


def _has_letters(words: list[str]) -> np.ndarray:
    """Languages share their numbers and punctuation."""
    return np.array([word.isalpha() or any(map(str.isalpha, word)) for word in words], bool)
