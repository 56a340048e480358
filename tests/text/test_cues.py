"""Stems, lengths and smoothing, which give any model what a bag of words leaves out."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from texts import parallel

from corrnet_lab import CCA, CLLSI, Corpus, CorrNetLabError, Split, WordVectors
from corrnet_lab.data.dataset import Data
from corrnet_lab.data.documents.wikinews import Wikinews
from corrnet_lab.data.multimodal.multi30k import Multi30k
from corrnet_lab.data.transliteration.wikititles import WikiTitles
from corrnet_lab.tasks.cldc import CLDC
from corrnet_lab.tasks.documents import smoothed, word_vectors

SENTENCES = st.lists(st.lists(st.text("abé", min_size=1, max_size=8), max_size=12).map(" ".join), max_size=6)


def sentences(corpus):
    return [[corpus.words[token] for token in part] for part in np.split(corpus.tokens, corpus.starts[1:])[:-1]]


def test_words_that_begin_alike_share_a_stem():
    assert sentences(Corpus.from_texts(["Hand Händler", "", "an"]).with_stems()) == [
        ["hand", "hand-", "händler", "hand-", "handle-"],
        [],
        ["an", "an-"],
    ]


@given(SENTENCES)
def test_cues_only_add_words_and_depend_on_no_other_sentence(texts):
    def cued(texts):
        return sentences(Corpus.from_texts(texts).with_stems().with_lengths())

    assert [[word for word in each if word.isalpha()] for each in cued(texts)] == [text.split() for text in texts]
    assert cued(texts) == [cued([text])[0] for text in texts]


def test_only_like_lengths_share_a_word():
    ten, eleven, four = (
        set(each[-2:]) for each in sentences(Corpus.from_texts(["a " * n for n in (10, 11, 4)]).with_lengths())
    )
    assert ten & eleven
    assert not ten & four


def test_held_out_text_gets_the_cues_of_the_training_text(real_transliterations, real_words_and_images):
    names, captions = WikiTitles(lengths=True).load(), Multi30k(text="tokens", images=None, stems=True).load()
    assert all("<16>" in split.views[0].words for split in (names.train, names.mining.tuning, names.look_alikes.test))
    assert all("woma-" in split.views[0].words for split in (captions.train, *captions.validation, *captions.test))
    with pytest.raises(CorrNetLabError, match="text=tokens"):
        Multi30k(stems=True)


def test_a_linear_models_word_vectors_are_its_weights():
    model = CCA(3).fit(views := parallel())
    for vectors, weights in zip(word_vectors(model, Data(Split(views))), model.weights_, strict=True):
        assert vectors.matrix == pytest.approx(weights, abs=1e-6)


def test_smoothing_gives_a_word_the_direction_of_its_documents():
    documents = Corpus.from_texts(["goal striker", "goal striker", "vote senator", "vote senator"])
    vectors = WordVectors(documents.words, smoothed(np.array([[2.0, 0], [1, 0], [0, 3], [0, 1]]), documents.bags()))
    assert (vectors["striker"].tolist(), vectors["senator"].tolist()) == ([1, 0], [0, 1])


def test_a_model_that_cannot_read_monolingual_documents_gains_from_them(real_documents):
    def validated(**settings):
        data, model = Wikinews(max_pairs=10_000, **settings).load(), CLLSI(20)
        views, options = data.fit_arguments(model)
        return CLDC(n_splits=2, priors=["balanced"]).validate(model.fit(views, **options), data)[
            "val_balanced_accuracy"
        ]

    assert validated(monolingual=True, smoothing=True) > validated()
