"""Labels, groups and times."""

import csv

import numpy as np
import pandas as pd
import pytest
from saved import ID, IDS, N_ROWS, A, B, assert_views, both, refusal, save, settled

from corrnet_lab import read_views

KIND = pd.Series(["wild type", "ko", "het", "ko"] * (N_ROWS // 4), IDS, name="kind")
SHEET = KIND.to_frame().assign(site=["x", "y"] * (N_ROWS // 2))[::-1]
DAYS = pd.date_range("2020-01-01", periods=N_ROWS, freq="7D")


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("k.csv", KIND[::-1], {}),
        ("k.csv", KIND[::-1], {"header": False}),
        ("k.csv", KIND, {"index": False}),
        ("k.csv", KIND, {"index": False, "header": False}),
        ("k.txt", KIND, {"index": False, "header": False}),
        ("k.txt", KIND[::-1], {"sep": "\t"}),
        ("k.txt", KIND[::-1], {"header": False}),
        ("k.txt", KIND[::-1], {"sep": " ", "header": False}),
        ("k.txt:kind", SHEET, {"sep": " ", "index_label": False, "quoting": csv.QUOTE_NONNUMERIC}),
        ("k.csv.gz:kind", SHEET, {}),
        ("k.xlsx:kind", SHEET, {}),
        ("k.xlsx:Sheet1:kind", SHEET, {}),
        ("k.xlsx:Sheet1", KIND[::-1], {}),
        ("k.csv", KIND.mask(IDS == "s000", "wild\xa0type"), {}),
    ],
)
def test_a_file_gives_each_item_its_own_group(name, content, options):
    save(name.partition(":")[0], content, **options)
    assert read_views(both(), groups=name, **ID).groups.tolist() == KIND.tolist()


def test_a_list_with_a_header_needs_a_setting():
    assert settled(both(), "41 rows", labels=save("k.txt", KIND, index=False), **ID).labels.tolist() == KIND.tolist()


@pytest.mark.parametrize("twin", ["KO", "ko.", "\uff4b\uff4f"])
def test_groups_that_differ_in_spelling_are_one_and_such_labels_need_a_setting(twin):
    paths = both(A.assign(kind=KIND.mask(IDS == "s001", twin)))
    assert len(set(read_views(paths, groups="kind", **ID).groups)) == 3
    assert [len(set(settled(paths, f"'{twin}'", n, labels="kind", **ID).labels)) for n in (0, 1)] == [3, 4]


def test_the_ids_can_be_the_groups():
    assert list(read_views(both(), groups="id", **ID).groups) == list(IDS)


def test_a_number_that_marks_gaps_may_still_name_a_group():
    paired = read_views(both(A.assign(g=[99, 1] * 20, k=[99, 1] * 20)), groups="g", labels="k", missing=99, **ID)
    assert (paired.groups[0], paired.labels[0]) == ("99", "")


def test_a_column_with_no_labels_is_refused():
    refusal(both(A.assign(kind="")), "has no values", labels="kind", **ID)


@pytest.mark.parametrize(
    "times",
    [
        range(N_ROWS),
        [f"{900 + 10 * row:,}" for row in range(N_ROWS)],
        [f"{row},5" for row in range(N_ROWS)],
        [f"{8 + row // 4}:{15 * (row % 4):02}" for row in range(N_ROWS)],
        *(DAYS.strftime(form) for form in ("%Y-%m-%d", "%d.%m.%y", "%m/%d/%Y", "%d/%m/%Y %H:%M", "%d %b %Y")),
    ],
    ids=lambda times: str(times[1]),
)
def test_times_keep_their_order_however_they_are_written(times):
    paired = read_views(both(A.assign(t=list(times))), time="t", **ID)
    assert_views(paired, A, B)
    assert (np.diff(paired.time) > 0).all()


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize("ids", [range(1980, 1980 + N_ROWS), DAYS.astype(str)], ids=["years", "days"])
def test_the_ids_may_be_the_times(ids, turned):
    first, second = (frame.set_axis(pd.Index(ids, name="when")) for frame in (A, B))
    paired = read_views(both(first.T if turned else first, second[::-1]), id_column="when", time="when")
    assert_views(paired, A, B)
    assert (np.diff(paired.time) > 0).all()


def test_dates_whose_order_depends_on_the_reading_need_a_setting():
    dates = pd.DatetimeIndex([f"2020-{1 + row // 10}-{1 + row % 10}" for row in range(N_ROWS)])
    paths = both(A.assign(t=dates.strftime("%d/%m/%Y")))
    rising = [(np.diff(settled(paths, "day may come first", n, time="t", **ID).time) > 0).all() for n in (0, 1)]
    assert rising == [True, False]
    refusal(both(A.assign(t=DAYS.strftime("%b-%y"))), "has 'Jan-20'", time="t", **ID)
