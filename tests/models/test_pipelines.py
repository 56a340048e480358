"""Models as steps of scikit-learn's `Pipeline`."""

import numpy as np
import pandas as pd
import pytest
import torch
from samples import MODELS, assert_same, paired, small
from scipy import sparse
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

from corrnet_lab import CCA, PCCA, Concatenation, CorrNetLabError, SplitAE, Views

X, Y = paired()
OF_TWO_VIEWS = [small(kind, epochs=1) for kind in [*MODELS, SplitAE] if kind.n_fit_views != 3]


@pytest.mark.parametrize("model", [*OF_TWO_VIEWS, Concatenation(CCA(2), CCA(1))], ids=lambda each: type(each).__name__)
def test_a_middle_step_passes_on_the_first_views_codes(model):
    codes = clone(model).fit([scale(X), Y]).transform_view(scale(X), 0)
    pipeline = make_pipeline(StandardScaler(), clone(model), Ridge()).fit(X, Y)
    assert_same([pipeline[:2].transform(X), pipeline.predict(X)], [codes, Ridge().fit(codes, Y).predict(codes)], 1e-4)


def test_a_last_step_transforms_and_scores():
    pipeline, alone = make_pipeline(StandardScaler(), CCA(2)), CCA(2).fit([X, Y])
    assert_same([pipeline.fit_transform(X, Y), pipeline.transform(X)], [alone.transform_view(X, 0)] * 2, 1e-8)
    assert pipeline.score(X, Y) == pytest.approx(alone.score([X, Y]))


@pytest.mark.parametrize("last", [[], [Ridge()]], ids=["last", "middle"])
def test_a_grid_search_tunes_the_step(last):
    search = GridSearchCV(make_pipeline(StandardScaler(), CCA(), *last), {"cca__n_components": [1, 3]}, cv=2)
    assert search.fit(X, Y).best_params_ == {"cca__n_components": 3}


@pytest.mark.parametrize("convert", [np.asarray, list, pd.Series, pd.Index, torch.tensor])
def test_a_vector_is_one_column(convert):
    model, y = CCA(1), convert(Y[:, 0])
    assert_same([model.fit_transform(X, y)], CCA(1).fit_transform([X, Y[:, :1]])[:1])
    assert model.score(X, y) > 0.9


def test_a_series_keeps_its_row_labels():
    with pytest.raises(CorrNetLabError, match="different orders"):
        CCA(1).fit(pd.DataFrame(X), pd.Series(Y[:, 0])[::-1])


def test_class_names_are_no_view():
    with pytest.raises(CorrNetLabError, match=r"views\[1\] is not a table of numbers"):
        CCA(1).fit(X, ["yes", "no"] * 60)


@pytest.mark.parametrize("convert", [pd.DataFrame, sparse.csr_array, torch.tensor])
def test_any_one_table_is_the_first_view_even_for_a_model_of_three(convert):
    model = PCCA(2).fit([X, Y, X[:, :1] ** 2])
    assert_same([model.transform(convert(X))], model.transform([X, None])[:1], 1e-12)


def test_lists_still_give_lists_and_a_score_needs_both_views():
    model = CCA(2)
    assert_same(model.fit_transform(Views([X, Y])), model.fit_transform([X, Y], Y[:, 0]))
    with pytest.raises(CorrNetLabError, match="must be a list"):
        model.score(X)


def test_frames_with_repeated_names_can_be_split():
    views = Views([pd.DataFrame(X.astype(np.float32), columns=list("aabbccd")), Y])
    assert cross_val_score(CCA(1), views, cv=2, error_score="raise").min() > 0.9
