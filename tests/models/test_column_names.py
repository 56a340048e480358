"""A later data frame's columns are matched by their labels, whatever those are, or refused."""

import pandas as pd
import pyarrow
import pytest
from samples import MODELS, assert_same, paired, small

from corrnet_lab import CCA, Concatenation, CorrNet, CorrNetLabError, load

X, Y = paired(widths=(4, 5))
LABELS = {
    "default": None,
    "integers": [2001, 1999, 5, 0],
    "shuffled default": [2, 0, 3, 1],
    "floats": [400.0, 400.5, float("nan"), 402.0],
    "dates": pd.date_range("2020", periods=4),
    "two levels": pd.MultiIndex.from_product([["a", "b"], [1, 2]]),
    "mixed": ["age", 3, ("a", 1), None],
    "alike as text": [1, "1", 2, "2"],
}


def frame(labels):
    return pd.DataFrame(X, columns=labels)


def assert_read_as_x(model, rows):
    assert_same([model.transform_view(rows, 0)], [model.transform_view(X, 0)], 1e-6)


@pytest.mark.parametrize("kind", LABELS)
@pytest.mark.parametrize("model", [CCA(2), Concatenation(CCA(2), CCA(1))], ids=["alone", "joined"])
def test_reordered_columns_are_found_by_any_labels_also_after_saving(kind, model, tmp_path):
    model.fit([x := frame(LABELS[kind]), Y]).save(tmp_path / "model")
    for fitted in (model, load(tmp_path / "model")):
        assert_read_as_x(fitted, x.iloc[:, [1, 0, 3, 2]])
        assert_read_as_x(fitted, x)


@pytest.mark.usefixtures("third_view")
@pytest.mark.parametrize("model_class", MODELS)
def test_every_model_finds_numbered_columns(model_class):
    assert_read_as_x(small(model_class, epochs=1).fit([frame(None), Y]), frame(None).iloc[:, ::-1])


def test_unpaired_rows_are_matched_too():
    x = frame(LABELS["integers"])
    codes = [small(CorrNet).fit_transform([x, Y], unpaired=[rows, None]) for rows in (x, x.iloc[:, ::-1])]
    assert_same(*codes, 1e-5)


def test_a_files_header_finds_columns_that_were_numbers():
    assert_read_as_x(CCA(2).fit([x := frame(LABELS["integers"]), Y]), x.rename(columns=str).iloc[:, ::-1])


def test_an_arrow_table_is_matched_by_name():
    table = pyarrow.table(frame(list("abcd")))
    assert_read_as_x(CCA(2).fit([table, Y]), table.select(list("dcba")))


@pytest.mark.parametrize(
    ("fitted", "given"),
    [
        (frame(None), frame(list("abcd"))),
        (frame(None), frame([0, 1, "c", 9])),
        (frame(list("abcd")), frame(None)),
        (frame([1, 2, 3, 4]), frame(None)),
        (X, frame([3, 2, 1, 0])),
        (frame(list("aabc")), frame(list("aabc"))),
        (frame(list("aabc")), frame(list("aabc")).assign(note="text")),
        (frame(list("abcd")), pd.concat([frame(list("zzzz")), frame(list("abcd")).iloc[:, ::-1]], axis=1)),
    ],
)
def test_labels_that_contradict_nothing_are_accepted(fitted, given):
    assert_read_as_x(CCA(2).fit([fitted, Y]), given)


@pytest.mark.parametrize(
    ("fitted", "given", "message"),
    [
        (frame(list("aabc")), frame(list("cbaa")), "'a' stands for several columns"),
        (frame(list("aabc")), frame(list("abbc")), "stands for several columns"),
        (frame(list("abcd")), frame(list("abcd")).iloc[:, [0, 1, 2, 3, 1]], "'b' stands for several columns"),
        (frame(list("abcd")), frame(list("bbcd")), "lacks the column 'a'"),
        (frame([5, 6, 7, 8]), frame([5, 6, 7, 9]), "lacks the column '8'"),
        (frame(None), frame([3, 2, 1, "other"]), "lacks the column '0'.*pass an array"),
    ],
)
def test_columns_that_cannot_be_matched_are_refused(fitted, given, message):
    with pytest.raises(CorrNetLabError, match=message):
        CCA(2).fit([fitted, Y]).transform([given, None])


@pytest.mark.parametrize("labels", [None, list("aabc")])
def test_default_or_repeated_labels_are_no_words(labels):
    with pytest.raises(CorrNetLabError, match="no words"):
        small(CorrNet).fit([frame(labels), pd.DataFrame(Y).add_prefix("y")]).word_vectors()
