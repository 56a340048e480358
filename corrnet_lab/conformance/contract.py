"""How a model of numeric views treats its input. Each check takes a small, unfitted model."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from scipy import sparse
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_score

from corrnet_lab.conformance.samples import (
    assert_same,
    encoded,
    expect,
    fit_codes,
    fitted,
    frames,
    paired,
    refused,
    with_third_view,
)
from corrnet_lab.models.loading import reopened
from corrnet_lab.models.views import Views

X, Y = paired()
CONTAINERS: dict[str, Callable[[np.ndarray], Any]] = {
    "frame": pd.DataFrame,
    "tensor": torch.tensor,
    "tensor with a gradient": lambda view: torch.tensor(view, requires_grad=True),
    "sparse tensor": lambda view: torch.tensor(view).to_sparse(),
    "csr": sparse.csr_matrix,
    "coo": sparse.coo_array,
    "fortran": np.asfortranarray,
    "lists": np.ndarray.tolist,
    "uint8": lambda view: view.astype(np.uint8),
    "read-only": lambda view: np.broadcast_to(view.astype(np.float32), view.shape),
}


def check_fit_leaves_its_inputs_alone(model: Any) -> None:
    fit_codes(model, views := paired())
    assert_same(views, paired())


def check_a_second_fit_forgets_the_first(model: Any) -> None:
    fresh = fit_codes(clone(model), [X, Y])
    assert_same(fit_codes(fitted(model, paired(widths=(4, 9), seed=1)), [X, Y]), fresh)


def check_a_row_alone_equals_the_row_in_a_batch(model: Any) -> None:
    codes = fit_codes(model, [X, Y])
    assert_same(encoded(model, [X[17:18], Y[17:18]]), [code[17:18] for code in codes], 1e-5)


def check_one_view_alone(model: Any) -> None:
    codes = fit_codes(model, [X, Y])
    for view, alone in enumerate([[X, None], [None, Y]][: len(codes)]):
        found = model.transform(alone)
        expect(found[1 - view] is None, "A view that is None has codes.")
        assert_same([found[view]], [codes[view]])
    expect(codes[0].shape == codes[-1].shape, "The views' codes differ in shape.")


def check_score_is_the_sum_of_pearson_correlations(model: Any) -> None:
    if model.n_encoded != 1:
        first, second = fit_codes(model, views := paired(widths=(5, 5)))
        expected = sum(np.corrcoef(a, b)[0, 1] for a, b in zip(first.T, second.T, strict=True))
        np.testing.assert_allclose(model.score(views), expected, rtol=0, atol=1e-6)


def check_the_container_does_not_matter(model: Any) -> None:
    views = [(10 * view).round().clip(0, 255) for view in (X, Y)]
    codes = fit_codes(model, views)
    for name, convert in CONTAINERS.items():
        found = fit_codes(clone(model), list(map(convert, views)))
        np.testing.assert_allclose(found, codes, 1e-4, 1e-4, equal_nan=False, err_msg=f"For a view as {name}.")


def check_columns_of_data_frames_are_matched_by_name(model: Any) -> None:
    x, y = frames([X, Y])
    codes = fit_codes(model, [x, y])
    assert_same(encoded(model, [x.iloc[:, ::-1], y.assign(note="text")]), codes, 1e-6)
    with refused("lacks the column 'x2'"):
        model.transform([x.rename(columns={"x2": "other"}), None])


def check_frames_whose_labels_say_nothing_about_pairs_go_by_position(model: Any) -> None:
    x, y = frames([X, Y])
    codes = fit_codes(clone(model), [x, y])
    assert_same(fit_codes(model, [x, y.set_axis(range(150, 30, -1))]), codes)
    assert_same(fit_codes(model, [x.add_prefix("a", axis=0), y.add_prefix("b", axis=0)]), codes)


def check_bad_input_is_named_and_loses_nothing(model: Any) -> None:
    codes = fit_codes(model, good := paired(widths=(4, 4)))
    for views, message in [
        (X, "list of (2|3|2 or more) views"),
        ([X], "list of (2|3|2 or more) views"),
        ([X, None], r"views\[1\] is None"),
        ([X, Y[:-1]], r"same number of rows; got \[120, 119(, 120)?\]"),
        ([X[:1], Y[:1]], "At least 2"),
        ([X[:0], Y[:0]], "0 sample"),
        ([X, Y[:, 0]], r"shape \(120,\)"),
        ([X, [[1, 2], [3]]], r"views\[1\] is not a table"),
        ([_with_value(X, np.nan), Y], r"views\[0\] holds nan in row 4, column 2"),
        ([X, sparse.csr_array(_with_value(Y, np.inf))], r"views\[1\] holds inf in row 4, column 2"),
        (frames([_with_value(X, np.nan), Y]), "column 'x2'"),
        ([np.ma.masked_greater(_with_value(X, 999), 100), Y], "row 4, column 2"),
        ([pd.DataFrame(_with_value(X.astype(object), "n/a")), Y], "'n/a'"),
        ([np.full_like(X, 0.1), Y], r"rows of views\[0\] are the same"),
        *[([X, np.full_like(Y, 0.1)], r"rows of views\[1\] are the same")] * (model.n_encoded != 1),
        ([pd.DataFrame(X), pd.DataFrame(Y)[::-1]], "different orders"),
        ([pd.DataFrame(X, range(1, 121)), pd.DataFrame(Y, range(2, 122))], "different orders"),
    ]:
        with refused(message):
            fitted(model, views)
        assert_same(encoded(model, good), codes)


def check_transform_refuses_other_columns_and_no_view(model: Any) -> None:
    fitted(model, [X, Y])
    with refused("5 columns, but the model expects 7"):
        model.transform([Y, X])
    with refused("at least one view"):
        model.transform([None, None])


def check_unpaired_rows_are_used_or_refused_but_never_ignored(model: Any) -> None:
    without = fit_codes(clone(model), [X, Y], unpaired=[X[:0], None])
    if model.uses_unpaired:
        expect(
            not np.allclose(fit_codes(model, [X, Y], unpaired=[X[:50] + 1, None])[0], without[0]),
            "They change nothing.",
        )
    else:
        with refused("cannot learn from unpaired"):
            fitted(model, [X, Y], unpaired=[X, None])


def check_scikit_learns_model_selection_splits_the_rows(model: Any) -> None:
    if model.n_encoded == 1:
        return
    x, y = frames([X, Y])
    views = with_third_view(model, [x, sparse.csr_array(Y)])
    search = GridSearchCV(model, {}, cv=2, error_score="raise").fit(Views(views))
    first, second = ([view[rows] for view in views] for rows in (slice(60), slice(60, None)))
    expected = [clone(model).fit(second).score(first), clone(model).fit(first).score(second)]
    np.testing.assert_allclose(search.best_score_, np.mean(expected), rtol=1e-6)
    expect(search.best_estimator_.feature_names_per_view_[0] == list(x), "The columns' names are lost.")
    if len(views) == 2:
        np.testing.assert_allclose(cross_val_score(model, x, y, cv=2, error_score="raise"), expected, rtol=0, atol=1e-4)


def check_imputed_values_are_the_training_means_and_are_saved(model: Any) -> None:
    gappy, filled = _with_value(X, np.nan), _with_value(X, np.delete(X[:, 2], 4).mean())
    with tempfile.TemporaryDirectory() as folder:
        fitted(clone(model), [gappy, Y], impute="mean").save(path := Path(folder, "model"))
        loaded = reopened(model, path)
    expected = [fitted(model, [filled, Y]).transform_view(filled[:5], 0)]
    for rows in (gappy[:5], sparse.csr_array(gappy[:5])):
        assert_same([loaded.transform_view(rows, 0)], expected, 1e-4)
    assert_same([loaded.to_torch(0)(torch.tensor(gappy[:5])).detach()], expected, 1e-4)


def check_to_torch_equals_transform(model: Any) -> None:
    for view, codes in enumerate(fit_codes(model, views := [X * 3 + 20, Y])):
        for dtype in (torch.float32, torch.float64):
            assert_same([model.to_torch(view)(torch.tensor(views[view], dtype=dtype)).detach()], [codes], 1e-4)


def check_reconstruct_gives_every_view_in_its_own_units(model: Any) -> None:
    if fitted(model, views := [X * 3 + 200, Y - 100]).rebuilds:
        for view, rebuilt in zip(views, model.reconstruct([views[0], None]), strict=False):
            expect(rebuilt.shape == view.shape, f"A view of the shape {view.shape} comes back as {rebuilt.shape}.")
            expect(abs(rebuilt.mean() - view.mean()) < view.std(), "A rebuilt view is in other units.")


def _with_value(view: np.ndarray, value: Any) -> np.ndarray:
    view = view.copy()
    view[4, 2] = value
    return view
