import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from samples import assert_same, paired, small
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.neighbors import NearestNeighbors
from texts import parallel
from torch.nn import functional

from corrnet_lab import CorrNet, CorrNetLabError, CorrNetPlus
from corrnet_lab.models.contrastive import corrnet_plus
from corrnet_lab.models.contrastive.batches import NoisyPool, nearest_rows
from corrnet_lab.models.contrastive.network import contrastive_loss
from corrnet_lab.numerics.columns import regression
from corrnet_lab.training.batches import Rows
from corrnet_lab.training.checkpoint import Checkpoint

CPU = torch.device("cpu")


def found_first(codes):
    return np.mean(cosine_similarity(*codes).argmax(axis=1) == np.arange(len(codes[0])))


@given(st.integers(0, 1000), st.sampled_from([0.025, 0.2, 5]))
def test_the_loss_is_the_cross_entropy_of_the_cosines_both_ways(seed, temperature):
    views = paired(20, (4, 4), seed=seed)
    scores, partners = torch.tensor(cosine_similarity(*views) / temperature), torch.arange(20)
    expected = functional.cross_entropy(scores, partners) + functional.cross_entropy(scores.T, partners)
    found = contrastive_loss(*(torch.tensor(view).float() for view in views), torch.tensor(temperature))
    assert found.item() == pytest.approx(expected.item(), rel=1e-4)


def test_three_views_find_their_partners_more_often_than_under_corrnet():
    train, new = ([view[rows] for view in paired(900, (12, 10, 8), 6)] for rows in (slice(600), slice(600, None)))
    codes = small(CorrNetPlus, n_components=8, epochs=30).fit(train).transform(new)
    theirs = small(CorrNet, n_components=8, epochs=30).fit(train[:2]).transform(new[:2])
    assert min(found_first(codes[:2]), found_first(codes[1:])) > found_first([own - own.mean(axis=0) for own in theirs])
    assert_same([np.linalg.norm(codes[2], axis=1)], [np.ones(300)], 1e-5)


def test_bags_give_word_vectors_that_translate_and_whose_sum_is_the_code(monkeypatch):
    monkeypatch.setattr(corrnet_plus, "BAG_COLUMNS", 10)
    views = parallel()
    model = small(CorrNetPlus, n_components=16, hidden=[], epochs=20).fit(views, unpaired=[views[0], None])
    english, german = (own.unit_length() for own in model.word_vectors())
    assert [german.nearest(english[word], 1)[0] for word in english.words] == [
        "deü" + word[2:] for word in english.words
    ]
    sums = views[0].bags() @ model.word_vectors()[0].matrix
    assert_same([model.transform_view(views[0], 0)], [sums / np.linalg.norm(sums, axis=1, keepdims=True)], 1e-5)


def test_neighbours_are_scikit_learns():
    views = paired()
    points = np.hstack(views) - np.hstack(views).mean(axis=0)
    expected = NearestNeighbors(n_neighbors=10, metric="cosine").fit(points).kneighbors()[1]
    for given_views in (views, [sparse.csr_array(views[0]), views[1]]):
        assert np.mean(nearest_rows(given_views) == expected) > 0.99


def test_a_batch_walks_only_the_partner_and_masks_its_share():
    rows = Rows(np.arange(1.0, 101)[:, None] * np.ones(200), None, CPU)
    ring = (np.arange(100)[:, None] + 1) % 100
    first, second = next(NoisyPool([rows, rows], 50, 0.25, 3, ring).shuffled(np.random.default_rng(0)))
    assert ((second.amax(1) - first.amax(1)) % 100 == 3).all()
    assert (first == 0).float().mean() == pytest.approx(0.25, abs=0.02)


@given(st.integers(0, 1000))
def test_a_decoder_is_a_ridge_regression(seed):
    codes, target = paired(40, seed=seed)
    theirs = Ridge(codes.var(axis=0).mean()).fit(codes, target)
    for rows in (target, sparse.csr_array(target)):
        assert_same([regression(codes, rows)], [np.vstack([theirs.intercept_, theirs.coef_.T])], 1e-8)


def test_the_missing_view_is_rebuilt_in_its_own_units():
    x, y = paired(600)
    model = small(CorrNetPlus, n_components=8, epochs=30).fit([x[:400], 1000 * y[:400] + 5000])
    rebuilt = (model.reconstruct([x[400:], None])[1] - 5000) / 1000
    assert np.mean((rebuilt - y[400:]) ** 2) < 0.4 * y.var(axis=0).mean()


def test_a_resumed_fit_has_the_same_masks_walks_and_rates(tmp_path, monkeypatch):
    whole, save = small(CorrNetPlus, walk=2).fit_transform(paired()), Checkpoint.save

    def save_and_stop(self, *state):
        save(self, *state)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Checkpoint, "is_due", lambda self: True)
        patch.setattr(Checkpoint, "save", save_and_stop)
        with pytest.raises(KeyboardInterrupt):
            small(CorrNetPlus, walk=2).fit(paired(), checkpoint=tmp_path / "state")
    assert_same(small(CorrNetPlus, walk=2).fit_transform(paired(), checkpoint=tmp_path / "state"), whole)


def test_a_walk_over_too_many_rows_is_refused():
    column = np.arange(200_001.0)[:, None]
    with pytest.raises(CorrNetLabError, match="at most 200,000"):
        CorrNetPlus(walk=1).fit([column, column])
