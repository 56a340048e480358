"""Data that is known to break CCA libraries. Each check takes the model as the user gave it, or its class."""

from typing import Any

import numpy as np

from corrnet_lab.conformance.samples import assert_same, encoded, expect, fit_codes, fitted, paired, small
from corrnet_lab.numerics.columns import unit_correlations

X, Y = paired(400)
_ORTHONORMAL = np.linalg.qr(X - X.mean(axis=0))[0]
AWKWARD = {
    "constant columns": [np.c_[X, np.zeros(400), np.full(400, 0.1)], np.c_[np.full(400, 1e9), Y]],
    "duplicate columns": [np.c_[X, X], np.c_[Y, Y[:, :1]]],
    "low rank": paired(400, (20, 30), noise=0),
    "tied eigenvalues": [_ORTHONORMAL, _ORTHONORMAL],
    "one column": [X[:, :1], 2 * X[:, :1] + 1],
    "more columns than rows": paired(60, (120, 90)),
    "mixed units": [X * np.logspace(-9, 9, 7), Y * 1e-6 + 1e3],
    "small values within [0, 1]": [(X - X.min()) * 1e-7, (Y - Y.min()) * 1e-7],
}


def check_the_shared_signal_is_found_in_held_out_rows(given: Any) -> None:
    for kind, views in AWKWARD.items():
        train, held_out = ([view[start::2] for view in views] for start in (0, 1))
        codes = encoded(model := fitted(small(given, epochs=80), train), held_out)
        _expect_whole(model, codes, f"With {kind}")
        if len(codes) == 2:
            expect((best := unit_correlations(*codes).max()) > 0.8, f"With {kind}, the best correlation is {best:.2f}.")


def check_more_components_than_the_rank_the_rows_or_the_last_batch(given: Any) -> None:
    for n_rows in (2, 5, 41):
        model = fitted(small(given, n_components=12), [X[:n_rows], Y[:n_rows]])
        _expect_whole(model, encoded(model, [X, Y]), f"With {n_rows} rows")
        expect(model.n_encoded == 1 or np.isfinite(model.score([X[-3:], Y[-3:]])), "The score is not finite.")


def check_units_do_not_matter(given: Any) -> None:
    assert_same(fit_codes(small(given), [X * 1e-8, Y * 1e6 + 1e9]), fit_codes(small(given), [X, Y]), 1e-3)


def check_a_column_that_was_constant_in_training_stays_without_effect(given: Any) -> None:
    model = fitted(small(given), [np.c_[X, np.full(400, 0.1)], Y])
    changed, unchanged = (encoded(model, [np.c_[X, np.full(400, value)], Y]) for value in (1e6, 0.1))
    assert_same(changed, unchanged)


def check_noise_has_no_held_out_correlation(given: Any) -> None:
    x, y = np.random.default_rng(0).normal(size=(2, 2040, 60))
    if (model := small(given, n_components=3, epochs=80)).n_encoded != 1:
        score = fitted(model, [x[:40], y[:40]]).score([x[40:], y[40:]])
        expect(abs(score) < 0.2, f"Its score is {score:.2f}.")  # three components, each with a standard error of 0.022


def _expect_whole(model: Any, codes: list[np.ndarray], case: str) -> None:
    width = model.get_params().get("n_components", codes[0].shape[1])
    expect(all(np.isfinite(code).all() for code in codes), f"{case}, some codes are not finite.")
    expect(all(code.shape[1] == width for code in codes), f"{case}, the codes do not have n_components columns.")
