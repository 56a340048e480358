"""Ordinary tables are never refused, and lose nothing."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from saved import ID, A, B, assert_views, both, refusal, table

from corrnet_lab import read_views
from corrnet_lab.data.sources import find

KINDS = {
    "normal": lambda random, shape: random.normal(size=shape),
    "one decimal": lambda random, shape: random.normal(50, 20, shape).round(1),
    "skewed": lambda random, shape: random.lognormal(2, 2, shape).round(2),
    "heavy tails": lambda random, shape: random.standard_cauchy(shape).round(4),
    "counts": lambda random, shape: random.negative_binomial(0.3, 0.005, shape),
    "ratings": lambda random, shape: random.integers(1, 6, shape),
    "scores": lambda random, shape: random.integers(0, 101, shape),
    "flags": lambda random, shape: random.integers(0, 2, shape),
    "walks": lambda random, shape: random.normal(size=shape).cumsum(axis=0).round(2),
    "running totals": lambda random, shape: random.poisson(20, shape).cumsum(axis=0),
    "rising spectra": lambda random, shape: random.random(shape).cumsum(axis=1).round(4),
    "sizes": lambda random, shape: (random.lognormal(5, 2, (shape[0], 1)) * random.lognormal(0, 0.1, shape)).round(),
}
DIALECTS = [{}, {"sep": "\t"}, {"sep": ";", "decimal": ","}]
in_one_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("form", ["ids", "index", "header", "bare"])
def test_random_tables_come_back_whole(kind, form):
    random = np.random.default_rng(0)
    for n_rows, widths, dialect in zip((12, 30, 200), [(3, 40), (12, 5), (3, 4)], DIALECTS, strict=True):
        ids = pd.Index([f"s{row}" for row in range(n_rows)], name="id") if form == "ids" else None
        frames = [pd.DataFrame(KINDS[kind](random, (n_rows, width)), ids).add_prefix("v") for width in widths]
        frames = (
            [frame.iloc[np.argsort(frames[0]["v0"], kind="stable")] for frame in frames] if n_rows == 30 else frames
        )
        paths = both(*frames, index=form in ("ids", "index"), header=form != "bare", **dialect)
        assert_views(read_views(paths, **ID if form == "ids" else {}), *frames)


NAMES = st.text(st.sampled_from("abXY019äß身 ,;|\"'-.#/"), max_size=8).map(lambda text: f"q{text}z")


@in_one_folder
@given(st.lists(NAMES, min_size=14, max_size=14, unique=True), st.sampled_from(DIALECTS), st.data())
def test_any_ids_and_names_survive_any_dialect_encoding_and_order(names, dialect, data):
    ids = pd.Index(names[:12], name="id")
    first, second = A.iloc[:12, :2].set_axis(ids).set_axis(names[12:], axis=1), B[:12].set_axis(ids)
    text = first.to_csv(lineterminator=data.draw(st.sampled_from(["\n", "\r\n"])), **dialect)
    encoded = text.encode(data.draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])))
    paired = read_views(both(encoded, second.iloc[data.draw(st.permutations(range(12)))]), **ID)
    assert_views(paired, first, second)
    assert (paired.ids.tolist(), list(paired[0])) == (names[:12], names[12:])


@in_one_folder
@given(
    st.sets(st.tuples(st.integers(0, 15), st.integers(0, 3)), max_size=12), st.sampled_from(["", "NA"]), st.booleans()
)
def test_gaps_anywhere_stay_where_they_are(gaps, mark, header):
    first = A[:16].copy()
    for gap in gaps:
        first.iloc[gap] = np.nan
    paired = read_views(both(first, B[:16], index=False, header=header, na_rep=mark), impute="mean")
    filled = first.notna().any(axis=1)
    assert_views(paired, first[filled], B[:16][filled])


@pytest.mark.parametrize(
    "names",
    [
        ("nutrimouse/gene.csv", "nutrimouse/lipid.csv"),
        ("breast_tcga/train_mrna.csv", "breast_tcga/train_mirna.csv", "breast_tcga/train_protein.csv"),
        ("multidrug/abc.csv", "multidrug/compound.csv"),
        ("citeseq/adt.csv", "citeseq/rna.csv.gz"),
    ],
    ids=lambda names: names[0].partition("/")[0],
)
def test_real_tables_read_as_pandas_reads_them(names):
    if not all(paths := [find(f"omics/{name}") for name in names]):
        pytest.skip("needs omics/ under CORRNET_DATA")
    frames = [pd.read_csv(path, index_col="id") for path in paths]
    filled = np.all([frame.notna().any(axis=1) for frame in frames], axis=0)
    assert_views(read_views(paths, impute="mean", **ID), *(frame[filled] for frame in frames))


def test_a_file_that_is_read_in_pieces_keeps_its_ids_and_its_late_surprises():
    """From 5 MB, pandas guesses each piece's types by itself."""
    random, n_rows = np.random.default_rng(0), 90_000
    ids = pd.Index([f"{row:040}" for row in range(n_rows - 1)] + ["NA"], name="id")
    first = pd.DataFrame({"a": random.normal(size=n_rows), "flag": random.integers(2, size=n_rows)}, ids)
    second = pd.DataFrame({"b": random.normal(size=n_rows)}, ids)
    text = first.assign(flag=np.take(["no", "yes"], first["flag"])).to_csv().replace("\nNA,", "\n  \nNA,")
    paired = read_views(both(text, second[::-1]), **ID)
    assert_views(paired, first, second)
    assert paired.ids.equals(ids)
    refusal(both(text + "x,1,1 or 2\n", second[:20]), "row 90003, column 'flag': '1 or 2'", **ID)


def test_a_very_wide_table_may_have_the_id_na():
    first, second = (frame.rename({"s001": "NA"})[:10] for frame in (table("a", 1100), B))
    assert_views(read_views(both(first, second), **ID), first, second)
