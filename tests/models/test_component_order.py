"""Components come in order, with signs that depend on neither the columns' order nor the rows'."""

import numpy as np
import pytest
from samples import MODELS, NEURAL, assert_same, paired, small

from corrnet_lab import FKCCA, NKCCA
from corrnet_lab.models.projection import CanonicalProjection

pytestmark = pytest.mark.usefixtures("third_view")

X, Y = paired(200, noise=1)
CANONICAL = [model for model in MODELS if issubclass(model, CanonicalProjection)]
# Random weights belong to columns by their position, and random landmarks to rows.
SOLVED = [model for model in CANONICAL if model not in [*NEURAL, FKCCA]]


@pytest.mark.parametrize("model_class", CANONICAL)
def test_the_strongest_component_comes_first(model_class):
    model = small(model_class, weighting=0, reg=1e-6).fit([X, Y])
    found = [np.corrcoef(a, b)[0, 1] for a, b in zip(*(codes.T for codes in model.transform([X, Y])), strict=True)]
    assert list(model.canonical_correlations_) == sorted(model.canonical_correlations_, reverse=True)
    assert found == sorted(found, reverse=True)


@pytest.mark.parametrize("model_class", SOLVED)
def test_the_order_of_the_columns_changes_no_code(model_class):
    assert_same(
        small(model_class).fit_transform([X[:, ::-1], Y[:, ::-1]]), small(model_class).fit_transform([X, Y]), 1e-6
    )


@pytest.mark.parametrize("model_class", [model for model in SOLVED if model is not NKCCA])
def test_the_order_of_the_rows_changes_no_code(model_class):
    views = [X, Y, np.sin(np.arange(200.0))[:, None]][: model_class.n_fit_views or 2]
    backwards = small(model_class).fit([view[::-1] for view in views])
    assert_same(backwards.transform([X, Y]), small(model_class).fit(views).transform([X, Y]), 1e-6)
