"""Memory-mapped views are never read whole."""

import tracemalloc

import numpy as np
import pytest
from samples import assert_same, paired, small

from corrnet_lab import CCA, DCCA, NKCCA, CorrNet, CorrNetPlus
from corrnet_lab.models.contrastive import corrnet_plus
from corrnet_lab.numerics import blocks, covariance


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    paths = [tmp_path_factory.mktemp("mapped") / name for name in ("x.npy", "y.npy")]
    for path, view in zip(paths, paired(20_000, (200, 200)), strict=True):
        np.save(path, view.astype(np.float32))
    return paths


@pytest.mark.parametrize("kind", [CCA, NKCCA, CorrNet, DCCA, CorrNetPlus])
def test_a_fit_on_mapped_files_holds_little_of_them_and_is_the_fit_in_memory(kind, files, monkeypatch, tmp_path):
    # The fixed allowances shrink, as the files stand for far larger ones.
    monkeypatch.setattr(blocks, "BLOCK_ENTRIES", 2**15)
    monkeypatch.setattr(covariance, "MIN_BLOCK_ROWS", 100)
    monkeypatch.setattr(corrnet_plus, "DECODER_ROWS", 500)
    monkeypatch.setattr("corrnet_lab.models.contrastive.start.MAX_ENTRIES", 2**15)
    monkeypatch.setattr("corrnet_lab.training.layers.CALIBRATION_ROWS", 500)
    monkeypatch.setattr("corrnet_lab.models.kernel.base.MEDIAN_SAMPLE", 100)
    model, mapped = small(kind, epochs=1, batch_size=200), [np.load(path, mmap_mode="r")[1:] for path in files]
    expected = model.fit_transform([np.array(view) for view in mapped])
    tracemalloc.start()
    try:
        codes = model.fit_transform(mapped, impute="mean", checkpoint=tmp_path / "state")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < sum(view.nbytes for view in mapped) / 4
    assert_same(codes, expected)
