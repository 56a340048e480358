"""Loadings, shares of variance, intervals and labels, against pandas, SciPy and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from samples import paired, small
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import r2_score

from corrnet_lab import (
    CCA,
    KCCA,
    PLS,
    CorrNet,
    CorrNetLabError,
    SparseCCA,
    cross_validate,
    interpret,
    nearest_partners,
    predict_labels,
)
from corrnet_lab.numerics.columns import standardized

RANDOM = np.random.default_rng(0)
X, Y = paired(100, n_shared=2, noise=1)
LABELS = np.array(["low", "middle", "top"])[pd.qcut(X[:, 0] + RANDOM.normal(size=100), 3).codes]


@pytest.mark.parametrize("model", [CCA(3), PLS(3), small(CorrNet)], ids=repr)
def test_the_tables_hold_what_they_say(model):
    result = cross_validate(model, [X, Y], labels=LABELS)
    told, codes = interpret(result, 0), result.model.transform([X, Y])
    assert told.loadings[1]["loading_2"].tolist() == pytest.approx(np.corrcoef(Y.T, codes[1][:, 1])[-1, :-1])
    explained = [r2_score(X, LinearRegression().fit(codes[0][:, :n], X).predict(codes[0][:, :n])) for n in (1, 2, 3)]
    assert told.components["variance_explained_1"].cumsum().tolist() == pytest.approx(explained, abs=1e-5)
    together = (standardized(codes[0]) + standardized(codes[1]))[:, 0]
    ratio = stats.f_oneway(*(together[label == LABELS] for label in set(LABELS))).statistic * 2 / 97
    assert told.components["label_share"][1] == pytest.approx(ratio / (1 + ratio), abs=1e-5)
    if not model.trains_in_epochs:
        np.testing.assert_allclose(standardized(X) @ told.loadings[0].filter(like="weight"), codes[0], atol=1e-9)


def test_labels_that_only_follow_the_groups_are_no_finding():
    groups = np.arange(100) // 10
    views = [view + 3 * RANDOM.normal(size=(10, 1))[groups] for view in (X, Y)]
    p_values = [
        interpret(cross_validate(PLS(1), views, stated, labels=groups % 2, serial=False), 0).components["label_p_value"]
        for stated in (groups, np.arange(100))
    ]
    assert p_values[1][1] < p_values[0][1] > 0.05


def test_an_interval_is_as_wide_as_fishers_and_components_that_mix_are_unstable():
    factors = RANDOM.normal(size=(300, 3))
    factors = standardized(np.linalg.qr(factors - factors.mean(axis=0))[0]) * [2, 1, 1]
    views = [factors.repeat([8, 4, 4], axis=1) + RANDOM.normal(size=(300, 16)) * 0.3 for _ in range(2)]
    views[0][:, 0] = factors[:, 0] + 3 * RANDOM.normal(size=300)
    told = interpret(cross_validate(PLS(4), views), 200)
    loading, low, high = told.loadings[0].iloc[0][["loading_1", "low_1", "high_1"]]
    assert [low, high] == pytest.approx(np.tanh(np.arctanh(loading) + np.array([-1.96, 1.96]) / 297**0.5), abs=0.03)
    assert told.components["verdict"][[1, 4]].tolist() == ["stable", "not significant"]
    assert told.components["stability"][1] > 0.99 > told.components["stability"][[2, 3]].max()


def test_planted_variables_are_always_selected_and_the_others_seldom():
    x, y = RANDOM.normal(size=(2, 80, 100))
    for view in (x, y):
        view[:, :5] += 2 * X[:80, :1] / X[:, 0].std()
    loadings = interpret(cross_validate(SparseCCA(1, 8), [x, y]), 30).loadings[0]
    assert loadings["frequency_1"][:5].tolist() == [1] * 5
    assert loadings["frequency_1"].sum() == pytest.approx(8)
    assert loadings["frequency_1"][5:].max() < 0.9


@pytest.mark.parametrize("labels", [LABELS, LABELS == "top"], ids=["three", "two"])
def test_labels_come_from_a_logistic_regression_on_the_views_that_are_present(labels):
    model = cross_validate(CCA(2), [X, Y], labels=labels).model
    for views in ([X, Y], [None, Y]):
        columns = standardized(np.hstack([view for view in views if view is not None]))
        expected, found = LogisticRegression().fit(columns, labels.astype(str)), predict_labels(model, views)
        np.testing.assert_allclose(found.filter(like="probability_"), expected.predict_proba(columns), atol=1e-3)
        assert found["label"].tolist() == expected.predict(columns).tolist()
    with pytest.raises(CorrNetLabError, match="knows no labels"):
        predict_labels(model.fit([X, Y]), [X, Y])


def test_a_nonlinear_models_components_help_with_labels_that_no_line_divides():
    x = RANDOM.normal(size=(150, 2))
    radius = np.linalg.norm(x, axis=1, keepdims=True)
    result = cross_validate(KCCA(2), [x, radius + 0.1 * RANDOM.normal(size=(150, 2))], labels=radius[:, 0] > 1.2)
    assert np.mean(predict_labels(result.model, [x, None])["label"] == (radius[:, 0] > 1.2).astype(str)) > 0.85


@pytest.mark.parametrize(("width", "metric"), [(3, "cosine"), (1, "euclidean")])
def test_partners_are_the_nearest(width, metric):
    places, distances = nearest_partners(X[:, :width], Y[:, :width], 4)
    expected = cdist(X[:, :width], Y[:, :width], metric)
    np.testing.assert_array_equal(places, expected.argsort(axis=1)[:, :4])
    np.testing.assert_allclose(distances, np.sort(expected, axis=1)[:, :4], atol=1e-9)
