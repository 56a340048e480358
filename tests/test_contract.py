"""What every model promises. Exporting a model from `corrnet_lab` puts it under all of these tests."""

import pickle

import numpy as np
import pandas as pd
import pytest
import torch
from samples import MODELS, assert_same, paired, small, with_third_view
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score

from corrnet_lab import CorrNetLabError, Views, load

pytestmark = [pytest.mark.parametrize("model_class", MODELS), pytest.mark.usefixtures("third_view")]


@pytest.fixture
def model(model_class):
    return small(model_class)


def frames(views):
    return [pd.DataFrame(view).add_prefix(prefix) for view, prefix in zip(views, "xy", strict=True)]


def test_the_constructor_only_stores(model_class):
    settings = {name: object() for name in model_class().get_params()}
    assert vars(model_class(**settings)) == settings


def test_fit_keeps_settings_and_inputs_and_adds_only_learnt_state(model):
    views, settings = paired(), model.get_params()
    assert model.fit(views) is model
    assert model.get_params() == settings
    assert all(name.endswith("_") for name in vars(model).keys() - settings.keys())
    assert_same(views, paired())


def test_a_clone_is_unfitted_and_seed_0_repeats_exactly(model):
    codes, twin = model.fit_transform(paired()), clone(model)
    with pytest.raises(NotFittedError):
        twin.transform(paired())
    assert_same(twin.fit_transform(paired()), codes)


def test_fit_neither_reads_nor_moves_the_global_generators(model):
    torch.manual_seed(1)
    codes, after = model.fit_transform(paired()), torch.rand(1)
    torch.manual_seed(1)
    assert torch.rand(1) == after
    assert_same(clone(model).fit_transform(paired()), codes)


def test_a_second_fit_forgets_the_first(model):
    fresh = clone(model).fit_transform(paired())
    assert_same(model.fit(paired(widths=(4, 9), seed=1)).fit_transform(paired()), fresh)


def test_save_and_load_keep_everything(model, tmp_path):
    views = frames(paired())
    model.fit(views).save(tmp_path / "new folder" / "model.safetensors")
    loaded = load(tmp_path / "new folder" / "model.safetensors")
    assert type(loaded) is type(model)
    np.testing.assert_equal(vars(loaded), vars(model))
    assert_same(loaded.transform(views), model.transform(views))


def test_a_fitted_model_can_go_to_a_worker_process(model):
    model.fit(paired())
    assert_same(pickle.loads(pickle.dumps(model)).transform(paired()), model.transform(paired()))


def test_a_row_alone_equals_the_row_in_a_batch(model):
    views = paired()
    codes = model.fit_transform(views)
    assert_same(model.transform([view[17:18] for view in views]), [code[17:18] for code in codes], 1e-5)


def test_one_view_alone(model):
    x, y = paired()
    codes = model.fit_transform([x, y])
    (from_x, no_y), (no_x, from_y) = model.transform([x, None]), model.transform([None, y])
    assert no_x is None
    assert no_y is None
    assert_same([from_x, from_y], codes)
    assert from_x.shape == from_y.shape


def test_score_is_the_sum_of_pearson_correlations(model):
    views = paired(widths=(5, 5))
    first, second = model.fit_transform(views)
    expected = sum(np.corrcoef(a, b)[0, 1] for a, b in zip(first.T, second.T, strict=True))
    assert model.score(views) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    "convert",
    [
        pd.DataFrame,
        torch.tensor,
        lambda view: torch.tensor(view, requires_grad=True),
        lambda view: torch.tensor(view).to_sparse(),
        sparse.csr_matrix,
        sparse.coo_array,
        np.asfortranarray,
        np.ndarray.tolist,
        lambda view: view.astype(np.uint8),
        lambda view: np.broadcast_to(view.astype(np.float32), view.shape),
    ],
    ids=["frame", "tensor", "grad", "sparse tensor", "csr", "coo", "fortran", "lists", "uint8", "read-only"],
)
def test_the_container_does_not_matter(model, convert):
    views = [(10 * view).round().clip(0, 255) for view in paired()]
    assert_same(clone(model).fit_transform([convert(view) for view in views]), model.fit_transform(views), 1e-4)


def test_columns_of_data_frames_are_matched_by_name(model):
    x, y = frames(paired())
    codes = model.fit_transform([x, y])
    assert_same(model.transform([x.iloc[:, ::-1], y.assign(note="text")]), codes, 1e-6)
    with pytest.raises(CorrNetLabError, match="lacks the column 'x2'"):
        model.transform([x.rename(columns={"x2": "other"}), None])


def test_frames_whose_labels_say_nothing_about_pairs_go_by_position(model):
    x, y = frames(paired())
    codes = clone(model).fit_transform([x, y])
    assert_same(model.fit_transform([x, y.set_axis(range(150, 30, -1))]), codes)
    assert_same(model.fit_transform([x.add_prefix("a", axis=0), y.add_prefix("b", axis=0)]), codes)


def with_value(view, value):
    view = view.copy()
    view[4, 2] = value
    return view


X, Y = paired()


@pytest.mark.parametrize(
    ("views", "message"),
    [
        (X, "list of (2|3|2 or more) views"),
        ([X], "list of (2|3|2 or more) views"),
        ([X, None], r"views\[1\] is None"),
        ([X, Y[:-1]], r"same number of rows; got \[120, 119(, 120)?\]"),
        ([X[:1], Y[:1]], "At least 2"),
        ([X[:0], Y[:0]], "0 sample"),
        ([X, Y[:, 0]], r"shape \(120,\)"),
        ([X, [[1, 2], [3]]], r"views\[1\] is not a table"),
        ([with_value(X, np.nan), Y], r"views\[0\] holds nan in row 4, column 2"),
        ([X, sparse.csr_array(with_value(Y, np.inf))], r"views\[1\] holds inf in row 4, column 2"),
        (frames([with_value(X, np.nan), Y]), "column 'x2'"),
        ([np.ma.masked_greater(with_value(X, 999), 100), Y], "row 4, column 2"),
        ([pd.DataFrame(with_value(X.astype(object), "n/a")), Y], "'n/a'"),
        ([X, np.full_like(Y, 0.1)], r"rows of views\[1\] are the same"),
        ([pd.DataFrame(X), pd.DataFrame(Y)[::-1]], "different orders"),
        ([pd.DataFrame(X, range(1, 121)), pd.DataFrame(Y, range(2, 122))], "different orders"),
    ],
)
def test_bad_input_is_named_and_loses_nothing(model, views, message):
    codes = model.fit_transform(paired(widths=(4, 4)))
    with pytest.raises(CorrNetLabError, match=message):
        model.fit(views)
    assert_same(model.transform(paired(widths=(4, 4))), codes)


def test_transform_refuses_other_columns_and_no_view(model):
    model.fit([X, Y])
    with pytest.raises(CorrNetLabError, match="5 columns, but the model expects 7"):
        model.transform([Y, X])
    with pytest.raises(CorrNetLabError, match="at least one view"):
        model.transform([None, None])


def test_every_setting_is_checked_and_quoted(model):
    for name in model.get_params():
        with pytest.raises(CorrNetLabError, match=f"{name}='nonsense'"):
            clone(model).set_params(**{name: "nonsense"}).fit([X, Y])


def test_unpaired_rows_are_used_or_refused_but_never_ignored(model):
    without = clone(model).fit_transform([X, Y], unpaired=[X[:0], None])
    if model.uses_unpaired:
        assert not np.allclose(model.fit_transform([X, Y], unpaired=[X[:50] + 1, None])[0], without[0])
    else:
        with pytest.raises(CorrNetLabError, match="cannot learn from unpaired"):
            model.fit([X, Y], unpaired=[X, None])


def test_scikit_learns_model_selection_splits_the_rows(model):
    x, y = frames([X, Y])
    views = with_third_view(model, [x, sparse.csr_array(Y)])
    search = GridSearchCV(model, {}, cv=2, error_score="raise").fit(Views(views))
    first, second = ([view[rows] for view in views] for rows in (slice(60), slice(60, None)))
    expected = [clone(model).fit(second).score(first), clone(model).fit(first).score(second)]
    assert search.best_score_ == pytest.approx(np.mean(expected))
    assert search.best_estimator_.feature_names_per_view_[0] == list(x)
    if len(views) == 2:
        assert cross_val_score(model, x, y, cv=2, error_score="raise") == pytest.approx(expected, abs=1e-4)


def test_imputed_values_are_the_training_means_and_are_saved(model, tmp_path):
    gappy, mean = with_value(X, np.nan), np.delete(X[:, 2], 4).mean()
    clone(model).fit([gappy, Y], impute="mean").save(tmp_path / "model")
    expected = model.fit([with_value(X, mean), Y]).transform([with_value(X, mean)[:5], None])[:1]
    for rows in (gappy[:5], sparse.csr_array(gappy[:5])):
        assert_same(load(tmp_path / "model").transform([rows, None])[:1], expected, 1e-4)
