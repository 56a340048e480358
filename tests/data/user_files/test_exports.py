"""Tables as other programs save them."""

import csv
import gzip

import numpy as np
import pandas as pd
import pytest
from saved import ID, IDS, N_ROWS, A, B, assert_views, both, refusal, save, settled, table

from corrnet_lab import read_views

NUMBERED = A.set_axis([str(row + 1) for row in range(N_ROWS)])
GAPS = A.mask(A.abs() > 1.8)
QUOTED = {"quoting": csv.QUOTE_NONNUMERIC}


def series_matrix(frame):
    """GEO's format has lines as wide as the table above it, and quotes that are never closed."""
    samples = "".join(f"!Sample_{key}\t" + "\t".join(['"12"'] * N_ROWS) + "\n" for key in ("title", "row_count"))
    body = frame.T.to_csv(sep="\t", index_label="ID_REF", **QUOTED)
    return f'!Series_title\t"5" UTR"\n\n{samples}!series_matrix_table_begin\n{body}!series_matrix_table_end\n'


WITH_IDS = {
    "excel.csv": A.rename(columns={"a0": "größe €"}).to_csv(lineterminator="\r\n").encode("cp1252"),
    "excel unicode.txt": A.to_csv(sep="\t", lineterminator="\r\n").encode("utf-16"),
    "percent.csv": A.assign(a0=(A["a0"] * 100).map("{:.2f}%".format)).to_csv(),
    "trailing minus.csv": A.map(lambda value: f"{abs(value):.4f}{'-' * (value < 0)}").to_csv(),
    "full width.csv": A.assign(a0=A["a0"].astype(str).str.translate({n: n + 0xFEE0 for n in range(45, 58)})).to_csv(),
    "dashes.xlsx": pd.concat([pd.DataFrame("-", [None], A.columns), A]).rename_axis("id"),
    "footer.csv": A.to_csv() + "\nSource: our lab\n* p < 0.05, two-sided\n",
    "long preamble.tsv": '# a "note, with\ttabs\n' * 700 + "!key\t1\t2\t3\t4\n" * 70 + A.to_csv(sep="\t"),
    "details.csv": "Instrument,Foo\nRuns,40\n\n" + A.to_csv(),
    "one unit.csv": A.to_csv().replace("\n", "\n,mg,mg,mg,mg\n", 1),
    "questions.csv": A.to_csv().replace("\n", "\nWho?,How old?,How tall?,How far?,How fast?\n", 1),
    "write.table.txt": A.to_csv(sep=" ", index_label=False, **QUOTED),
    "write.csv.csv": A.to_csv(index_label="", **QUOTED),
    "write.csv2.csv": A.reset_index().set_axis(NUMBERED.index).to_csv(sep=";", decimal=",", index_label="", **QUOTED),
    "series_matrix.txt.gz": gzip.compress(series_matrix(A).encode(), mtime=0),
    "numbered probes.txt": series_matrix(A.set_axis(range(7892501, 7892505), axis=1)),
    "names last.csv": A.T.assign(gene=list("wxyz")).to_csv(index=False),
}
WITHOUT_IDS = {
    "write.table.txt": NUMBERED.to_csv(sep=" ", index_label=False, **QUOTED),
    "spectra.tsv": NUMBERED.set_axis(["9.50", "9.46", "9.42", "9.38"], axis=1).to_csv(sep="\t", index_label=False),
    "aligned.dat": A.to_string(index=False, header=False),
    "savetxt.txt": "# " + A.to_csv(sep=" ", index=False, float_format="%.18e") + "# done\n",
    "units.csv": A.to_csv(index=False).replace("\n", "\nmg,kg,s,-\n", 1),
}


@pytest.mark.parametrize("name", WITH_IDS)
def test_an_export_with_ids_reads_as_the_clean_file(name):
    assert_views(read_views([save(name, WITH_IDS[name]), save("b.csv", B[::-1])], **ID), A, B)


@pytest.mark.parametrize("name", WITHOUT_IDS)
def test_an_export_without_ids_reads_as_the_clean_file(name):
    assert_views(read_views([save(name, WITHOUT_IDS[name]), save("b.csv", B, index=False)]), A, B)


@pytest.mark.parametrize(
    ("cell", "cause"), [("(3.2)", "negative, as in accounts"), ("65-", "not a number"), ("10²", "not a number")]
)
def test_a_number_with_two_meanings_is_refused(cell, cause):
    refusal(both(A.astype(object).mask(A.iloc[3, 1] == A, cell)), cause, **ID)


def test_two_series_matrices_with_numbered_probes_pair_their_samples():
    texts = [series_matrix(table(name).set_axis(range(n, n + 4), axis=1)) for name, n in (("a", 100), ("b", 200))]
    assert_views(read_views(both(*texts, "txt")), table("a"), table("b"))


@pytest.mark.parametrize("gap", [" ", "#NULL!", "."])
def test_spss_and_stata_mark_gaps_in_their_own_ways(gap):
    text = "\ufeff" + GAPS.to_csv(na_rep=gap).replace(",0.", ",.").replace("-0.", "-.")
    assert_views(read_views(both(text), impute="mean", **ID), GAPS, B)


@pytest.mark.parametrize("first", ["<0.1,<0.2,<0.1,<0.3", "n.d.,n.d.,n.d.,n.d.", "inf,-inf,inf,inf"])
def test_a_first_item_with_bad_values_is_no_row_of_units(first):
    refusal(both(A.to_csv().replace("\n", f"\nx,{first}\n", 1)), "row 2, column 'a0'", **ID)


def test_points_that_may_group_thousands_are_settled_for_their_file_alone():
    sales = pd.DataFrame({"sales": np.random.default_rng(0).integers(700, 1300, N_ROWS)}, IDS)
    paths = [save("a.txt", sales.map(lambda n: f"{n:,}".replace(",", ".")), sep="\t"), save("b.csv", B)]
    assert_views(settled(paths, "may group thousands", **ID), sales, B)
    assert_views(settled(paths, "may group thousands", 1, **ID), sales.where(sales < 1000, sales / 1000), B)
    assert_views(settled(paths, "'b.csv'.* not a number with a decimal comma", decimal="comma", **ID), sales, B)


def test_three_decimals_are_not_thousands():
    first = table("a", mean=5).round(3)
    for options in ({}, {"float_format": "%.3f"}):
        assert_views(read_views(both(first, B.round(3), **options), **ID), first, B.round(3))


@pytest.mark.parametrize("header", [True, False])
def test_one_column_with_decimal_commas_is_never_two(header):
    def paths(column):
        return both(column.to_csv(sep=";", decimal=",", index=False, header=header), B, index=False)

    assert_views(read_views(paths(A[["a0"]])), A[["a0"]], B)
    tenths = table("a", 1, mean=20).round(1)
    assert_views(settled(paths(tenths), "one column with decimal commas"), tenths, B)
    assert_views(read_views(paths(tenths), decimal=["comma", "auto"]), tenths, B)


def test_two_columns_of_ratings_or_counts_are_two():
    for high in (6, 1000):
        first = pd.DataFrame(np.random.default_rng(1).integers(1, high, (N_ROWS, 2)))
        first.iloc[:2, 1] = [high - 1, 1] if high == 6 else [120, 7]
        assert_views(read_views(both(first.to_csv(index=False, header=False), B, index=False)), first, B)


@pytest.mark.parametrize("above", ["Study 4\n\n", "sep=,\n", "# exported today\n"])
def test_a_single_column_may_have_a_title(above):
    assert_views(read_views(both(above + A["a0"].to_csv(index=False), B, index=False)), A[["a0"]], B)


def test_one_word_over_two_columns_is_rs_header_only_above_row_numbers():
    assert_views(read_views(both(NUMBERED[["a0"]].to_csv(index_label=False), B, index=False)), A[["a0"]], B)
    years = A[["a0"]].set_axis(range(1980, 1980 + N_ROWS))
    paths = both("Rainfall\n" + years.to_csv(header=False), B, index=False)
    assert_views(settled(paths, "one cell short"), years, B)
    assert_views(settled(paths, "one cell short", 1), years.reset_index(), B)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"header": [True]}, "one for each view"),
        ({"decimal": ["comma", "dot"]}, "decimal='dot'"),
        ({"id_column": [["id"], "id"]}, "not valid as a column's name"),
        ({"ids": "id"}, "no setting 'ids'"),
    ],
)
def test_a_bad_setting_is_named(settings, message):
    refusal(both(), message, **settings)
