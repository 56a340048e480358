"""From text to tokens."""

import unicodedata
from itertools import pairwise

import regex

# Unlike the standard library's, this \w includes combining marks, such as the vowel signs of Indic scripts.
_WORD = regex.compile(r"\w+")
_LATIN_WORD = regex.compile("[a-z]+")
_DEVANAGARI_WORD = regex.compile("[\u0900-\u0963]+")
_ACCENT_OR_APOSTROPHE = regex.compile("[\\p{M}'\u2019]")
# Only the marks that scripts share. An Indic vowel sign is a letter of its word.
_ACCENT = regex.compile("[\u0300-\u036f]")
_JOINER = regex.compile("[\u200c\u200d]")


def words_of(text: str) -> list[str]:
    """Lower-case runs of letters and digits. Punctuation goes and stop words stay, as in the CorrNet paper."""
    return _WORD.findall(folded(text))


def folded(text: str) -> str:
    return unicodedata.normalize("NFC", text.lower())


def stems_of(word: str) -> list[str]:
    """Its first four letters, its first six and all of them, without accents."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", word))
    return list(dict.fromkeys([plain[:4], plain[:6], plain]))


def english_words(text: str) -> list[str]:
    """Runs of a to z, once case, accents and apostrophes are gone."""
    return _LATIN_WORD.findall(_ACCENT_OR_APOSTROPHE.sub("", unicodedata.normalize("NFKD", text)).lower())


def hindi_words(text: str) -> list[str]:
    """Runs of Devanagari letters and signs. Joiners go, and a nukta is always encoded the same way."""
    return _DEVANAGARI_WORD.findall(unicodedata.normalize("NFC", _JOINER.sub("", text)))


def bigrams(word: str) -> list[str]:
    """Pairs of adjacent code points, with ^ before the word and $ after it."""
    return [first + second for first, second in pairwise(f"^{word}$")]
