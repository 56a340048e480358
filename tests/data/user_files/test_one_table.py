"""One file of the user's, as people really save it."""

import gzip
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from texts import write

from corrnet_lab import Corpus, CorrNetLabError
from corrnet_lab.data.user_files.formats import read_table
from corrnet_lab.data.user_files.settings import FileSettings

CLEAN = "id,a,größe\n007,0.5,-1200.25\n7,1.5,3\nNA,2,4e-2\n"
IDS, VALUES = ["007", "7", "NA"], [[0.5, -1200.25], [1.5, 3], [2, 0.04]]
FRAME = pd.DataFrame(VALUES, pd.Index(IDS, name="id"), ["a", "größe"])
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
BARE = "".join(line.partition(",")[2] + "\n" for line in CLEAN.splitlines())


def read(path, wanted=None, **settings):
    files = FileSettings([str(path)] * 2, **settings)
    return read_table(files.files()[0], files, wanted)


def assert_clean(table):
    assert (table.ids.tolist(), list(table.view)) == (IDS, list(FRAME))
    np.testing.assert_allclose(table.view, VALUES, rtol=1e-15)


TEXTS = {
    "clean.csv": CLEAN,
    "windows.CSV": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac.csv": CLEAN.replace("\n", "\r"),
    "no last line end.csv": CLEAN[:-1],
    "tabs.tsv": CLEAN.replace(",", "\t"),
    "tabs.txt": CLEAN.replace(",", "\t"),
    "pipes.csv": CLEAN.replace(",", "|"),
    "european.csv": EUROPEAN,
    "european tabs.tsv": EUROPEAN.replace(";", "\t"),
    "european thousands.csv": EUROPEAN.replace("1200", "1.200"),
    "thousands.csv": CLEAN.replace("-1200.25", '"-1,200.25"'),
    "quoted decimal commas.csv": '"' + EUROPEAN.strip().replace(";", '","').replace("\n", '"\n"') + '"',
    "blank rows.csv": "\n" + CLEAN.replace("\n", "\n\n,,\n  \n"),
    "title.csv": "Study 4, as of 3.5.2024\n\n" + CLEAN,
    "padded title.csv": "Study 4;;\n;;\n" + EUROPEAN,
    "sep line.csv": "sep=;\n" + EUROPEAN,
    "spaces.csv": CLEAN.replace(",", " , ").replace("id", " ID"),
    "trailing commas.csv": CLEAN.replace("\n", ",,\n"),
    "empty first column.csv": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "minus sign.csv": CLEAN.replace("-1200", "\u22121200"),
    "saved index.csv": FRAME.reset_index().to_csv(),
    "index saved twice.csv": FRAME.reset_index().rename_axis("Unnamed: 0").reset_index().to_csv(),
    "R.tsv": "id\ta\tgröße\n" + FRAME.reset_index().set_axis([1, 2, 5]).to_csv(sep="\t", header=False),
    "R.txt": '"id" "a" "größe"\n"1" "007" 0.5 -1200.25\n"2" "7" 1.5 3\n"3" "NA" 2 0.04\n',
    "packed.csv.gz": gzip.compress(CLEAN.encode(), mtime=0),
    "[odd] *name*.csv": CLEAN,
    "windows-1252.csv": CLEAN.encode("cp1252"),
    "utf-16.txt": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "units.csv": CLEAN.replace("größe\n", "größe\n,mg,cm\n"),
    "footer.csv": CLEAN + "\nSource: our lab\n",
}


@pytest.mark.parametrize("name", TEXTS)
def test_every_form_of_text_gives_the_clean_table(tmp_path, name):
    assert_clean(read(write(tmp_path / name, TEXTS[name]), id_column="id"))


def test_parquet_and_workbooks_give_the_clean_table(tmp_path):
    FRAME.to_parquet(tmp_path / "index.parquet")
    FRAME.reset_index().set_axis([5, 1, 3]).to_parquet(tmp_path / "filtered.parquet")
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame([["Measured in 2024"]]).to_excel(book, sheet_name="Notes", header=False, index=False)
        pd.DataFrame([["Study 4"]]).to_excel(book, sheet_name="Data", header=False, index=False)
        FRAME.to_excel(book, sheet_name="Data", startrow=2, startcol=1)
    for name in ("index.parquet", "filtered.parquet", "book.xlsx", "book.xlsx:data"):
        assert_clean(read(tmp_path / name, id_column="id"))


def test_of_two_sheets_of_data_one_must_be_named_and_whole_numbers_are_ids_as_they_show(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        FRAME.to_excel(book, sheet_name="One")
        FRAME.set_axis([1.0, 2.5, 30]).to_excel(book, sheet_name="Two", index_label="id")
    with pytest.raises(CorrNetLabError, match=r"One, Two\. Name one: book\.xlsx:One"):
        read(tmp_path / "book.xlsx", id_column="id")
    assert read(tmp_path / "book.xlsx:Two", id_column="id").ids.tolist() == ["1", "2.5", "30"]


@pytest.mark.parametrize(
    "text",
    [
        BARE,
        "Study 4\n" + BARE,
        BARE.replace(",", ";").replace(".", ","),
        BARE.partition("\n")[2],
        BARE.partition("\n")[2].replace(",", ";").replace(".", ","),
        BARE.partition("\n")[2].replace(",", "  "),
        pd.DataFrame(VALUES).to_csv(),
        pd.DataFrame(VALUES).to_csv(index=False),
        FRAME.to_csv(index_label=False, sep="\t"),
        FRAME.set_axis([7157, 672], axis=1).to_csv(index_label=""),
        "# " + BARE.replace(",", " "),
    ],
    ids=[
        "header",
        "title",
        "european",
        "bare",
        "bare european",
        "numpy",
        "pandas",
        "numbered",
        "R",
        "genes",
        "numpy header",
    ],
)
def test_a_table_without_ids_loses_no_row_and_gains_no_column(tmp_path, text):
    np.testing.assert_allclose(read(write(tmp_path / "t.csv", text)).view, VALUES)


@pytest.mark.parametrize("names", [np.arange(400, 409) + 0.5, range(4000, 3982, -2), range(1, 10)], ids=str)
def test_numbers_may_name_the_columns(tmp_path, names):
    frame = pd.DataFrame(np.random.default_rng(0).integers(1, 6, (12, 9)), columns=names)
    np.testing.assert_equal(
        read(write(tmp_path / "t.csv", frame.to_csv(index=False))).view.to_numpy(), frame.to_numpy()
    )


def test_a_doubtful_header_is_noted_and_can_be_stated(tmp_path):
    path = write(tmp_path / "t.csv", "0,1\n5,3\n2,4\n")
    assert "dataset.header=true" in read(path).notes[0]
    assert [len(read(path, header=header).view) for header in (True, False)] == [2, 3]


@pytest.mark.parametrize("name", ["sp|P{}|HUMAN", "k__B;p__F;c__{}", "a\tb{}", '"x, {}; y; z"'])
def test_other_separators_inside_an_id_are_text(tmp_path, name):
    text = "id,a\n" + "".join(f"{name.format(row)},0.5\n" for row in range(6))
    assert read(write(tmp_path / "t.csv", text), id_column="id").ids[5] == name.format(5).strip('"')


def test_parquet_lists_are_features_and_its_index_and_gaps_are_not_lost(tmp_path):
    index = pd.MultiIndex.from_arrays([[9, 4, 6], [3, 1, 2]], names=["sample", None])
    pd.DataFrame({"emb": VALUES}, index).to_parquet(tmp_path / "t.parquet")
    table = read(tmp_path / "t.parquet")
    assert (table.view.to_dict("split")["data"], table.row_labels.tolist()) == (VALUES, ["9", "4", "6"])
    pd.DataFrame({"a": [1, np.nan, 3]}).to_parquet(tmp_path / "t.parquet")
    assert read(tmp_path / "t.parquet", impute="mean").n_rows == 3


@pytest.mark.parametrize(("name", "values"), [("X", [9, 4, 2, 7, 8, 1, 3, 15]), ("subject", range(101, 125, 3))])
def test_whole_numbers_that_rise_or_are_named_x_are_a_feature(tmp_path, name, values):
    frame = pd.DataFrame({"a": 0.5, "b": 2, name: values})
    assert list(read(write(tmp_path / "t.csv", frame.to_csv())).view) == ["a", "b", name]


def test_a_column_that_counts_the_rows_is_no_feature_if_r_would_name_it_so(tmp_path):
    table = read(write(tmp_path / "t.csv", "X,a\n" + "".join(f"{row + 1},{row % 3}\n" for row in range(9))))
    assert (list(table.view), table.notes) == (
        ["a"],
        ["Left out of 't.csv': 'X', which labels the rows."],
    )


@given(st.lists(st.floats(-1e9, 1e9, width=32), min_size=1, max_size=5), st.sampled_from([",.", ";,", "\t,", ";."]))
def test_any_numbers_survive_any_dialect(tmp_path_factory, numbers, dialect):
    frame = pd.DataFrame({"a": [0.5, *numbers], "b": 1}, pd.Index(range(len(numbers) + 1), name="id"))
    path = write(tmp_path_factory.mktemp("any") / "t.csv", frame.to_csv(sep=dialect[0], decimal=dialect[1]))
    np.testing.assert_allclose(read(path, id_column="id").view, frame, rtol=1e-12)


def test_decimal_commas_that_begin_late_are_still_numbers(tmp_path):
    text = "id;a\n" + "".join(f"r{row};3\n" for row in range(80)) + "last;2,5\n"
    assert read(write(tmp_path / "t.csv", text), id_column="id").view["a"].tolist() == [3] * 80 + [2.5]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\n\n" + CLEAN + "\n7,1,1\n", "'t.csv', row 8, column 'id': the id '7' is a duplicate of row 5"),
        (CLEAN + ",1,1\n", "row 5, column 'id': the id is missing"),
        (CLEAN.replace("1.5", "<0.1"), "'t.csv', row 3, column 'a': '<0.1' is not a number"),
        (CLEAN.replace("1.5", "N/A"), "row 3, column 'a': 'N/A' is a missing value"),
        (CLEAN.replace("1.5", ""), "row 3, column 'a': an empty cell is a missing value"),
        (CLEAN.replace("1.5", "-inf"), "row 3, column 'a': '-inf' is infinite"),
        (EUROPEAN.replace("1,5", "1.5"), "row 3, column 'a': '1.5' is not a number"),
        ("id;a\nx;1,234\ny;999\n", "'1,234', whose mark may be decimal or may group thousands"),
        ("id;a\nx;1.234\ny;999\n", "'1.234', whose mark"),
        (CLEAN.replace("1.5", "1,5"), "row 3, has '3' in column 4, which has no name"),
        (CLEAN + "".join(f"r{row},1,1\n" for row in range(60)) + "x,1,5,1\n", "Expected 3 fields in line 65, saw 4"),
        (CLEAN + "Total,4,5\n", "row 5, 'Total', looks like a summary"),
        (CLEAN.replace("größe", "a"), "2 columns named 'a'"),
        (CLEAN.replace("größe", "patientID"), "'patientID' of 't.csv' looks like an id"),
        (CLEAN.replace("id", "ids"), "no column 'id'. Did you mean 'ids'"),
        (CLEAN.encode("utf-16-le"), "UTF-16 with no byte-order mark"),
        (CLEAN.encode() + b"x\xe4,1,1\n", "not UTF-8"),
        ("id,a\n", "no rows of data"),
        ("", "is empty"),
    ],
)
def test_a_bad_table_is_named_with_its_row_column_and_value(tmp_path, text, message):
    with pytest.raises(CorrNetLabError, match=message):
        read(write(tmp_path / "t.csv", text), id_column="id")


def test_an_ambiguous_mark_can_be_stated(tmp_path):
    path = write(tmp_path / "t.csv", "id;a\nx;1,234\ny;999\n")
    values = [read(path, id_column="id", decimal=mark).view["a"][0] for mark in ("comma", "point")]
    assert values == [1.234, 1234]


@pytest.mark.parametrize("text", ["a\n0,5\n0,7\n1,5\n", "a\n1,5\n2,7\n3,5\n"])
def test_one_column_with_decimal_commas_is_not_taken_for_two(tmp_path, text):
    with pytest.raises(CorrNetLabError, match=r"dataset\.separator=semicolon"):
        read(path := write(tmp_path / "t.csv", text))
    assert read(path, separator="semicolon").view["a"].iloc[-1] % 1 == 0.5


def test_gaps_are_kept_for_the_model_only_on_request(tmp_path):
    path = write(tmp_path / "t.csv", CLEAN.replace("1.5", "NA").replace("4e-2", ""))
    table = read(path, id_column="id", impute="mean")
    assert (table.ids.tolist(), np.argwhere(table.view.isna()).tolist()) == (IDS, [[1, 0], [2, 1]])


def test_a_saved_models_columns_are_matched_by_name_and_others_may_hold_anything(tmp_path):
    path = write(tmp_path / "t.csv", "GRÖSSE,note,id,A \n3,fine,x,1\n")
    assert read(path, ["a", "größe"], id_column="id").view.to_dict("list") == {"a": [1], "größe": [3]}
    with pytest.raises(CorrNetLabError, match="lacks the column 'b'"):
        read(path, ["a", "b"], id_column="id")


def test_arrays_may_be_sparse_or_have_ids(tmp_path):
    np.save(tmp_path / "t.npy", VALUES)
    np.savez(tmp_path / "ids.npz", anything=VALUES, ids=IDS)
    sparse.save_npz(tmp_path / "sparse.npz", sparse.csc_matrix(VALUES))
    np.testing.assert_equal(read(tmp_path / "t.npy").view, VALUES)
    assert read(tmp_path / "ids.npz", id_column="id").ids.tolist() == IDS
    np.testing.assert_equal(read(tmp_path / "sparse.npz").view.toarray(), VALUES)
    sparse.save_npz(tmp_path / "sparse.npz", sparse.csr_array([[0, 1], [0, np.nan]]))
    with pytest.raises(CorrNetLabError, match="row 2, column 2: nan is a missing value"):
        read(tmp_path / "sparse.npz")


def test_lines_of_text_are_a_corpus_with_a_row_for_each(tmp_path):
    view = read(write(tmp_path / "t.txt", "The dog, 3 years old\n\nA cat\n")).view
    assert (type(view), view.lengths.tolist()) == (Corpus, [5, 0, 2])


@pytest.mark.parametrize("name", ["t.pkl", "t.npy", "t.npz", "t.xlsx", "t.parquet", "t.csv"])
def test_a_pickle_is_refused_under_any_name(tmp_path, name):
    with pytest.raises(CorrNetLabError, match=name):
        read(write(tmp_path / name, pickle.dumps(FRAME)))


@pytest.mark.parametrize("header", ["auto", False])
@pytest.mark.parametrize("title", ["", "Study 4\n"])
@pytest.mark.parametrize("first", ["0.5,1.5,", "0.5,1.5", "0.5,,", "NA,1.5,"])
def test_a_first_row_that_lacks_its_last_value_is_no_title(tmp_path, first, title, header):
    path = write(tmp_path / "a.csv", f"{title}{first}\n0.1,0.3,0.2\n0.6,0.4,0.5\n0.9,0.7,0.8\n")
    view = read(path, header=header, impute="mean").view
    np.testing.assert_array_equal(view[0], np.genfromtxt([f"{first},"], delimiter=",")[:3])
    assert view.shape == (4, 3)
    with pytest.raises(CorrNetLabError, match=f"row {1 + bool(title)}, .* is a missing value"):
        read(path, header=header)


def test_a_short_first_row_with_a_bad_value_is_refused_and_not_dropped(tmp_path):
    with pytest.raises(CorrNetLabError, match=r"row 1, .*'#REF!' is not a number"):
        read(write(tmp_path / "a.csv", "#REF!,1.5,\n0.1,0.3,0.2\n0.6,0.4,0.5\n"), impute="mean")


def test_numbers_that_are_taken_for_names_get_a_note(tmp_path):
    path = write(tmp_path / "a.csv", "3,5,8\n0.1,0.3,0.2\n0.6,0.4,0.5\n")
    assert "dataset.header=false" in read(path).notes[0]
    assert read(path, header=True).notes == []
