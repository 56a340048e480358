import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_info

from corrnet_lab import CCA
from corrnet_lab.numerics import eigen


@given(st.integers(1, 60), st.integers(1, 12), st.integers(0, 99))
def test_the_leading_eigenpairs_of_a_known_spectrum_come_from_the_lower_triangle(size, count, seed):
    axes, spectrum = np.linalg.qr(np.random.default_rng(seed).normal(size=(size, size)))[0], np.arange(size) - 3.0
    values, vectors = eigen.largest_eigenpairs(np.tril(axes * spectrum @ axes.T), count)
    np.testing.assert_allclose(values, spectrum[-count:], atol=1e-9)
    np.testing.assert_allclose(np.abs(np.vecdot(vectors, axes[:, -count:], axis=0)), 1)


@pytest.mark.parametrize("numpy_size", [0, eigen.NUMPY_SIZE])
def test_no_component_is_lost_where_all_correlations_are_one(numpy_size, monkeypatch):
    monkeypatch.setattr(eigen, "NUMPY_SIZE", numpy_size)
    for seed in range(100):
        views = list(np.random.default_rng(seed).normal(size=(2, 25, 200)))
        for each in (views, list(np.random.default_rng(seed).normal(size=(2, 13, 2000)))):
            np.testing.assert_allclose(CCA(2, reg=0).fit(each).canonical_correlations_, [1, 1])
        axes = np.linalg.qr(views[0][:, :25])[0]
        np.testing.assert_allclose(eigen.largest_eigenpairs(axes @ axes.T, 1)[0], [1])


def test_the_libraries_keep_their_threads():
    before = threadpool_info()
    eigen.largest_eigenpairs(np.eye(30), 1)
    assert threadpool_info() == before
