"""Views that share only a confound give no finding, with any model."""

import numpy as np
import pandas as pd
import pytest
from samples import paired, small

from benchmarks.draws import draw
from corrnet_lab import CCA, GCCA, KCCA, PCCA, Auto, CorrNet, SparseCCA, association_test, cross_validate

RANDOM = np.random.default_rng(0)
BATCH = RANDOM.permutation(80) % 4
SHIFTS = [3 * RANDOM.normal(size=(4, width))[BATCH] for width in (7, 5, 4)]
ONLY_BATCH = [shift + RANDOM.normal(size=shift.shape) for shift in SHIFTS]


def test_without_the_condition_a_batch_is_a_finding():
    assert cross_validate(CCA(), ONLY_BATCH[:2]).n_significant == 3


@pytest.mark.parametrize(
    "model", [CCA(), KCCA(), small(CorrNet), Auto(candidates=["linear"]), GCCA(), PCCA()], ids=repr
)
def test_a_shared_batch_is_no_finding(model):
    views = ONLY_BATCH[: 3 if isinstance(model, GCCA) else 2]
    result = cross_validate(model, views, condition=np.array(list("abcd"))[BATCH])
    assert result.n_significant == 0
    assert result.metrics["overall_p_value"] == association_test(views, condition=BATCH).p_value > 0.01
    assert abs(result.correlations).max() < 0.35


def test_a_link_beside_the_batch_is_found_and_its_codes_are_free_of_the_batch():
    views = [view + shift for view, shift in zip(paired(80, n_shared=1), SHIFTS, strict=False)]
    result = cross_validate(CCA(), views, condition=pd.Series(BATCH, name="batch"))
    assert result.n_significant == 1
    for codes in result.model.transform(views, pd.Series(BATCH, name="batch")):
        assert pd.DataFrame(codes).groupby(BATCH).mean().abs().max(axis=None) < 1e-9


def test_a_batch_that_is_held_out_whole_loses_its_own_mean():
    batch = np.arange(100) // 10
    shared = 5 * RANDOM.normal(size=(10, 1))[batch]
    result = cross_validate(CCA(), [shared + RANDOM.normal(size=(100, 3)) for _ in range(2)], batch, condition=batch)
    assert result.n_significant == 0
    assert abs(result.correlations).max() < 0.3


def test_batches_that_differ_in_their_spread_are_no_finding_for_a_kernel():
    views = [RANDOM.normal(size=(160, 6)) * np.tile([1, 4], 80)[:, None] for _ in range(2)]
    found = [cross_validate(KCCA(2), views, serial=False, condition=given) for given in (None, np.tile([0, 1], 80))]
    assert [each.n_significant > 0 for each in found] == [True, False]


def test_a_few_variables_that_the_overall_test_misses_are_found_beside_a_batch():
    batch, factor = np.arange(150) % 3, RANDOM.normal(size=(150, 1))
    views = [RANDOM.normal(size=(150, 1500)) + RANDOM.normal(size=(3, 1500))[batch] for _ in range(2)]
    for view in views:
        view[:, :3] += 3 * factor
    result = cross_validate(SparseCCA(1, 3), views, serial=False, condition=batch)
    assert result.p_values[0] == 0.001 < result.metrics["overall_p_value"]


@pytest.mark.parametrize("kind", ["Batches and groups", "Age in AR(0.9)"])
def test_the_overall_test_keeps_its_level_beside_groups_or_a_series(kind):
    draws = (draw(kind, number) for number in range(100))
    p_values = [association_test(views, n_permutations=99, **stated).p_value for views, stated in draws]
    assert np.mean(np.array(p_values) <= 0.1) < 0.2
