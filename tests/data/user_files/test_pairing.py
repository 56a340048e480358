"""Which rows are the same item."""

import numpy as np
import pandas as pd
import pytest
from saved import ID, IDS, N_ROWS, A, B, assert_views, both, noted, refusal, settled, table

from corrnet_lab import read_views


def blanked(frame, *rows):
    return frame.drop(frame.index[list(rows)]).reindex(frame.index)


def test_rows_join_in_the_first_files_order_and_the_notes_name_the_rest():
    paired = read_views(both(A[2:], B[:-1][::-1]), **ID)
    assert_views(paired, A[2:-1], B[2:-1])
    assert [alone.ids.tolist() for alone in paired.unpaired] == [["s039"], ["s001", "s000"]]
    assert paired.notes[:2] == ["37 rows are paired, by their ids.", "Not paired: 1 row of 'a.csv' ('s039')."]


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("width", [1, 3])
@pytest.mark.parametrize("rows", [(0, -1), (-1, 0), (3, 30)], ids=str)
def test_blank_rows_in_different_places_never_shift_the_pairs(rows, width, header, ending):
    first, second = blanked(A.iloc[:, :width], rows[0]), blanked(B.iloc[:, :width], rows[1])
    paths = both(first, second, ending, index=False, header=header)
    filled = (first.notna() & second.notna().to_numpy()).all(axis=1)
    paired = settled(paths, "blank row")
    assert_views(paired, first[filled], second[filled])
    assert paired.ids.tolist() == (np.flatnonzero(filled) + 1).tolist()
    assert_views(settled(paths, "blank row", 1), first.dropna(), second.dropna())


def test_padding_below_a_blank_last_item_does_not_hide_it():
    paths = both(blanked(A, 0), blanked(B, -1).to_csv(index=False) + ",,\n" * 3, index=False)
    assert_views(settled(paths, "blank row"), A[1:-1], B[1:-1])


def test_an_empty_line_in_a_single_column_is_an_item():
    text = blanked(A[["a0"]], 5).to_csv(index=False).replace('""', "")
    assert_views(read_views(both(text, B, index=False)), A[["a0"]].drop("s005"), B.drop("s005"))


@pytest.mark.parametrize("blank", ["\n", ",,,\n", "  \n"])
def test_blank_rows_that_only_space_one_file_are_passed_over(blank):
    lines = A.to_csv(index=False).splitlines(keepends=True)
    paired = read_views(both("".join([*lines[:9], blank, *lines[9:], blank, blank]), B, index=False))
    assert_views(paired, A, B)
    assert paired.ids.tolist() == list(range(1, N_ROWS + 1))


def test_padding_does_not_make_up_for_rows_that_a_file_lacks():
    refusal(both(A[:-2].to_csv(index=False) + ",,,\n" * 9, B, index=False), "38 rows and 'b.csv' has 40")


@pytest.mark.parametrize("impute", [None, "mean"])
@pytest.mark.parametrize("mark", ["", "NA"])
def test_a_row_with_no_value_is_not_paired(impute, mark):
    paired = read_views(both(A, blanked(B, 0, 7, -1), na_rep=mark), impute=impute, **ID)
    assert_views(paired, blanked(A, 0, 7, -1).dropna(), blanked(B, 0, 7, -1).dropna())
    assert noted(paired, "3 rows with no value ('s000', 's007', 's039')")
    assert paired.tables[1].n_rows == N_ROWS


@pytest.mark.parametrize("name", ["id", "patient"])
def test_a_dropped_column_of_ids_may_not_contradict_the_order(name):
    first, second = A.rename_axis(name), B.rename_axis(name)
    assert_views(read_views(both(first, second), drop=[name]), A, B)
    assert_views(settled(both(first, second[::-1]), "Item 1 is 's000' in 'a.csv'", drop=[name]), A, B[::-1])
    assert_views(read_views(["a.csv", "b.csv"], id_column=name), A, B)


@pytest.mark.parametrize("form", ["{}.0", "{}.00", "{},00", "R"])
def test_one_number_in_two_forms_is_one_id(form):
    numbers = range(99_980, 99_980 + N_ROWS)
    written = [str(n).replace("100000", "1e+05") if form == "R" else form.format(n) for n in numbers]
    paired = read_views(both(A.set_axis(numbers), B.set_axis(written)[::-1], index_label="id"), **ID)
    assert_views(paired, A, B)
    assert noted(paired, "They are joined")


@pytest.mark.parametrize(("ours", "theirs"), [("007", "7"), ("1.1", "1.10"), ("a-1", "a+1"), ("2", "2,000")])
def test_ids_that_may_be_two_items_stay_apart(ours, theirs):
    paired = read_views(both(A.rename({"s000": ours}), B.rename({"s000": theirs})), **ID)
    assert_views(paired, A[1:], B[1:])


def test_ids_that_r_rewrote_are_joined_unless_two_could_be_meant():
    names = [f"ko-{row}" if row % 2 else f"{row}ko" for row in range(N_ROWS)]
    rewritten = [name.replace("-", ".") if name[0] == "k" else f"X{name}" for name in names]
    assert_views(read_views(both(A.set_axis(names), B.set_axis(rewritten)[::-1], index_label="id"), **ID), A, B)
    paired = read_views(both(A.set_axis(["ko 1", *names[1:]]), B.set_axis(rewritten), index_label="id"), **ID)
    assert_views(paired, A[2:], B[2:])


def test_letter_case_in_ids_is_a_habit_of_a_whole_file_and_else_needs_a_setting():
    assert_views(read_views(both(A, B.rename(str.upper)), **ID), A, B)
    paths = both(A, B.rename({"s000": "S000"}))
    assert_views(settled(paths, "letter case", **ID), A, B)
    assert_views(settled(paths, "letter case", 1, **ID), A[1:], B[1:])


@pytest.mark.parametrize("form", ["{}", "the same start {} and the same end"])
def test_many_ids_join_exactly_whatever_they_share(form):
    random = np.random.default_rng(0)
    first = pd.DataFrame({"a": random.normal(size=3000).round(4)}, pd.Index(map(form.format, range(3000)), name="id"))
    second = pd.DataFrame({"b": random.normal(size=3000).round(4)}, first.index)
    for lacking in (0, 5):
        paired = read_views(both(first, second[lacking:].sample(frac=1, random_state=0)), **ID)
        assert_views(paired, first[lacking:], second[lacking:])
    refusal(both(first, pd.concat([second, second[7:8]])), "is a duplicate of row 9", **ID)


def test_each_file_may_name_its_ids_in_its_own_way():
    assert_views(read_views(both(A, B.rename_axis(None)[::-1]), **ID), A, B)
    paths = both(A, B.rename_axis("sample")[::-1])
    assert_views(settled(paths, "'b.csv' has no column 'id'", **ID), A, B)


def test_row_numbers_are_not_taken_for_the_ids_that_a_file_lacks():
    numbered = [frame.set_axis(range(N_ROWS)) for frame in (A, B)]
    refusal(both(numbered[0].rename_axis("id"), numbered[1]), "'b.csv' has no column 'id'", **ID)


def test_a_count_that_is_one_off_offers_the_header_setting_for_that_file():
    first = A.set_axis([7157, 672, 5000, 12], axis=1)
    assert_views(settled(both(first, B, index=False), "41 rows and 'b.csv' has 40"), A, B)


@pytest.mark.parametrize("settings", [{}, ID], ids=str)
@pytest.mark.parametrize("n_genes", [4, 25])
@pytest.mark.parametrize("turned", [(True, True), (True, False), (False, True)], ids=str)
def test_samples_in_columns_pair_by_the_header(turned, n_genes, settings):
    frames = [table("a", 4), table("b", n_genes)[::-1]]
    saved = [frame.T.rename_axis("gene") if turn else frame for frame, turn in zip(frames, turned, strict=True)]
    paired = read_views(both(*saved), **settings)
    assert_views(paired, frames[0], frames[1][::-1])
    assert (paired.ids.tolist(), list(paired[0])) == (IDS.tolist(), list(frames[0]))


def test_the_same_variables_for_the_same_items_are_not_turned():
    first, second = table("x", 15), table("x", 15, seed=1)
    assert_views(read_views(both(first, second[::-1]), **ID), first, second)
    assert_views(read_views(both(first, second, index=False)), first, second)


def test_a_table_that_may_lie_either_way_needs_a_setting():
    first, second = table("x", 15), table("x", 15, seed=1).rename("other {}".format)
    refusal(paths := both(first, second), "dataset.samples_in", **ID)
    assert_views(read_views(paths, samples_in="columns", **ID), first.T, second.T)


def test_a_gene_that_recurs_is_two_features_and_a_total_of_genes_is_none():
    genes = table("a", 6, mean=9).set_axis(["x", "y", "x", "z", "u", "protein total"], axis=1)
    paired = read_views(both(genes.assign(Total=genes.sum(axis=1)).T, B.T))
    assert_views(paired, genes, B)
    assert list(paired[0])[:3] == ["x", "y", "x (2)"]
