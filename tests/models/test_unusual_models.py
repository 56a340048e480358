"""The contract of the three models that test_contract.py cannot cover, and their own properties."""

import numpy as np
import pytest
import torch
from samples import AWKWARD, UNUSUAL, assert_same, paired, small
from sklearn.base import clone
from sklearn.metrics.pairwise import cosine_similarity
from unusual import example

from corrnet_lab import CCA, DCCA, PCCA, Concatenation, Corpus, CorrNet, CorrNetLabError, ImagePivoting, SplitAE, load
from corrnet_lab.numerics.columns import unit_correlations

every_model = pytest.mark.parametrize("model_class", UNUSUAL)


def codes_of(model, views):
    return [codes for codes in model.transform(views) if codes is not None]


@every_model
def test_a_clone_repeats_the_fit_and_a_saved_model_the_codes(model_class, tmp_path):
    model, views, new = example(model_class)
    model.fit(views).save(tmp_path / "model")
    assert_same(codes_of(clone(model).fit(views), new), codes_of(model, new))
    assert_same(codes_of(load(tmp_path / "model"), new), codes_of(model, new))
    assert repr(load(tmp_path / "model")) == repr(model)


@every_model
def test_a_row_alone_equals_the_row_in_a_batch(model_class):
    model, views, new = example(model_class)
    alone = Corpus.from_texts(["red dog"]) if model_class is ImagePivoting else new[0][:1]
    assert_same([model.fit(views).transform_view(alone, 0)], [model.transform(new)[0][:1]], 1e-5)


@every_model
def test_every_setting_is_checked_and_quoted(model_class):
    model, views, _ = example(model_class)
    for name in model.get_params(deep=False):
        with pytest.raises(CorrNetLabError, match=f"{name}='nonsense'"):
            clone(model).set_params(**{name: "nonsense"}).fit(views)


@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.filterwarnings("ignore:The data has only")
def test_awkward_data_keeps_its_signal(kind):
    train, held_out = ([view[start::2] for view in AWKWARD[kind]] for start in (0, 1))
    rebuilt = (
        small(SplitAE, n_components=7, epochs=80, learning_rate=0.01).fit(train).reconstruct([held_out[0], None])[1]
    )
    joined = Concatenation(CCA(3), small(CorrNet, epochs=80)).fit(train).transform(held_out)
    assert np.isfinite([*rebuilt.flat, *np.ravel(joined)]).all()
    assert min(unit_correlations(rebuilt, held_out[1]).max(), unit_correlations(*joined).max()) > 0.8


def test_a_split_autoencoder_refuses_to_compare_views():
    model = small(SplitAE).fit(paired())
    for request in (model.transform, model.score, model.reconstruct):
        with pytest.raises(CorrNetLabError, match="encodes only its first view"):
            request(paired())


def test_a_concatenations_cosine_is_the_mean_of_its_parts():
    views = paired(widths=(7, 5, 2))
    first, second = PCCA(2).fit(views).transform(views[:2]), small(CorrNet).fit_transform(views[:2])
    expected = (cosine_similarity(*first) + cosine_similarity(*(own - own.mean(axis=0) for own in second))) / 2
    both = Concatenation(PCCA(2), small(CorrNet)).fit(views).transform(views[:2])
    assert_same([cosine_similarity(*both)], [expected], 1e-4)


def test_a_concatenations_weighting_reaches_only_the_parts_that_leave_theirs_open():
    views = paired()
    shared = Concatenation(CCA(3), small(DCCA, weighting=1), weighting=4)
    own = Concatenation(CCA(3, weighting=4), small(DCCA, weighting=1))
    assert_same(shared.fit_transform(views), own.fit_transform(views))


@pytest.mark.parametrize("similarity", ["cosine", "order"])
def test_image_pivoting_learns_to_match_sentences_that_it_never_compares(similarity):
    model, views, _ = example(ImagePivoting)
    model.set_params(similarity=similarity, parallel=False, n_components=16, epochs=40, learning_rate=0.01).fit(views)
    cosines = cosine_similarity(*model.transform(views[:2]))
    assert np.mean(cosines.argmax(axis=1) == np.arange(len(cosines))) > 0.8


def test_the_ranking_loss_is_0_for_matched_orthonormal_codes_and_a_margin_for_each_tie():
    model, views, _ = example(ImagePivoting)
    loss, false = model.fit(views)._trained_network().ranking_loss, ~torch.eye(4, dtype=torch.bool)
    assert loss(torch.eye(4), torch.eye(4), false) == 0
    assert loss(torch.ones(4, 4) / 2, torch.ones(4, 4) / 2, false).item() == pytest.approx(2 * 12 * 0.2)


@pytest.mark.parametrize("parallel", [False, True])
def test_only_the_parallel_form_compares_the_two_texts(parallel):
    model, views, _ = example(ImagePivoting)
    network = model.set_params(parallel=parallel).fit(views)._trained_network().requires_grad_().train()
    sentences, images = torch.arange(12).reshape(6, 2) % 5, torch.tensor(views[2][:6]).float()
    gradients = [
        torch.autograd.grad(network.loss([sentences, second, images]), network.vectors[0])[0]
        for second in (sentences, sentences.flip(0))
    ]
    assert torch.allclose(*gradients, atol=1e-6) != parallel


def test_sentences_of_one_image_are_never_false_pairs():
    model, views, _ = example(ImagePivoting)
    sentences = torch.arange(12).reshape(6, 2) % 5
    assert model.fit(views)._trained_network().loss([sentences, sentences, torch.ones(6, views[2].shape[1])]) == 0


def test_word_order_matters_to_image_pivoting():
    model, views, _ = example(ImagePivoting)
    assert not np.allclose(*model.fit(views).transform_view(Corpus.from_texts(["red dog", "dog red"]), 0))
