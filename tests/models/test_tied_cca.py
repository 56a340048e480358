import numpy as np
import pytest
from scipy import linalg
from sklearn.metrics.pairwise import cosine_similarity

from corrnet_lab import CCA, Auto, Concatenation, Corpus, CorrNetLabError, TiedCCA
from corrnet_lab.analysis.adaptation import adapt
from corrnet_lab.numerics.named import from_encoder
from corrnet_lab.text.encoded import EncodedCorpus


def views(n_rows, noise, seed=0):
    random = np.random.default_rng(seed)
    shared = random.normal(size=(n_rows, len(noise)))
    return [shared + noise * random.normal(size=shared.shape) + offset for offset in (0, 3)]


def recall(first, second):
    return np.mean(cosine_similarity(first, second).argmax(axis=1) == np.arange(len(first)))


@pytest.mark.parametrize("n_rows", [5, 60])
def test_full_shrinkage_keeps_the_cosines_of_the_centred_features(n_rows):
    train, new = views(n_rows, np.linspace(0.1, 2, 12)), views(9, np.ones(12), 1)
    centred = [rows - known.mean(axis=0) for rows, known in zip(new, train, strict=True)]
    codes = TiedCCA(shrinkage=1).fit(train).transform(new)
    np.testing.assert_allclose(cosine_similarity(*codes), cosine_similarity(*centred), atol=1e-10)


def test_it_solves_its_generalised_eigenproblem():
    x, y = views(80, np.linspace(0.1, 2, 6))
    between, differences = np.cov(x.T, y.T)[:6, 6:], np.cov((x - y).T)
    metric = 0.7 * differences / differences.diagonal().mean() + 0.3 * np.eye(6)
    model = TiedCCA(4, 0.3).fit([x, y])
    np.testing.assert_allclose(abs(model.weights_[0]), abs(linalg.eigh(between + between.T, metric)[1][:, :1:-1]))
    codes = model.transform([x, y])
    np.testing.assert_allclose(model.canonical_correlations_, np.corrcoef(codes[0].T, codes[1].T).diagonal(4))
    np.testing.assert_allclose(model.loadings_[1], np.corrcoef(y.T, codes[1].T)[:6, 6:])


def test_equal_views_give_finite_codes_and_other_spaces_are_refused():
    x, y = views(30, np.ones(4))
    assert np.isfinite(TiedCCA().fit_transform([x, x])).all()
    with pytest.raises(CorrNetLabError, match="same columns"):
        TiedCCA().fit([x, y[:, :3]])
    with pytest.raises(CorrNetLabError, match="same encoder"):
        TiedCCA().fit([from_encoder(x, "a@1"), from_encoder(y, "b@2")])


def test_adapting_keeps_all_its_components():
    assert adapt(TiedCCA(), views(40, np.ones(30))).n_components == "auto"


@pytest.mark.parametrize(("noise", "least_gain"), [(np.ones(120), -0.02), (np.r_[[0.8] * 110, [6] * 10], 0.3)])
def test_auto_starts_from_a_shared_encoder_and_does_not_spoil_it(noise, least_gain):
    train, new = views(100, noise), views(300, noise, 1)
    frozen = recall(*(rows - rows.mean(axis=0) for rows in new))
    model = Auto(random_state=0).fit([from_encoder(view, "a@1") for view in train])
    assert recall(*model.transform(new)) >= frozen + least_gain
    assert recall(*model.transform(new)) > recall(*CCA(reg=1.0).fit(train).transform(new))


def test_auto_offers_it_only_for_one_encoder():
    x, y = views(30, np.ones(4))
    for given in ([x, y], [from_encoder(x, "a@1"), from_encoder(y, "b@2")]):
        assert not {"tied", "unfitted"} & {row["members"][0][0] for row in Auto().fit(given).choice_}


def test_beside_a_model_of_words_it_reads_the_features_of_the_rows_that_have_any():
    features, places = views(20, np.ones(4)), np.r_[np.arange(20), [-1] * 10]
    words = Corpus.from_texts(f"a{n % 3} b{n % 5}" for n in range(30))
    both = [EncodedCorpus(**vars(words), features=each, places=places).take(np.arange(30)[::-1]) for each in features]
    codes = Concatenation(CCA(2), TiedCCA()).fit(both).transform(both)[0][::-1, 2:]
    alone = TiedCCA().fit_transform(features)[0]
    np.testing.assert_allclose(codes[:20], alone / np.linalg.norm(alone, axis=1, keepdims=True), atol=1e-9)
    assert not codes[20:].any()
