import numpy as np
import pytest
from samples import ALL_MODELS, UNUSUAL, WORD_MODELS, assert_same, paired, small, with_third_view
from texts import parallel
from unusual import example

from corrnet_lab import CCA, CLLSI, CorrNet, CorrNetLabError, CorrNetPlus, WordGloss, load


def steps_for(codes, seed=0):
    random = np.random.default_rng(seed)
    widths = [own.shape[1] for own in codes if own is not None]
    return [random.normal(size=width) for width in widths], [random.normal(size=(width, 2)) for width in widths]


def by_hand(codes, means, weights):
    return [(own - mean) @ matrix for own, mean, matrix in zip(codes, means, weights, strict=False)]


@pytest.mark.parametrize("model_class", [model for model in ALL_MODELS if model is not WordGloss])
def test_every_model_rotates_saves_and_forgets(model_class, tmp_path):
    if model_class in UNUSUAL:
        model, views, new = example(model_class)
    else:
        model, new = small(model_class), parallel(80) if model_class in WORD_MODELS else paired()
        views = with_third_view(model, new)
    codes = model.fit(views).transform(new)
    means, weights = steps_for(codes)
    model.rotated(means, weights).save(tmp_path / "model")
    rotated, expected = load(tmp_path / "model"), by_hand(codes, means, weights)
    n_encoded = len(expected)
    assert_same(rotated.transform(new)[:n_encoded], expected, 1e-6)
    assert_same([rotated.transform_view(new[0], 0)], expected[:1], 1e-6)
    assert_same([rotated.origin(new[0], 0)], by_hand([model.origin(new[0], 0)], means, weights), 1e-5)
    if n_encoded == 2:
        correlations = [np.corrcoef(a, b)[0, 1] for a, b in zip(expected[0].T, expected[1].T, strict=True)]
        assert rotated.score(new) == pytest.approx(sum(correlations), abs=1e-5)
    if model.rebuilds:
        assert_same(rotated.reconstruct(new), model.reconstruct(new))
    assert_same(model.transform(new)[:n_encoded], codes[:n_encoded])
    assert_same(rotated.fit(views).transform(new)[:n_encoded], codes[:n_encoded])


@pytest.mark.parametrize("model", [CLLSI(3), small(CorrNet), small(CorrNetPlus, hidden=[])], ids=type)
def test_word_vectors_take_the_linear_part(model):
    means, weights = steps_for(model.fit_transform(parallel()))
    expected = [own.matrix @ matrix for own, matrix in zip(model.word_vectors(), weights, strict=True)]
    assert_same([own.matrix for own in model.rotated(means, weights).word_vectors()], expected, 1e-6)


def test_a_second_rotation_follows_the_first():
    model = CCA(3).fit(paired())
    once = model.rotated(*steps_for(model.transform(paired())))
    steps = steps_for(codes := once.transform(paired()), seed=1)
    assert_same(once.rotated(*steps).transform(paired()), by_hand(codes, *steps), 1e-10)


def test_a_rotation_holds_only_for_its_weighting():
    model = small(CorrNetPlus).fit(paired())
    rotated = model.rotated(*steps_for(model.transform(paired())))
    assert_same(rotated.weighted(2).transform(paired()), rotated.transform(paired()))
    with pytest.raises(CorrNetLabError, match="weighting='auto'"):
        rotated.set_params(weighting=2).transform(paired())


@pytest.mark.parametrize(
    ("means", "weights", "message"),
    [
        ([np.zeros(3)], [np.eye(3)], "each of 2 views"),
        ([np.zeros(2)] * 2, [np.eye(3)] * 2, "shapes"),
        ([np.zeros(2)] * 2, [np.eye(2)] * 2, "3 components"),
        ([np.full(3, np.nan)] * 2, [np.eye(3)] * 2, "finite"),
    ],
)
def test_a_bad_rotation_is_named(means, weights, message):
    with pytest.raises(CorrNetLabError, match=message):
        CCA(3).fit(paired()).rotated(means, weights).transform(paired())
