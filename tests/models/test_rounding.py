"""A column that varies only by rounding is a constant, and one that its type resolves is not."""

import numpy as np
import pandas as pd
import pytest
import torch
from samples import MODELS, assert_same, in_unit_interval, paired, small
from scipy import sparse

from corrnet_lab import CCA, CorrNet, CorrNetLabError, RawFeatures
from corrnet_lab.numerics.blocks import is_mapped
from corrnet_lab.numerics.rounding import ROUNDING_ERRORS, without_rounding

X, Y = paired(200)


def sums_of_shares(dtype=np.float32, n_shares=8, seed=0):
    amounts = np.random.default_rng(seed).random((200, n_shares)).astype(dtype)
    sums = np.cumsum(amounts / amounts.sum(axis=1, keepdims=True), axis=1)[:, -1]
    assert np.ptp(sums) > 0
    return sums


def beside(view, column, dtype=np.float32):
    return np.c_[view, np.broadcast_to(column, len(view))].astype(dtype)


def assert_last_column_has_no_effect(model):
    assert_same(*([model.transform_view(beside(X, value), 0)] for value in (0.99, 1)))


@pytest.mark.usefixtures("third_view")
@pytest.mark.parametrize("model_class", [model for model in MODELS if model is not RawFeatures])
def test_every_model_fits_as_if_the_column_were_exact(model_class):
    rounded, exact = (small(model_class, epochs=1).fit([beside(X, ones), Y]) for ones in (sums_of_shares(), 1))
    assert_same(*(model.transform([beside(X, 0.99), Y])[:2] for model in (rounded, exact)))


ROUNDED = beside(X, sums_of_shares())
CONTAINERS = {
    "float16": beside(X, sums_of_shares(np.float16), np.float16),
    "long sums": beside(X, sums_of_shares(n_shares=1000)),
    "sparse": sparse.csr_array(ROUNDED),
    "masked": np.ma.masked_array(ROUNDED),
    "rows": list(ROUNDED),
    "half tensor": torch.tensor(beside(X, sums_of_shares(np.float16))).half(),
    "bfloat16 tensor": torch.tensor(beside(X, 1 - np.arange(200) % 2 / 256)).bfloat16(),
    "mixed frame": pd.DataFrame(X).assign(total=sums_of_shares()),
    "nullable frame": pd.DataFrame(X).assign(total=pd.array(sums_of_shares(), "Float32")),
    "repeated names": pd.DataFrame(ROUNDED, columns=list("aabbccdd")),
}


@pytest.mark.parametrize("kind", CONTAINERS)
def test_the_type_is_seen_through_any_container(kind):
    assert_last_column_has_no_effect(CCA(3).fit([CONTAINERS[kind], Y]))


@pytest.mark.parametrize("convert", [np.asarray, sparse.csr_array, pd.DataFrame])
def test_imputing_does_not_hide_the_type(convert):
    gappy = ROUNDED.copy()
    gappy[0, -1] = gappy[5, 0] = np.nan
    assert_last_column_has_no_effect(CCA(3).fit([convert(gappy), Y], impute="mean"))


def test_unpaired_rows_get_the_same_constant_unless_they_really_vary():
    def spread(column):
        model = small(CorrNet, epochs=1).fit([ROUNDED, Y], unpaired=[beside(X, column), None])
        return model.moments_[0]["std"][-1]

    assert spread(sums_of_shares(seed=1)) == 0 < spread(X[:, 0])


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_shares_and_their_sum_stay_within_the_unit_interval(dtype):
    x, y = in_unit_interval([X, Y])
    model = small(CorrNet, epochs=1).fit([beside(x, sums_of_shares(dtype), dtype), y])
    assert model.recipe_["standardize"] == [False, False]


def test_a_view_of_nothing_else_is_refused():
    with pytest.raises(CorrNetLabError, match=r"rows of views\[0\] are the same"):
        CCA().fit([sums_of_shares()[:, None], Y])


def test_the_given_rows_are_not_changed_and_a_mapped_file_stays_on_disk(tmp_path):
    np.save(tmp_path / "x.npy", given := ROUNDED.copy())
    for view in (given, np.load(tmp_path / "x.npy", mmap_mode="r")):
        (steady,) = without_rounding([view], ROUNDING_ERRORS["float32"])
        assert is_mapped(steady) == is_mapped(view)
        assert_same([steady, view], [beside(X, 1), ROUNDED])


SIGNAL = np.random.default_rng(0).normal(size=(200, 1))


@pytest.mark.parametrize(
    "view",
    [
        (1e6 + SIGNAL).astype(np.float32),
        (1e-30 * SIGNAL).astype(np.float32),
        (300 + SIGNAL).astype(np.float16),
        pd.DataFrame(1e11 + SIGNAL).assign(total=sums_of_shares()),
        pd.DataFrame((1e9 + 10 * SIGNAL).astype(int)).assign(total=sums_of_shares()),
    ],
    ids=["float32", "tiny", "float16", "float64 beside float32", "integers beside float32"],
)
def test_a_signal_that_its_type_resolves_stays(view):
    assert CCA(1).fit([view, SIGNAL]).score([view, SIGNAL]) > 0.99


def test_one_real_change_among_many_rows_stays():
    column = np.ones((10_000, 1), np.float32)
    column[77] = 1.00002
    assert CCA(1).fit([column, column]).score([column, column]) == pytest.approx(1)
