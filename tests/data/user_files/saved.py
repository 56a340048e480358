"""Generated tables, and reading them back as a user would."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from corrnet_lab import CorrNetLabError, read_views

N_ROWS = 40
IDS = pd.Index([f"s{row:03}" for row in range(N_ROWS)], name="id")
ID = {"id_column": "id"}


def table(prefix, n_columns=4, seed=0, mean=0):
    values = np.random.default_rng([seed, *prefix.encode()]).normal(mean, 1, (N_ROWS, n_columns))
    return pd.DataFrame(values.round(4), IDS).add_prefix(prefix)


A, B = table("a"), table("b", 3)


def save(name, content, **options):
    """A frame goes through pandas, and text or bytes are written as they are."""
    if isinstance(content, pd.DataFrame | pd.Series):
        (content.to_excel if name.endswith(".xlsx") else content.to_csv)(name, **options)
    else:
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def both(first=A, second=B, ending="csv", **options):
    return [save(f"a.{ending}", first, **options), save(f"b.{ending}", second, **options)]


def assert_views(paired, *expected):
    assert [np.shape(view) for view in paired] == [np.shape(view) for view in expected]
    for view, wanted in zip(paired, expected, strict=True):
        np.testing.assert_allclose(np.asarray(view), np.asarray(wanted, float), rtol=1e-9)


def noted(paired, text):
    return any(text in note for note in paired.notes)


def refusal(paths, cause, **settings):
    with pytest.raises(CorrNetLabError, match=cause) as raised:
        read_views(paths, **settings)
    return str(raised.value)


def settled(paths, cause, choice=0, **settings):
    """The views after a refusal, with the setting that its message offers first, or second, typed as it stands."""
    name, value = re.findall(r"dataset\.(\w+)=(\[.*?\]|\w+)", refusal(paths, cause, **settings))[choice]
    return read_views(paths, **settings | {name: yaml.safe_load(value)})
