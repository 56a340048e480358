"""The overall test, against closed forms, SciPy and draws whose truth is known."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import paired
from scipy import sparse, stats

from benchmarks.calibration import bound
from benchmarks.draws import FURTHER, PLANTED, UNRELATED, draw
from corrnet_lab import Corpus, CorrNetLabError, association_test, read_views
from corrnet_lab.data.sources import find
from corrnet_lab.inference.association import _statistics
from corrnet_lab.inference.shuffling import Block, _given

N_DRAWS = 25


def p_values(kind, count):
    draws = (draw(kind, number) for number in range(count))
    return np.array([association_test(views, n_permutations=99, **stated).p_value for views, stated in draws])


def test_the_statistic_is_the_trace_of_two_ridge_projectors_without_their_diagonals():
    random = np.random.default_rng(0)
    tables = [random.normal(size=(12, width)) for width in (3, 20)]
    orders = np.array([np.arange(12), *(random.permutation(12) for _ in range(9))])
    grams = [table @ table.T for table in tables]
    ridges = [0.3 * np.trace(gram) / min(table.shape) for gram, table in zip(grams, tables, strict=True)]
    first, second = (gram @ np.linalg.inv(gram + ridge * np.eye(12)) for gram, ridge in zip(grams, ridges, strict=True))
    traces = [np.sum(np.triu(first * second[np.ix_(order, order)], 1)) for order in orders]
    found = _statistics(tables, (0.3,), [(orders, np.ones_like(orders))])
    assert found[:, 0] == pytest.approx(stats.zscore(traces), abs=1e-4)


def test_over_all_pairings_of_five_rows_no_level_is_exceeded():
    x, y = np.random.default_rng(0).exponential(size=(2, 5, 2))
    found = np.array([association_test([x, y[list(order)]]).p_value for order in permutations(range(5))])
    assert np.sort(found) == pytest.approx(np.arange(1, 121) / 120, abs=0.05)


@pytest.mark.parametrize("kind", UNRELATED | FURTHER)
def test_unrelated_views_are_found_related_no_more_often_than_the_level_says(kind):
    found = p_values(kind, N_DRAWS)
    assert np.sum(found <= 0.01) <= bound(N_DRAWS, len(UNRELATED | FURTHER))
    assert np.median(found) > 0.2


@pytest.mark.parametrize("kind", PLANTED)
def test_a_planted_signal_is_found(kind):
    assert np.mean(p_values(kind, 10) <= 0.01) >= 0.6


def test_any_two_of_three_views_may_be_the_related_ones():
    noise, (x, y) = np.random.default_rng(5).normal(size=(120, 4)), paired(120)
    for views in ([noise, x, y], [x, noise, y], [x, y, noise]):
        assert association_test(views).p_value == 0.001


@given(st.integers(0, 100), st.floats(-6, 6))
def test_neither_units_nor_containers_change_the_p_value(seed, power):
    x, y = np.random.default_rng(seed).normal(size=(2, 30, 3))
    expected = association_test([x, y], n_permutations=99).p_value
    scaled = pd.DataFrame(x * [10**power, 1, 1] + [0, 1000, 0])
    assert association_test([scaled, sparse.csr_matrix(y)], n_permutations=99).p_value == pytest.approx(expected)


def test_a_relation_within_few_groups_is_found_and_their_offsets_alone_are_none():
    random, groups = np.random.default_rng(0), np.arange(300) % 3
    (x, y), offsets = random.normal(size=(2, 300, 1)), 2.0 * groups[:, None]
    assert association_test([x + offsets, y + offsets], groups).p_value > 0.05
    assert association_test([x + offsets, x + y + offsets], groups).p_value == 0.001


@pytest.mark.parametrize("columns", [5, 300])
def test_what_a_condition_explains_is_no_relation(columns):
    found, related = [], []
    for seed in range(20):
        random = np.random.default_rng(seed)
        cause, own = random.normal(size=(60, 8)), random.normal(size=(60, 1))
        x, y = (cause @ random.normal(size=(8, columns)) + random.normal(size=(60, columns)) for _ in "xy")
        found.append(association_test([x, y], condition=cause, n_permutations=99).p_value)
        related.append(association_test([x + own, y - own], condition=cause, n_permutations=99).p_value)
    assert stats.kstest(found, "uniform").pvalue > 0.01
    assert max(related) == 0.01


def test_rows_that_lack_their_condition_are_left_out():
    random = np.random.default_rng(0)
    cause = random.normal(size=(120, 1))
    x, y = (3 * cause + random.normal(size=(120, 4)) for _ in "xy")
    cause[:30] = np.nan
    found = association_test([x, y], condition=cause)
    assert found.p_value == association_test([x[30:], y[30:]], condition=cause[30:]).p_value > 0.01
    assert "leave out 30 of the rows" in found.notes[-1]


def test_removing_a_condition_keeps_the_residuals_products_in_fewer_rows():
    rows, condition = (own - own.mean(axis=0) for own in np.random.default_rng(0).normal(size=(2, 20, 3)))
    left = _given(Block(rows, True), Block(condition, True)).rows
    residuals = rows - condition @ np.linalg.lstsq(condition, rows)[0]
    assert len(left) == 20 - 3 - 1
    assert left.T @ left == pytest.approx(residuals.T @ residuals)


def test_texts_that_are_blank_in_the_same_lines_are_unrelated_and_translations_are_not():
    random = np.random.default_rng(0)
    first, second = (
        [" ".join(f"w{word}" for word in random.integers(80, size=8 * (line % 3 > 0))) for line in random_lines]
        for random_lines in [random.permutation(150)] * 2
    )
    assert association_test([Corpus.from_texts(first), Corpus.from_texts(second)]).p_value > 0.01
    translated = Corpus.from_texts(text.replace("w", "v") for text in first)
    assert association_test([Corpus.from_texts(first), translated]).p_value == 0.001


def test_a_long_table_is_tested_on_some_of_its_rows():
    found = association_test(paired(25_000, (2, 2), 1), n_permutations=99)
    assert (found.p_value, found.n_rows) == (0.01, 8334)


@pytest.mark.parametrize(
    "files",
    [
        "nutrimouse/gene nutrimouse/lipid",
        "multidrug/abc multidrug/compound",
        "breast_tcga/train_mrna breast_tcga/train_protein",
    ],
)
def test_real_pairs_are_related(files):
    if not all(paths := [find(f"omics/{name}.csv") for name in files.split()]):
        pytest.skip("needs omics/ under CORRNET_DATA")
    assert association_test(read_views(paths, id_column="id", impute="mean")).p_value <= 0.002


X, Y = paired(30)


@pytest.mark.parametrize(
    ("views", "stated", "message"),
    [
        ([X], {}, "list of 2 or more views"),
        ([X, Y[1:]], {}, "same number of rows"),
        ([X, None], {}, r"views\[1\] is None"),
        ([X[:3], Y[:3]], {}, "At least 4 paired rows"),
        ([X, Y * np.inf], {}, r"views\[1\] is infinite in row 0"),
        ([X, Y], {"groups": [1, 2]}, "one entry for each of the 30 rows"),
        ([X, Y], {"groups": [None, *range(29)]}, "groups has no value for row 0"),
        ([X, Y], {"time": ["soon"] * 30}, "time needs numbers, or dates"),
        ([X, Y], {"condition": X * np.nan}, "Only 0 rows have all of the condition"),
        ([X, Y], {"serial": "yes"}, "serial='yes' is not valid"),
        ([X, Y], {"n_permutations": 0}, "n_permutations=0 is not valid"),
    ],
)
def test_a_mistake_is_named(views, stated, message):
    with pytest.raises(CorrNetLabError, match=message):
        association_test(views, **stated)


@given(st.integers(4, 45), st.integers(0, 10**6), st.sampled_from(["auto", True]), st.booleans())
def test_degenerate_views_give_a_p_value(n_rows, seed, serial, grouped):
    random = np.random.default_rng(seed)
    line, noise = np.arange(n_rows, dtype=float), random.normal(size=n_rows)
    columns = [
        line,
        line * 0,
        line * np.nan,
        line % 2,
        line // 7,
        noise,
        noise.cumsum(),
        np.where(noise > 0, line, np.nan),
    ]
    views = [np.column_stack([columns[n] for n in random.choice(8, random.integers(1, 4))]) for _ in "xy"]
    groups = random.integers(random.integers(1, n_rows), size=n_rows) if grouped else None
    assert 0 < association_test(views, groups, serial=serial, n_permutations=19).p_value <= 1
