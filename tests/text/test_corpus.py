import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

from corrnet_lab import Corpus, CorrNetLabError, WordVectors
from corrnet_lab.text.tokens import bigrams, english_words, hindi_words, words_of

WORDS = ["a", "b", "c", "d", "e"]
TEXTS = st.lists(st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join), min_size=1, max_size=12)


def sentences_of(corpus):
    return [" ".join(corpus.words[token] for token in part) for part in np.split(corpus.tokens, corpus.starts[1:-1])]


@given(TEXTS, st.integers(1, 5), st.permutations(WORDS))
def test_counts_bags_and_idf_are_scikit_learns_on_the_joined_sentences(texts, merge, order):
    corpus = Corpus.from_texts(iter(texts)).in_vocabulary(order[:3]).merged(merge)
    joined = [" ".join(texts[start : start + merge]) for start in range(0, len(texts), merge)]
    expected = CountVectorizer(analyzer=str.split, vocabulary=order[:3]).transform(joined)
    np.testing.assert_array_equal(corpus.counts().toarray(), expected.toarray())
    np.testing.assert_array_equal(corpus.bags().toarray(), expected.toarray() > 0)
    np.testing.assert_allclose(corpus.inverse_document_frequencies(), TfidfTransformer().fit(expected).idf_ - 1)
    assert sentences_of(corpus) == [" ".join(word for word in text.split() if word in order[:3]) for text in texts]


@given(TEXTS)
def test_selecting_keeps_whole_sentences_in_order(texts):
    assert sentences_of(Corpus.from_texts(texts).select(np.arange(len(texts)) % 2 == 0)) == texts[::2]


def test_the_vocabulary_is_the_commonest_words_with_ties_in_alphabetical_order():
    corpus = Corpus.from_texts(["z z y x", "y b b b x", "once"])
    assert corpus.frequent(min_count=2).words == ["b", "x", "y", "z"]
    assert corpus.frequent(2).words == ["b", "x"]


@pytest.mark.parametrize(("texts", "message"), [("a b", "the one string 'a b'"), (["a", np.nan], "Sentence 1 is nan")])
def test_what_is_not_a_list_of_sentences_is_refused(texts, message):
    with pytest.raises(CorrNetLabError, match=message):
        Corpus.from_texts(texts)


def test_words_ignore_case_punctuation_and_how_an_accent_is_encoded():
    assert words_of("Präsident, 1999!") == words_of(unicodedata.normalize("NFD", "PRÄSIDENT 1999"))
    assert words_of("Präsident, 1999! हिंदी") == ["präsident", "1999", "हिंदी"]
    assert english_words("D'Souza-RENÉ O\u2019Neil") == ["dsouza", "rene", "oneil"]
    assert bigrams("ab") == ["^a", "ab", "b$"]


@pytest.mark.parametrize("letter", [*map(chr, range(0x958, 0x960)), "\u0929", "\u0931", "\u0934"])
@pytest.mark.parametrize("joiner", ["\u200c", "\u200d"])
def test_hindi_is_the_same_with_joiners_and_either_form_of_nukta(letter, joiner):
    base, nukta = unicodedata.normalize("NFD", letter)
    spellings = [f"क्{letter}ी", f"क्{base}{nukta}ी", f"क्{joiner}{letter}ी", f"क्{base}{joiner}{nukta}ी{joiner}"]
    ((spelling,),) = {tuple(hindi_words(spelling)) for spelling in spellings}
    assert [spelling] != hindi_words(f"क्{base}ी")


def test_nearest_words_are_by_euclidean_distance():
    vectors = WordVectors(["far", "oil", "near"], np.array([[9.0, 0], [1, 0], [0, 1]]))
    assert vectors.nearest(vectors["Oil"], 2) == ["oil", "near"]
    with pytest.raises(CorrNetLabError, match="'gas' is not among the 3 words"):
        vectors["gas"]


def test_word2vec_text_restores_every_bit(tmp_path):
    matrix = np.random.default_rng(0).normal(size=(2, 3)).astype(np.float32)
    WordVectors(["öl", "100%"], matrix).save_word2vec(tmp_path / "vectors.txt")
    header, *lines = (line.split(" ") for line in (tmp_path / "vectors.txt").read_text("utf-8").splitlines())
    assert (header, [line[0] for line in lines]) == (["2", "3"], ["öl", "100%"])
    np.testing.assert_array_equal(np.array([line[1:] for line in lines], np.float32), matrix)
    with pytest.raises(CorrNetLabError, match="cannot hold 'new york'"):
        WordVectors(["new york", "b"], matrix).save_word2vec(tmp_path / "vectors.txt")
