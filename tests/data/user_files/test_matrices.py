"""AnnData, Matrix Market and MATLAB files give what the same table gives as CSV."""

import gzip
from pathlib import Path

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse

from corrnet_lab import CCA, CorrNetLabError, read_views
from corrnet_lab.data.user_files.settings import FileSettings

IDS, GENES = pd.Index([f"cell-{n}" for n in range(30)], name="id"), [f"g{n}" for n in range(6)]
COUNTS = np.random.default_rng(0).poisson(1.0, (30, 6))
OTHER = pd.DataFrame(np.random.default_rng(1).normal(size=(30, 3)), IDS).add_prefix("p")
KINDS = pd.Categorical(list("ab") * 15)


def read(name, order=slice(None), **settings):
    OTHER[order].to_csv("b.csv")
    return read_views([name, "b.csv"], id_column="id", **settings)


def test_anndata_stays_sparse_and_brings_its_names_and_annotations():
    about = pd.DataFrame({"kind": KINDS, "site": list("xyz") * 10}, IDS)
    data = anndata.AnnData(sparse.csc_matrix(COUNTS), about, pd.DataFrame(index=GENES), layers={"double": 2.0 * COUNTS})
    data.write_h5ad("a.h5ad")
    views = read("a.h5ad", slice(None, None, -1), labels="Kind", condition=["site"], drop=["g5"])
    np.testing.assert_array_equal(views[0].toarray(), COUNTS[:, :5])
    pd.testing.assert_frame_equal(views[1], OTHER, check_names=False)
    assert (views.labels.tolist(), list(views[2])) == (list(KINDS), ["site=x", "site=y", "site=z"])
    assert CCA(1).fit(views[:2]).feature_names_per_view_[0] == GENES[:5]
    np.testing.assert_array_equal(read("a.h5ad:double")[0], 2 * COUNTS)
    with pytest.raises(CorrNetLabError, match="which has 'double', 'X'"):
        read("a.h5ad:triple")


def test_cell_rangers_matrix_is_turned_named_and_divided_by_type():
    with gzip.open("s_matrix.mtx.gz", "wb") as file:
        io.mmwrite(file, sparse.coo_array(COUNTS.T))
    np.testing.assert_array_equal(read("s_matrix.mtx.gz", samples_in=["columns", "auto"])[0].toarray(), COUNTS)
    before = FileSettings(["s_matrix.mtx.gz", "b.csv"]).checksums()
    Path("s_barcodes.tsv").write_text("\n".join(IDS))
    kinds = ["Gene Expression"] * 4 + ["Antibody Capture"] * 2
    Path("s_features.tsv").write_text("".join(f"E{n}\tg{min(n, 2)}\t{kind}\n" for n, kind in enumerate(kinds)))
    assert FileSettings(["s_matrix.mtx.gz", "b.csv"]).checksums() != before
    with pytest.raises(CorrNetLabError, match=r"Name one: s_matrix\.mtx\.gz:Antibody_Capture"):
        read("s_matrix.mtx.gz")
    views = read("s_matrix.mtx.gz:Gene_Expression", slice(None, 9, -1))
    np.testing.assert_array_equal(views[0].toarray(), COUNTS[10:, :4])
    assert views[0].columns == ["g0", "g1", "g2", "g2 (2)"]


def test_matlab_variables_cells_and_labels():
    cell = np.empty((1, 2), object)
    cell[0] = [COUNTS, OTHER.to_numpy()]
    io.savemat("a.mat", {"X": cell, "S": sparse.csc_array(COUNTS * 1.0), "y": np.arange(30)[:, None] % 3.0})
    views = read_views(["a.mat:X.1", "a.mat:X.2"], labels="a.mat:y")
    np.testing.assert_equal(list(views), [COUNTS, OTHER.to_numpy()])
    assert views.labels.tolist() == list("012") * 10
    np.testing.assert_array_equal(read("a.mat:S")[0].toarray(), COUNTS)
    with pytest.raises(CorrNetLabError, match=r"Name one: a\.mat:X\.1"):
        read("a.mat")


def test_matlabs_version_7_3():
    with h5py.File("a.mat", "w", userblock_size=512) as file:
        file.create_dataset("X", data=COUNTS.T * 1.0).attrs["MATLAB_class"] = np.bytes_("double")
    with Path("a.mat").open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    np.testing.assert_array_equal(read("a.mat")[0], COUNTS)


@pytest.mark.parametrize("name", ["a.h5ad", "a.mtx", "a.mat"])
@pytest.mark.parametrize("content", [b"", b"id,x\n1,2\n" * 50])
def test_a_damaged_file_is_named(name, content):
    Path(name).write_bytes(content)
    with pytest.raises(CorrNetLabError, match=f"'{name}' is damaged"):
        read(name)
