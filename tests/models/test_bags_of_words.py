"""CorrNet on sparse views and corpora."""

import tracemalloc

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from reference import corrnet_loss, float64_weights
from samples import assert_same, binary, paired, small
from scipy import sparse
from texts import parallel
from torch.nn import functional

from corrnet_lab import CCA, MAE, Corpus, CorrNet, CorrNetLabError, DeepCorrNet, load
from corrnet_lab.training.losses import reconstruction_error


@given(st.integers(0, 99), st.sampled_from([0.1, 5, 200]))
def test_the_cross_entropy_and_its_gradient_are_torchs_even_when_saturated(seed, scale):
    generator = torch.Generator().manual_seed(seed)
    logits = (scale * torch.randn(3, 4, 6, generator=generator)).requires_grad_()
    target = torch.rand(4, 6, generator=generator).round(decimals=seed % 2)
    ours = reconstruction_error(logits, target, sigmoid=True, cross_entropy=True)
    theirs = functional.binary_cross_entropy_with_logits(logits, target.expand_as(logits), reduction="sum") / 4
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(*(torch.autograd.grad(loss, logits) for loss in (ours, theirs)))


@pytest.mark.parametrize("correlate", ["before", "after"])
def test_wide_views_have_the_papers_loss_and_gradient(correlate):
    views = binary(paired(20, widths=(2100, 2300)))
    model = small(CorrNet, correlate=correlate, epochs=1, optimizer="sgd", learning_rate=1e-4).fit(views)
    network, batch = model._trained_network().requires_grad_(), [torch.tensor(view).float() for view in views]
    weights = float64_weights(network)
    loss, expected = network.loss(batch), corrnet_loss(weights, model.recipe_, *batch)
    (loss + expected).backward()
    assert loss.item() == pytest.approx(expected.item(), rel=1e-6)
    for name, weight in network.named_parameters():
        torch.testing.assert_close(weight.grad.double(), weights[name].grad, rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("kind", [CorrNet, MAE, DeepCorrNet])
def test_a_corpus_its_sparse_bags_and_their_dense_form_give_one_model(kind):
    corpora = [corpus.merged(2) for corpus in parallel(200)]
    bags = [corpus.bags() for corpus in corpora]
    expected = small(kind, output_bias="means").fit_transform([view.toarray() for view in bags])
    assert_same(small(kind, output_bias="means").fit_transform(corpora), expected, 1e-5)
    assert_same(small(kind, output_bias="means").fit_transform(bags), expected, 1e-5)


def test_no_more_than_a_batch_is_ever_dense():
    shape = (1000, 20_000)  # 80 MB as float32
    views = [(sparse.random_array(shape, density=1e-3, format="csr", rng=seed) > 0) for seed in (0, 1)]
    tracemalloc.start()
    model = CorrNet(2, epochs=1, batch_size=20, optimizer="sgd", compile=False, device="cpu")
    model.fit(views, unpaired=[views[0][:100], None]).transform(views)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


def test_decoders_can_start_at_the_columns_means():
    views = [corpus.bags().toarray() for corpus in parallel()]
    model = small(CorrNet, output_bias="means", optimizer="sgd", learning_rate=1e-9).fit(views)
    starts = [1 / (1 + np.exp(-model.tensors_[f"output_biases.{view}"])) for view in (0, 1)]
    assert_same(starts, [view.mean(axis=0) for view in views], 2e-3)


def test_a_saved_model_knows_its_words_and_reads_text_with_others(tmp_path):
    small(CorrNet, activation="identity").fit(parallel()).save(tmp_path / "model")
    model = load(tmp_path / "model")
    english, _ = model.word_vectors()
    (codes, _) = model.transform([Corpus.from_texts(["", "unknown EN1x2 en0x1 en1x2"]), None])
    np.testing.assert_allclose(codes[1] - codes[0], english["en1x2"] + english["en0x1"], atol=1e-6)


def test_text_that_cannot_be_matched_up_is_refused():
    english, german = parallel(400)
    with pytest.raises(CorrNetLabError, match=r"\[\[400, 5\], \[399, 5\]\]"):
        small(CorrNet).fit([english.merged(5), german.select(np.arange(400) > 0).merged(5)])
    unnamed = small(CorrNet).fit([english.bags(), german.bags()])
    with pytest.raises(CorrNetLabError, match="columns that have no words"):
        unnamed.transform([english, None])
    with pytest.raises(CorrNetLabError, match="columns have no words"):
        unnamed.word_vectors()
    with pytest.raises(CorrNetLabError, match="CCA has no word vectors"):
        CCA(2).fit([english, german]).word_vectors()
