import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from samples import assert_same, found_first, paired, small
from scipy import ndimage, sparse
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.neighbors import NearestNeighbors
from texts import parallel
from torch.nn import functional

from corrnet_lab import CCA, Corpus, CorrNet, CorrNetLabError, CorrNetPlus, load
from corrnet_lab.models.contrastive import corrnet_plus
from corrnet_lab.models.contrastive.bags import Bags, shared_stems
from corrnet_lab.models.contrastive.batches import MaskedPool
from corrnet_lab.models.contrastive.network import contrastive_loss
from corrnet_lab.models.steps.neighbours import nearest_rows
from corrnet_lab.models.steps.shifts import MOVES, shifted_columns
from corrnet_lab.numerics.columns import regression
from corrnet_lab.training.batches import Rows
from corrnet_lab.training.checkpoint import Checkpoint
from corrnet_lab.training.lookups import bag_sums
from corrnet_lab.training.step import Step

CPU = torch.device("cpu")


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
    left, values, _ = np.linalg.svd(np.hstack(views), full_matrices=False)
    points = (left - left.mean(axis=0)) * np.sqrt(values)
    expected = NearestNeighbors(n_neighbors=10, metric="cosine").fit(points).kneighbors()[1]
    for given_views in (views, [sparse.csr_array(views[0]), views[1]]):
        assert np.mean(nearest_rows(given_views, [None, None]) == expected) > 0.99


def test_a_batch_walks_only_the_partner_and_masks_its_share():
    rows = Rows(np.arange(1.0, 101)[:, None] * np.ones(200), None, CPU)
    ring = (np.arange(100)[:, None] + 1) % 100
    first, second = next(MaskedPool([rows, rows], 50, 3, ring, masking=0.25).shuffled(np.random.default_rng(0)))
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


@given(st.integers(1, 5), st.lists(st.integers(1, 4), min_size=1, max_size=3))
def test_a_shift_moves_the_whole_image_as_scipy_does(height, widths):
    strips = [np.random.default_rng(width).random((height, width)) for width in widths]
    columns = shifted_columns([strip.size for strip in strips], height)
    pixels = np.concatenate([strip.ravel() for strip in strips])
    for number, move in enumerate(MOVES):
        moved = np.hstack([pixels[own[number]].reshape(height, -1) for own in columns])
        assert_same([moved], [ndimage.shift(np.hstack(strips), move, order=0, mode="nearest")])


@pytest.mark.parametrize(
    ("height", "scale", "message"), [(4, 1, r"does not divide views\[1\]'s 6"), (2, 255, "pixels from 0 to 1")]
)
def test_views_that_are_no_image_are_refused(height, scale, message):
    views = [scale * np.random.default_rng(0).random((50, width)) for width in (8, 6)]
    with pytest.raises(CorrNetLabError, match=message):
        small(CorrNetPlus, image_height=height).fit(views)


@given(st.integers(0, 1000), st.sampled_from([0, 0.5]))
def test_masked_bags_have_one_shape_and_hold_their_share_of_their_own_words(seed, masking):
    random = np.random.default_rng(seed)
    matrix = random.random((300, 40)) < random.random((300, 1)) ** 3
    bags, draws = Bags(matrix, CPU), [torch.from_numpy(random.permutation(300)[:100]) for _ in range(2)]
    first, second = (bags.masked(rows, masking, random) for rows in draws)
    kept, whole = bag_sums(torch.eye(40), first.words, first.starts).numpy(), matrix[draws[0]]
    assert first.words.shape == second.words.shape
    assert (kept <= whole).all()
    assert first.sizes.tolist() == whole.sum(axis=1).tolist()
    assert kept.sum() / whole.sum() == pytest.approx(1 - masking, abs=0.08 if masking else 0)


def test_only_words_that_begin_alike_share_stems():
    bags = shared_stems([["president", "cat", "dog"], ["président", "presse", "cat"], []])
    english, french = (bag_sums(torch.eye(4), *own) for own in bags[:2])
    assert (english @ french.T).tolist() == [[3, 1, 0], [0, 0, 1], [0, 0, 0]]


def test_stems_align_words_that_no_pair_has_and_are_saved(monkeypatch, tmp_path):
    monkeypatch.setattr(corrnet_plus, "BAG_COLUMNS", 10)
    names = [letter * 6 for letter in "abcdefghij"]
    views = [
        own.in_vocabulary([*own.words, *(name + end for name in names)])
        for own, end in zip(parallel(), ("", "o"), strict=True)
    ]
    unpaired = [Corpus.from_texts(name + end for name in names * 8) for end in ("", "o")]

    def translated(stems):
        small(CorrNetPlus, n_components=32, hidden=[], stems=stems).fit(views, unpaired=unpaired).save(tmp_path / "m")
        return found_first([own.matrix[-10:] for own in load(tmp_path / "m").word_vectors()])

    assert translated(stems=True) > 0.8 > 0.4 > translated(stems=False)


def test_weight_decay_is_adamws():
    model, batch = small(CorrNetPlus, weight_decay=2).fit(paired()), [torch.tensor(view).float() for view in paired()]
    ours, theirs = (model._trained_network().requires_grad_().train() for _ in range(2))
    step, optimizer = Step(ours, "adam", 0.01), torch.optim.AdamW(theirs.parameters(), 0.01, weight_decay=2)
    for _ in range(3):
        step(batch)
        optimizer.zero_grad()
        theirs.loss(batch).backward()
        optimizer.step()
    assert_same(*([weight.detach() for weight in each.parameters()] for each in (ours, theirs)), 1e-4)


def test_a_compiled_fit_of_bags_is_the_plain_fit(monkeypatch):
    monkeypatch.setattr(corrnet_plus, "BAG_COLUMNS", 10)
    fast, plain = (
        small(CorrNetPlus, compile=on, precision="float32", optimizer="sgd").fit(parallel()) for on in (True, False)
    )
    assert fast.recipe_["compiled"]
    assert fast.loss_curve_ == pytest.approx(plain.loss_curve_, rel=1e-5)


def test_the_defaults_do_not_learn_a_few_hundred_rows_by_heart():
    train, new = ([view[rows] for view in paired(700, (60, 40), 8, 2.5)] for rows in (slice(300), slice(300, None)))
    linear = CCA(8, reg=0.1).fit(train).transform(new)
    assert found_first(CorrNetPlus(random_state=0).fit(train).transform(new)) > 0.8 * found_first(linear)


def test_bags_that_share_only_their_size_are_matched_by_it():
    random = np.random.default_rng(0)
    sizes = random.choice([3, 9, 27], size=(1200, 1))
    views = [random.random((1200, 500)).argsort(axis=1) < sizes for _ in range(2)]

    def same_size(bag_size):
        model = small(CorrNetPlus, n_components=8, hidden=[], epochs=10, learning_rate=0.02, bag_size=bag_size)
        codes = model.fit([view[:1000] for view in views]).transform([view[1000:] for view in views])
        return np.mean(sizes[1000:][cosine_similarity(*codes).argmax(axis=1)] == sizes[1000:])

    assert same_size(True) > 0.9 > 0.8 > same_size(False)


def test_walks_that_end_at_the_longest_bags_lose_none_of_their_words():
    matrix = np.arange(100) < np.r_[100, np.ones(399)][:, None]
    pool = MaskedPool([Bags(matrix, CPU), Bags(matrix, CPU)], 200, 1, np.zeros((400, 1), int), masking=0)
    assert pool.first_batch()[1].starts.diff().tolist() == [100] * 200


def test_an_imputed_rare_word_is_absent():
    views = [(np.random.default_rng(seed).random((100, 500)) < 0.05).astype(float) for seed in (0, 1)]
    model = small(CorrNetPlus).fit(views, impute="mean")
    known = np.arange(500) < 250
    assert_same(*([model.transform_view(np.where(known, views[0], gap), 0)] for gap in (np.nan, 0)))
