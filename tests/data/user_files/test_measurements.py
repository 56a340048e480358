"""Which rows and columns are measurements."""

import numpy as np
import pandas as pd
import pytest
from saved import ID, IDS, N_ROWS, A, B, assert_views, both, noted, refusal, settled, table

from corrnet_lab import read_views

POSITIVE = table("a", mean=20)


def with_rows(frame, **rows):
    return pd.concat([frame, pd.DataFrame(rows).T]).rename_axis("id")


@pytest.mark.parametrize("name", ["population", "X", "year", "No"])
@pytest.mark.parametrize("step", [1, -1])
def test_a_column_that_the_file_is_sorted_by_is_a_feature(name, step):
    first = A.assign(**{name: np.cumsum(np.random.default_rng(0).integers(1, 900, N_ROWS))[::step]})
    assert_views(read_views(both(first), **ID), first, B)


def test_a_column_that_counts_the_rows_is_left_out_only_under_a_name_that_says_so():
    counter = np.arange(1, N_ROWS + 1)
    paired = read_views(both(A.assign(row=counter)), **ID)
    assert_views(paired, A, B)
    assert noted(paired, "'row', which labels the rows")
    refusal(paths := both(first := A.assign(dose=counter)), "'dose' of 'a.csv' counts the rows", **ID)
    assert_views(read_views(paths, keep=["dose"], **ID), first, B)
    assert_views(read_views(paths, drop=["dose"], **ID), A, B)


@pytest.mark.parametrize("label", ["Total", "All", "Total (n=40)", "Summe", "Mean"])
@pytest.mark.parametrize("settings", [{}, ID], ids=str)
def test_a_summary_row_is_left_out_whatever_its_label(label, settings):
    summary = "mean" if label == "Mean" else "sum"
    frames = [with_rows(frame, **{label: frame.agg(summary)}) for frame in (POSITIVE, B)]
    paired = read_views(both(*frames, index_label="id" if settings else ""), **settings)
    assert_views(paired, POSITIVE, B)
    assert noted(paired, f"1 row of totals or the like ({label!r})")


@pytest.mark.parametrize("place", [0, 20, N_ROWS])
def test_a_total_without_a_label_is_found_anywhere_and_later_rows_keep_their_numbers(place):
    first = pd.concat([POSITIVE[:place], POSITIVE.sum().to_frame().T, POSITIVE[place:]])
    paired = read_views(both(first, B, index=False))
    assert_views(paired, POSITIVE, B)
    assert paired.ids.tolist() == [row for row in range(1, N_ROWS + 2) if row != place + 1]


def test_subtotals_and_a_block_of_statistics_are_left_out():
    halves = [POSITIVE[:20], POSITIVE[20:]]
    parts = [with_rows(half, **{f"{name} Total": half.sum()}) for name, half in zip("xy", halves, strict=True)]
    first = with_rows(pd.concat(parts), Mean=POSITIVE.mean(), SD=POSITIVE.std())
    paired = read_views(both(first), **ID)
    assert (paired.tables[0].n_rows, len(paired.ids)) == (N_ROWS, N_ROWS)


def test_a_mean_without_a_label_and_a_total_that_is_no_sum_need_a_setting():
    for first in (with_rows(A, last=A.mean()), with_rows(A, Total=A.iloc[0] * 0.9)):
        paths = both(first, B)
        assert settled(paths, "looks like a summary", **ID).tables[0].n_rows == N_ROWS
        assert settled(paths, "looks like a summary", 1, **ID).tables[0].n_rows == N_ROWS + 1


@pytest.mark.parametrize("label", ["ALL", "SD", "Max", "N"])
def test_an_item_may_have_the_name_of_a_statistic(label):
    assert_views(read_views(both(*(frame.rename({"s039": label}) for frame in (A, B))), **ID), A, B)


def test_a_giant_among_small_items_is_no_total():
    first = POSITIVE.iloc[:, :2].copy()
    first.iloc[20] = (first.sum() - first.iloc[20]) * [1.004, 0.995]
    assert_views(read_views(both(first), **ID), first, B)


@pytest.mark.parametrize("code", [-999, -9999, 9999, -99.9])
@pytest.mark.parametrize("columns", [slice(None), slice(1, 2)], ids=["rows", "cells"])
def test_a_number_that_marks_gaps_is_refused_until_it_is_named(code, columns):
    first = A.copy()
    first.iloc[[3, 9], columns] = code
    paths, gaps = both(first), first.mask(first == code).dropna(how="all")
    assert_views(settled(paths, "looks like a mark", impute="mean", **ID), gaps, B.loc[gaps.index])
    assert_views(settled(paths, "looks like a mark", 1, **ID), first, B)


def test_a_second_mark_joins_the_first_and_may_be_vouched_for():
    first = A.copy()
    first.iloc[3, 0], first.iloc[5, 1] = -999, 9999
    settings = {"missing": [-999], "impute": "mean"} | ID
    assert_views(settled(both(first), "9999", **settings), first.mask(first.abs() > 99), B)
    assert_views(settled(both(first), "9999", 1, **settings), first.mask(first < -99), B)


def test_99_among_scores_is_a_score_and_words_may_mark_gaps():
    first = A.assign(score=[99, *range(10, 88, 2)])
    assert_views(read_views(both(first), **ID), first, B)
    gaps = A.mask(A > 1.5)
    assert_views(read_views(both(gaps, na_rep="n.d."), missing=["n.d."], impute="mean", **ID), gaps, B)


AGE = pd.Series(np.random.default_rng(0).integers(20, 80, N_ROWS), IDS)


@pytest.mark.parametrize(
    ("name", "copy"),
    [("age", AGE), ("years", AGE), ("months", AGE * 12), ("age", AGE.mask(IDS == "s004", 33))],
    ids=["case", "renamed", "other units", "one cell changed"],
)
def test_a_column_in_both_views_is_refused(name, copy):
    first, second = A.assign(Age=AGE), B.assign(**{name: copy})
    paths = both(first, second[::-1])
    assert_views(settled(paths, "the same measurement", **ID), first, second)
    assert_views(read_views(paths, drop=[f"b.csv:{name}"], **ID), first, B)


def test_columns_that_agree_closely_or_by_chance_are_no_copies():
    first, second = A.assign(age=AGE), B.assign(age=AGE + 3 * B["b0"])
    assert_views(read_views(both(first, second), **ID), first, second)
    random = np.random.default_rng(0)
    flags = [pd.DataFrame(random.integers(0, 2, (12, 200)), IDS[:12]).add_prefix(prefix) for prefix in "ab"]
    assert_views(read_views(both(*flags), **ID), *flags)


def test_an_exact_name_wins_over_its_twin_in_another_case():
    first = A.set_axis(["Dl", "dl", "Age", "x"], axis=1)
    assert list(read_views(both(first), drop=["dl", "AGE"], **ID)[0]) == ["Dl", "x"]
    refusal(both(first), "'DL' may be either", drop=["DL"], **ID)
    refusal(both(first), "No file has the column 'y'", drop=["a.csv:y"], **ID)


@pytest.mark.parametrize("words", [("no", "yes"), ("N", "Y"), ("FALSE", "TRUE"), ("F", "T")], ids=str)
def test_yes_and_no_are_one_and_zero(words):
    flags = (A["a0"] > 0).astype(int)
    assert_views(read_views(both(A.assign(x=np.take(words, flags))), **ID), A.assign(x=flags), B)


@pytest.mark.parametrize("words", [("N", "2"), ("2.5", "no")], ids=str)
def test_other_words_are_no_numbers(words):
    refusal(both(A.assign(x=words * (N_ROWS // 2))), "is not a number", **ID)
