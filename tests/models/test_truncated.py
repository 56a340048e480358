import numpy as np
import pytest
from scipy import sparse

from corrnet_lab import CLLSI
from corrnet_lab.conformance.samples import views_for
from corrnet_lab.numerics.truncated import truncated_svd


@pytest.mark.parametrize("shape", [(60, 25), (25, 60), (30, 30)])
def test_the_triplets_are_the_best_approximation_of_their_rank(shape):
    matrix = sparse.random_array(shape, density=0.3, rng=0)
    left, values, right = truncated_svd(matrix, 4)
    exact = np.linalg.svd(matrix.toarray())
    assert values == pytest.approx(exact.S[:4])
    np.testing.assert_allclose(left * values @ right, exact.U[:, :4] * exact.S[:4] @ exact.Vh[:4], atol=1e-10)


def test_a_fit_with_tied_singular_values_repeats_exactly():
    views = views_for(CLLSI())
    assert len({CLLSI(3).fit(views).vectors_[0].tobytes() for _ in range(300)}) == 1
