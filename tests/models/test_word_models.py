"""The models that learn from text alone: what they all promise, then each against its definition."""

import itertools
import shutil
from collections import defaultdict

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from samples import WORD_MODELS, assert_same, paired, small
from scipy import sparse
from sklearn.base import clone
from texts import WORDS_PER_TOPIC, parallel, word

from corrnet_lab import CLLSI, BiCVM, Corpus, CorrNet, CorrNetLabError, MultitaskLM, WordGloss, load
from corrnet_lab.text.alignment import translation_table
from corrnet_lab.training.sequences import Windows
from corrnet_lab.training.step import Step

every_model = pytest.mark.parametrize("kind", WORD_MODELS)
CPU = torch.device("cpu")


@every_model
def test_a_fit_repeats_exactly_and_saves_whole(kind, tmp_path):
    model = small(kind, epochs=1).fit(parallel(100))
    model.save(tmp_path / "model")
    np.testing.assert_equal(vars(load(tmp_path / "model")), vars(model))
    np.testing.assert_equal(vars(clone(model).fit(parallel(100))), vars(model))


@every_model
def test_bad_settings_and_numeric_views_are_refused(kind):
    for name in kind().get_params():
        with pytest.raises(CorrNetLabError, match=f"{name}='nonsense'"):
            small(kind).set_params(**{name: "nonsense"}).fit(parallel(20))
    with pytest.raises(CorrNetLabError, match="each view must be a Corpus"):
        small(kind).fit(paired())


@every_model
def test_empty_sentences_and_unused_words_do_no_harm(kind):
    texts = ["a b", "", "b c", "c", "a a d", "", "d b"] * 3
    views = [Corpus.from_texts(each).in_vocabulary(list("abcdz")) for each in (texts, [*texts[:-1], ""])]
    model = small(kind, n_components=2).fit(views)
    if model.has_word_vectors:
        assert all(np.isfinite(code).all() and code.shape == (21, 2) for code in model.transform(views))
    else:
        assert model.translate(views[0], 0).words == list("abcdz")


@pytest.mark.parametrize(
    "model",
    [
        CLLSI(20),
        BiCVM(20, epochs=30, batch_size=50, learning_rate=0.2, random_state=0),
        BiCVM(20, epochs=30, batch_size=50, learning_rate=0.2, composition="bi", random_state=0),
        MultitaskLM(20, epochs=10, batch_size=100, random_state=0),
        CorrNet(20, epochs=30, batch_size=20, correlate="before", optimizer="sgd", learning_rate=0.1, random_state=0),
    ],
    ids=lambda model: type(model).__name__,
)
def test_a_words_nearest_neighbour_in_the_other_language_is_its_translation(model):
    english, german = (vectors.unit_length() for vectors in model.fit(parallel()).word_vectors())
    meanings = list(itertools.product(range(5), range(WORDS_PER_TOPIC)))
    right = [german.nearest(english[word("en", *each)], 1) == [word("de", *each)] for each in meanings]
    assert np.mean(right) >= 0.9


@pytest.mark.parametrize("kind", [BiCVM, MultitaskLM])
@pytest.mark.parametrize(
    "fast",
    [
        pytest.param({"compile": True}, marks=pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")),
        pytest.param({"device": "cuda"}, marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")),
    ],
    ids=["compiled", "cuda"],
)
def test_the_fast_paths_give_the_plain_fit(kind, fast):
    quick, plain = (small(kind, epochs=1, precision="float32", **options).fit(parallel(80)) for options in (fast, {}))
    assert quick.recipe_["compiled"] == ("compile" in fast)
    assert_same(quick.transform(parallel(80)), plain.transform(parallel(80)), 1e-3)


@pytest.mark.parametrize("power", [0, 1])
def test_cl_lsi_is_the_svd_of_weighted_bags(power):
    sides = []
    for corpus in parallel():
        bags = corpus.bags().toarray()
        weighted = bags * np.log(401 / (1 + bags.sum(axis=0)))
        sides.append(weighted / np.linalg.norm(weighted, axis=1, keepdims=True))
    _, values, axes = np.linalg.svd(np.hstack(sides))
    ours = np.vstack([vectors.matrix for vectors in CLLSI(4, power).fit(parallel()).word_vectors()])
    np.testing.assert_allclose(np.abs(ours), np.abs(axes[:4].T * values[:4] ** power), atol=1e-5)


def model_one(sources, targets, n_rounds):
    """Brown et al.'s algorithm, a token at a time."""
    table = defaultdict(lambda: 1.0)
    for _ in range(n_rounds):
        counts, totals = defaultdict(float), defaultdict(float)
        for source, target in zip(sources, targets, strict=True):
            for e, f in itertools.product(target, [*source, None]):
                share = table[f, e] / sum(table[other, e] for other in [*source, None])
                counts[f, e] += share
                totals[f] += share
        table = defaultdict(float, {(f, e): count / totals[f] for (f, e), count in counts.items()})
    return table


@given(st.lists(st.tuples(st.text("abcd", max_size=5), st.text("wxyz", min_size=1, max_size=5)), min_size=1))
def test_the_translation_table_is_ibm_model_one(pairs):
    sources, targets = zip(*pairs, strict=True)
    first, second = Corpus.from_texts(sources, list), Corpus.from_texts(targets, list)
    expected = model_one(sources, targets, 4)
    table = [[expected[f, e] for e in second.words] for f in [*first.words, None]]
    np.testing.assert_allclose(translation_table(first.merged(3), second.merged(3), 4).toarray(), table, atol=1e-5)


def test_the_translation_table_does_not_depend_on_its_blocks(monkeypatch):
    whole = translation_table(*parallel(60), 4).toarray()
    for entries in (1, 400):
        monkeypatch.setattr("corrnet_lab.text.alignment.BLOCK_ENTRIES", entries)
        np.testing.assert_allclose(translation_table(*parallel(60), 4).toarray(), whole, atol=1e-12)


def test_the_gloss_translates_common_words_and_copies_the_others():
    texts = [["das haus", "das buch", "ein buch"], ["the house", "the book", "a book"]]
    views, new = list(map(Corpus.from_texts, texts)), Corpus.from_texts(["ein haus das buch Berlin book"])
    for min_count, expected in [(1, "a house the book berlin book"), (2, "ein haus the book berlin book")]:
        gloss = WordGloss(10, min_count).fit(views).translate(new, 0)
        assert [gloss.words[token] for token in gloss.tokens] == expected.split()
        assert len(set(gloss.words)) == len(gloss.words)


@pytest.mark.parametrize("composition", ["add", "bi"])
def test_bicvm_has_hermann_and_blunsoms_loss(composition):
    model = small(BiCVM, composition=composition, n_noise=2, margin=1.5, l2=3).fit(parallel(100))
    vectors = [each.matrix for each in model.word_vectors()]
    texts = [[[1, 2, 3], [4], [5, 5, 1, 0], [7, 8]], [[3], [2, 9], [1, 2, 3, 4], [6, 0, 6]]]

    def compose(view, row):
        words = vectors[view][texts[view][row % 4]]
        if composition == "add":
            return words.sum(axis=0)
        return np.tanh(words[0]) if len(words) == 1 else np.tanh(words[:-1] + words[1:]).sum(axis=0)

    def energy(first, second):
        return np.sum((compose(0, first) - compose(1, second)) ** 2) / 2

    hinges = [
        max(0, 1.5 + energy(row, row) - noise)
        for row, step in itertools.product(range(4), (1, 2))
        for noise in (energy(row, row + step), energy(row - step, row))
    ]
    expected = sum(hinges) / 4 + 3 / 100 * sum(np.sum(matrix**2) for matrix in vectors) / 2
    batch = [torch.tensor([row + [len(vectors[view])] * (5 - len(row)) for row in texts[view]]) for view in (0, 1)]
    assert model._trained_network().loss(batch).item() == pytest.approx(expected, rel=1e-5)


def test_a_window_stays_inside_its_sentence():
    corpora = [Corpus.from_texts(texts).in_vocabulary(list("abcd")) for texts in (["a b c", "", "d"], ["c a"])]
    windows = Windows(corpora, 2, CPU).take(torch.arange(6))
    assert ["".join("abcd_"[index] for index in row) for row in windows] == ["__a", "_ab", "abc", "__d", "__c", "_ca"]


def test_an_english_step_moves_its_context_words_and_their_links_by_the_inverse_of_i_plus_l():
    network = small(MultitaskLM, word_rate=0.5, learning_rate=0.1).fit(parallel(100))._trained_network()
    language = network.requires_grad_().languages[0]
    language.shares.zero_()
    language.link(sparse.csr_array(([1.0], ([2], [7])), (40, 40)))  # English 2 and German 7, and no other link
    windows = torch.tensor([[1, 2, 3, 4, 5], [4, 3, 2, 2, 6]])
    before = [vectors.detach().clone() for vectors in network.vectors]
    plain = before[0].clone().requires_grad_()
    (gradient,) = torch.autograd.grad(len(windows) * language(plain[windows[:, :-1]], windows[:, -1]), plain)

    Step(network, "adagrad", 0.1)([windows, None])

    own, other = np.linalg.inv(np.eye(2) + np.array([[1, -1], [-1, 1]]))[0]
    expected = [-0.5 * gradient, torch.zeros_like(gradient)]
    expected[1][7], expected[0][2] = other * expected[0][2], own * expected[0][2]
    assert expected[1][7].abs().max() > 1e-3
    torch.testing.assert_close([after - start for after, start in zip(network.vectors, before, strict=True)], expected)


def test_the_language_models_read_unpaired_text():
    without, more = small(MultitaskLM, epochs=1).fit(parallel(100)), parallel(50, seed=1)[0]
    assert clone(without).fit(parallel(100), unpaired=[more, None]).loss_curve_ != without.loss_curve_
    with pytest.raises(CorrNetLabError, match="unpaired rows must be a Corpus"):
        clone(without).fit(parallel(100), unpaired=[more.bags(), None])
