"""Large views are fitted in blocks, or refused with their size before any work."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from capped import wide_sparse
from samples import ALL_MODELS, MODELS, WORD_MODELS, assert_same, in_unit_interval, paired, small
from scipy import sparse

from corrnet_lab import (
    CCA,
    DCCA,
    FKCCA,
    KCCA,
    NCCA,
    NKCCA,
    Concatenation,
    Corpus,
    CorrNet,
    CorrNetLabError,
    CorrNetPlus,
    ImagePivoting,
    RawFeatures,
    load,
)
from corrnet_lab.models import intake
from corrnet_lab.numerics import memory
from corrnet_lab.numerics.columns import column_correlations, known_means
from corrnet_lab.training import layers


@pytest.fixture(scope="module")
def capped():
    if sys.platform != "linux":
        pytest.skip("needs Linux's limit on the address space")
    # Each thread reserves address space, and freed blocks that malloc kept would hide a later peak.
    settings = {"OMP_NUM_THREADS": "1", "MALLOC_MMAP_THRESHOLD_": "1000000", "CUDA_VISIBLE_DEVICES": ""}
    script = Path(__file__).parents[1] / "capped.py"
    return json.loads(subprocess.check_output([sys.executable, script], env=os.environ | settings, timeout=600))


@pytest.mark.parametrize("name", [kind.__name__ for kind in MODELS if kind not in (NKCCA, RawFeatures)])
def test_a_huge_sparse_view_is_refused_with_its_size(capped, name):
    assert re.search(
        r"30,000 x 500,000.* needs about [\d.,]+ GB of memory, and [01]\.\d GB is available\. Use"
        r"|30,000 x 500,000 is too large|at most .* 30,000",
        capped[name],
    )


def test_what_can_work_in_blocks_fits_under_the_cap(capped):
    assert {capped[name] for name in ("NKCCA", "NKCCA codes", "few features", "narrow layers")} == {"done"}


def test_a_result_that_is_too_large_and_an_unforeseen_shortage_are_named(capped):
    assert "30,000 x 500,000 needs about 120.2 GB" in capped["RawFeatures codes"]
    for name in ("unforeseen", "numpy unforeseen"):
        assert "30,000 x 500,000 ran out of memory. Use" in capped[name]


def test_estimates_are_near_the_real_peaks(capped):
    assert {name: ratio for name, ratio in capped["ratios"].items() if not 0.6 < ratio < 1.5} == {}


def untouched(n_rows, n_columns):
    return np.broadcast_to(np.float32(0.5), (n_rows, n_columns))


@pytest.mark.parametrize(
    ("model", "shape"),
    [
        (KCCA(), (10_001, 5)),
        (NCCA(), (200_001, 5)),
        (CCA(), (20_000, 20_000)),
        (CorrNetPlus(walk=1), (200_001, 5)),
        (Concatenation(CorrNet(), KCCA()), (10_001, 5)),
    ],
    ids=repr,
)
def test_a_limit_comes_before_any_view_is_read(model, shape, monkeypatch):
    monkeypatch.setattr(intake, "as_matrix", None)
    with pytest.raises(CorrNetLabError, match="at most"):
        model.fit([untouched(*shape)] * 2)


@pytest.mark.parametrize("convert", [np.asarray, pd.DataFrame, torch.tensor, sparse.coo_array, np.ndarray.tolist])
def test_any_container_is_sized(convert, monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 10**8)
    with pytest.raises(CorrNetLabError, match=r"FKCCA on 120 x 7 and 120 x 5 needs about .* and 0.1 GB is available"):
        FKCCA().check_size(list(map(convert, paired())))


def test_values_that_the_fit_will_not_see_do_not_make_the_check_refuse():
    x, y = in_unit_interval(paired())
    rounded = np.c_[x, 1 + 1e-7 * (np.arange(120) % 2)].astype(np.float32)
    masked = np.ma.masked_greater(np.where(y > 0.9, 999, y), 1)
    small(CorrNet, standardize=False).fit([rounded, masked], impute="mean")


def test_unpaired_rows_count(monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 10**9)
    CorrNet().check_size(paired())
    with pytest.raises(CorrNetLabError, match=r"needs about 3\.0 GB"):
        CorrNet().check_size(paired(), [np.broadcast_to(2.0, (10**8, 7)), None])


@pytest.mark.parametrize("kind", [kind for kind in ALL_MODELS if kind not in (KCCA, Concatenation, ImagePivoting)])
def test_the_papers_datasets_are_allowed_on_a_small_machine(kind, monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 3 * 10**9)
    if kind in (*WORD_MODELS, CorrNet, CorrNetPlus):
        tokens = np.broadcast_to(np.int32(0), 14_000_000)
        kind().check_size([Corpus(["word"] * 40_000, tokens, np.arange(500_001) * 28)] * 2)
    if kind not in WORD_MODELS:
        kind().check_size([untouched(50_000, 392)] * (kind.n_fit_views or 2))


@pytest.mark.parametrize(
    ("line", "folder", "files"),
    [
        ("0::/job/step", "job", {"memory.max": 900, "memory.current": 700, "memory.stat": "inactive_file 100"}),
        (
            "4:memory:/out/of/sight",
            "memory",
            {"memory.limit_in_bytes": 900, "memory.usage_in_bytes": 700, "memory.stat": "total_active_file 100"},
        ),
    ],
)
def test_a_containers_limit_counts_and_its_cached_files_do_not(line, folder, files, tmp_path, monkeypatch):
    (tmp_path / folder).mkdir()
    for name, content in {f"{folder}/{name}": value for name, value in files.items()}.items():
        (tmp_path / name).write_text(f"{content}\n")
    (tmp_path / "memory.max").write_text("max\n")
    (tmp_path / "own").write_text(f"1:cpu:/\n{line}\n")
    monkeypatch.setattr(memory, "GROUPS", tmp_path)
    monkeypatch.setattr(memory, "OWN_GROUPS", tmp_path / "own")
    assert memory.available() == 300


@pytest.mark.parametrize("kind", [KCCA, NKCCA, FKCCA])
def test_a_view_that_stays_sparse_gives_the_dense_fit(kind, tmp_path):
    offset = 1e6 + np.random.default_rng(0).normal(size=(90, 1))
    views = [sparse.hstack([view, offset], "csr") for view in wide_sparse(90, 10_000)]
    small(kind, reg=0.01).fit([view[:70] for view in views]).save(tmp_path / "model")
    expected = small(kind, reg=0.01).fit([view[:70].toarray() for view in views]).transform(views)
    for new in (views, [view.toarray() for view in views]):
        assert_same(load(tmp_path / "model").transform(new), expected, 1e-5)


def test_sparse_statistics_equal_numpys():
    rows = np.c_[wide_sparse(50, 8, 3)[0].toarray(), 1e8 + np.arange(50)]
    codes = paired(50)[0]
    expected = np.corrcoef(rows.T, codes.T)[:9, 9:]
    assert_same([column_correlations(sparse.csr_array(rows), codes)], [expected], 1e-7)
    rows[::3, 2] = np.nan
    assert_same([known_means(sparse.csr_array(rows))], [np.nanmean(rows, axis=0)], 1e-12)


def test_calibration_in_several_batches_pools_their_moments(monkeypatch):
    monkeypatch.setattr(layers, "CALIBRATION_ENTRIES", 12 * 45)
    x, y = paired()
    model = small(DCCA).fit([x, y])
    units = (x - x.mean(0)) / x.std(0, ddof=1) @ model.tensors_["towers.0.matrices.0"].T
    stored = [model.tensors_[f"towers.0.norms.0.{name}"] for name in ("mean", "variance")]
    assert_same(stored, [units.mean(0), units.var(0)], 1e-5)
