"""Small models and synthetic views to check them on."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from corrnet_lab.declaring import settings_of
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.text.corpus import Corpus

SMALL = {
    "n_components": 3,
    "epochs": 4,
    "batch_size": 40,
    "random_state": 0,
    "device": "cpu",
    "hidden": [16],
    "n_landmarks": 60,
    "n_features": 200,
}


def small(model: Any, **settings: Any) -> Any:
    """An unfitted model, or one of that class, with those of the small settings, and of `settings`, that it has.

    A setting that the model was given stays, unless it is among `settings`.
    """
    model = model() if isinstance(model, type) else clone(model)
    declared, unset = settings_of(type(model)), model.unset_params()
    allowed = {
        name: to for name, to in SMALL.items() if name in unset and (valid := declared[name].valid) and valid.allows(to)
    }
    return model.set_params(**{name: to for name, to in (allowed | settings).items() if name in declared})


def paired(
    n_rows: int = 120, widths: Sequence[int] = (7, 5), n_shared: int = 3, noise: float = 0.3, seed: int = 0
) -> list[np.ndarray]:
    """Noisy linear views of the same hidden factors."""
    random = np.random.default_rng(seed)
    shared = random.normal(size=(n_rows, n_shared))
    return [
        shared @ random.normal(size=(n_shared, width)) + noise * random.normal(size=(n_rows, width)) for width in widths
    ]


def views_for(model: Any) -> list[Any]:
    """Two views of the kind that it reads."""
    if not model.needs_text:
        return paired(widths=(7, 7)) if model.needs_same_columns else paired()
    numbers = list(product(range(5), range(5, 9), range(9, 15)))
    return [
        Corpus.from_texts(" ".join(chr(97 + n) + ending for n in row) for row in numbers) for ending in ("et", "os")
    ]


def frames(views: Sequence[Any]) -> list[pd.DataFrame]:
    return [pd.DataFrame(view).add_prefix(prefix) for view, prefix in zip(views, "xy", strict=True)]


def with_third_view(model: Any, views: Any) -> Any:
    """For a model that needs one, a column of noise, which leaves the shared signal where it is."""
    if not model.takes_third or not isinstance(views, list) or len(views) != 2:
        return views
    return [*views, np.random.default_rng(7).normal(size=(np.shape(views[0])[0], 1))]


def fitted(model: Any, views: Any, **options: Any) -> Any:
    return model.fit(with_third_view(model, views), **options)


def encoded(model: Any, views: Sequence[Any]) -> list[np.ndarray]:
    """The codes of both views, or of the first where only that has any."""
    return model.transform([views[0], None])[:1] if model.n_encoded == 1 else model.transform(views)


def fit_codes(model: Any, views: Any, **options: Any) -> list[np.ndarray]:
    return encoded(fitted(model, views, **options), views)


def assert_same(first: Any, second: Any, tolerance: float = 0.0) -> None:
    for a, b in zip(first, second, strict=True):
        expect(np.isfinite(np.asarray(a)).all(), "Some values are not finite.")
        np.testing.assert_allclose(a, b, rtol=tolerance, atol=tolerance)


def expect(condition: Any, fault: str) -> None:
    if not condition:
        raise AssertionError(fault)


@contextmanager
def refused(pattern: str, kind: type[Exception] = CorrNetLabError) -> Iterator[None]:
    try:
        yield
    except kind as error:
        expect(re.search(pattern, str(error)), f"The error {str(error)!r} does not match {pattern!r}.")
    else:
        raise AssertionError(f"There was no {kind.__name__} that matches {pattern!r}.")
