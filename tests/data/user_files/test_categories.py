"""Columns of categories, as features and as a condition."""

import numpy as np
import pandas as pd
import pytest

from corrnet_lab import CorrNetLabError, read_views

IDS = pd.Index([f"s{n}" for n in range(24)], name="id")
A, B = (pd.DataFrame(np.random.default_rng(n).normal(size=(24, 2)), IDS).add_prefix(p) for n, p in enumerate("ab"))
ABOUT = pd.DataFrame({"age": np.linspace(20.5, 70, 24), "site": ["north", "south", "west"] * 8}, IDS)


def read(first=A, **settings):
    first.to_csv("a.csv")
    B[::-1].to_csv("b.csv")
    return read_views(["a.csv", "b.csv"], id_column="id", **settings)


@pytest.mark.parametrize(
    "values",
    [
        ["AA", "AG", "GG"],
        ["T", "N", "N"],
        ["F", "M", "M"],
        ["yes", "no", "maybe"],
        ["stage 1", "stage 2", "=x"],
        ["None", "Mild", "Bad"],
    ],
)
def test_text_becomes_an_indicator_for_each_category(values):
    views = read(table := A.assign(kind=values * 8))
    pd.testing.assert_frame_equal(views[0], pd.get_dummies(table, prefix_sep="=", dtype=float), check_names=False)
    assert "has categories" in views.notes[-1]


@pytest.mark.parametrize(
    "values", [["1.5", "2", "n.d."], ["<0.1", ">5", "<1"], ["5 mg", "10 mg", "5 mg"], ["x", "x", "x"]]
)
def test_what_may_be_a_measurement_is_not_taken_for_categories(values):
    with pytest.raises(CorrNetLabError, match="is not a number"):
        read(A.assign(kind=values * 8))


def test_numbers_are_categories_if_they_are_named_so():
    assert list(read(A.assign(dose=[5, 10, 20] * 8), categorical=["Dose"])[0])[2:] == ["dose=10", "dose=20", "dose=5"]


def test_letter_case_and_gaps_need_their_settings():
    table = A.assign(sex=["male", "Male", "female", None] * 6)
    with pytest.raises(CorrNetLabError, match=r"'Male', 'male'.*letter_case"):
        read(table)
    with pytest.raises(CorrNetLabError, match="missing value"):
        read(table, letter_case="ignore")
    found = read(table, letter_case="ignore", impute="mean")[0]
    np.testing.assert_equal(found["sex=Male"].to_numpy()[:4], [1, 1, 0, np.nan])
    assert read(table, letter_case="distinguish", impute="mean")[0].shape[1] == 5


@pytest.mark.parametrize(
    "condition", ["c.csv", ["c.csv"], ["age", "Site"], ["c.csv:age", "site"], ["d.csv:age", "site"]]
)
def test_a_condition_is_a_file_or_columns(condition):
    ABOUT[::-1].to_csv("c.csv")
    ABOUT.to_csv("d.csv", sep=";", decimal=",")
    first = A.join(ABOUT[[name for name in ABOUT if name in map(str.lower, condition)]])
    views = read(first, condition=condition)
    assert list(views[0]) == list(A)
    np.testing.assert_allclose(views[2], pd.get_dummies(ABOUT, dtype=float))


def test_a_conditions_faults_are_named():
    for change, message in (({"age": -999}, "mark for a missing"), ({"site": None}, "missing value")):
        table = A.join(ABOUT)
        table.loc["s3", list(change)] = list(change.values())
        with pytest.raises(CorrNetLabError, match=message):
            read(table, condition=["age", "site"])
    with pytest.raises(CorrNetLabError, match=r"No file has the column 'sex', which dataset\.condition"):
        read(condition="sex")


def test_subjects_are_no_features_and_a_conditions_text_is_always_categories():
    with pytest.raises(CorrNetLabError, match=r"\.groups"):
        read(A.assign(Subject=list("abcdef") * 4))
    table = A.assign(plate=[1, 2] * 12, run=["1a", "2b", "3c"] * 8)
    assert read(table, condition=["plate", "run"], categorical=["plate"])[2].shape[1] == 5


def test_a_final_dot_or_full_width_letters_make_no_further_category():
    table = A.assign(kind=["male", "male.", "\uff4dale", "n.k."] * 6)
    assert read(table)[0].sum()[2:].to_dict() == {"kind=male": 18, "kind=n.k.": 6}
