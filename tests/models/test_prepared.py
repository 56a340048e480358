"""Categories, counts and confounds in Python, against pandas, scikit-learn and the formulas."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from safetensors.numpy import load_file
from samples import assert_same, paired
from scipy import sparse
from sklearn.linear_model import LinearRegression

from corrnet_lab import CCA, CorrNetLabError, Prepared, load, read_views

RANDOM = np.random.default_rng(0)
X, Y = paired(90)
ABOUT = pd.DataFrame({"age": RANDOM.normal(50, 10, 90), "site": RANDOM.choice(["north", "south", "west"], 90)})
COUNTS = RANDOM.poisson(np.exp(X @ RANDOM.normal(0, 0.2, (7, 30))) * RANDOM.uniform(1, 9, (90, 1)))


def test_a_column_of_categories_is_its_indicators_and_an_unseen_one_is_named():
    frame = pd.DataFrame(X).add_prefix("x").join(ABOUT)
    model, dummies = CCA(2).fit([frame, Y]), pd.get_dummies(frame, prefix_sep="=", dtype=float)
    assert model.feature_names_per_view_[0] == list(dummies)
    assert_same(model.transform([frame[:1], Y[:1]]), CCA(2).fit([dummies, Y]).transform([dummies[:1], Y[:1]]), 1e-9)
    with pytest.raises(CorrNetLabError, match="'east' in the column 'site'"):
        model.transform([frame.assign(site="east"), None])


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_counts_are_scaled_by_the_training_rows(container):
    total = np.median(COUNTS[:60].sum(axis=1))
    logs = np.log1p(COUNTS / COUNTS.sum(axis=1, keepdims=True) * total)
    kept = np.sort(np.argsort(-logs[:60].var(axis=0))[:10])
    model = Prepared(CCA(2), [True, False], max_columns=10).fit([container(COUNTS[:60]), Y[:60]])
    expected = CCA(2).fit([logs[:60, kept], Y[:60]])
    assert_same(model.transform([container(COUNTS[60:]), Y[60:]]), expected.transform([logs[60:, kept], Y[60:]]), 1e-7)
    assert sparse.issparse(model.prepared([container(COUNTS), None])[0]) == (container is sparse.csr_array)
    rebuilt = np.expm1(expected.reconstruct([None, Y])[0].clip(min=0))
    assert_same([model.reconstruct([None, Y])[0][:, kept]], [rebuilt], 1e-6)
    with pytest.raises(CorrNetLabError, match="taken for counts, and has -"):
        model.transform([-COUNTS, None])


def test_the_condition_is_removed_by_a_regression_on_the_training_rows(tmp_path):
    given = pd.get_dummies(ABOUT, dtype=float).to_numpy()
    views = [view + given @ RANDOM.normal(size=(4, view.shape[1])) for view in (X, Y)]
    left = [view - LinearRegression().fit(given[:60], view[:60]).predict(given) for view in views]
    Prepared(CCA(2)).fit([view[:60] for view in views], ABOUT[:60]).save(tmp_path / "model")
    model, expected = load(tmp_path / "model"), CCA(2).fit([view[:60] for view in left])
    assert_same(model.transform(views, ABOUT[["site", "age"]]), expected.transform(left), 1e-7)
    rebuilt = expected.reconstruct([left[0], None])[1] + views[1] - left[1]
    assert_same(model.reconstruct([views[0], None], ABOUT)[1:], [rebuilt], 1e-7)
    for condition, message in (
        (None, "new rows need theirs"),
        (ABOUT.assign(site="east"), "'east'"),
        (ABOUT[:5], "rows"),
    ):
        with pytest.raises(CorrNetLabError, match=message):
            model.transform(views, condition)


@pytest.mark.parametrize("batch", [np.arange(90) % 5 + 1, list("abcde") * 18, (np.arange(90) % 5 * 10.0)[:, None]])
def test_numbered_batches_are_categories_and_gaps_do_not_keep_their_effect(batch):
    first = X + 20 * RANDOM.normal(size=(5, 7))[np.arange(90) % 5]
    first[RANDOM.random(first.shape) < 0.2] = np.nan
    left = Prepared(CCA(2)).fit([first, Y], batch, impute="mean").prepared([first, None], batch)[0]
    assert np.ptp(pd.DataFrame(left).groupby(np.arange(90) % 5).mean(), axis=0).max() < 1e-9


def test_a_condition_with_a_category_for_nearly_every_row_is_refused():
    with pytest.raises(CorrNetLabError, match="independent columns or categories"):
        Prepared(CCA(2)).fit([X, Y], [f"s{row % 80}" for row in range(90)])


def test_a_released_prepared_model_gives_the_codes_that_it_gave_when_saved():
    folder = Path(__file__).parents[1] / "fixtures/v4"
    model, expected = load(folder / "Prepared.safetensors"), load_file(folder / "Prepared.outputs.safetensors")
    codes = model.transform([expected["x"], expected["y"]], expected["batch"])
    assert_same(codes, [expected["code_x"], expected["code_y"]], 1e-7)


@pytest.mark.parametrize("first", [0, 1])
def test_a_third_batch_is_refused_after_two(first):
    model = Prepared(CCA(2)).fit([X, Y], np.arange(90) % 2 + first)
    with pytest.raises(CorrNetLabError, match=r"has '?7"):
        model.transform([X, None], np.full(90, 7))


def test_views_from_files_bring_their_condition_and_counts(tmp_path):
    for name, table in zip("abc", (COUNTS, Y, ABOUT), strict=True):
        pd.DataFrame(table).add_prefix(name).to_csv(tmp_path / f"{name}.csv", index=False)
    views = read_views([tmp_path / "a.csv", tmp_path / "b.csv"], condition=tmp_path / "c.csv", counts=[True, False])
    expected = Prepared(CCA(2), [True, False]).fit([COUNTS, Y], ABOUT).transform([COUNTS, Y], ABOUT)
    assert_same((model := Prepared(CCA(2)).fit(views)).transform(views), expected, 1e-7)
    with pytest.raises(CorrNetLabError, match="Use Prepared"):
        CCA(2).fit(views)
    with pytest.raises(CorrNetLabError, match="has fractions"):
        model.preparation_.check_counts([np.log1p(COUNTS), None])
