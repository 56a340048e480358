import numpy as np
import pytest
from samples import paired
from scipy import stats

from corrnet_lab import CCA
from corrnet_lab.tasks.own import permutation
from corrnet_lab.tasks.own.permutation import permutation_test
from corrnet_lab.tasks.own.sample import Sample


def test_one_fold_and_one_component_give_pearsons_test():
    x, y = np.random.default_rng(3).normal(size=(2, 200, 1))
    y += 0.1 * x
    expected, found = (
        stats.pearsonr(x[:, 0], y[:, 0], alternative="greater"),
        permutation_test([[x, y]], [np.arange(200)]),
    )
    assert 0.02 < expected.pvalue < 0.5
    assert found.correlations[0] == pytest.approx(expected.statistic)
    assert found.p_values[0] == pytest.approx(expected.pvalue, abs=0.03)


def test_a_relation_within_few_groups_is_found_and_their_offsets_alone_are_none():
    random, groups = np.random.default_rng(0), np.arange(300) % 3
    x, y = random.normal(size=(2, 300, 1))
    offsets = 0.7 * groups[:, None]
    assert permutation_test([[x + offsets, y + offsets]], [groups]).p_values[0] > 0.05
    assert permutation_test([[x + offsets, x + y + offsets]], [groups]).p_values[0] == 0.001


def test_cross_validated_noise_is_found_no_more_often_than_the_level_says(monkeypatch):
    monkeypatch.setattr(permutation, "N_PERMUTATIONS", 99)
    p_values = []
    for seed in range(150):
        sample = Sample(list(np.random.default_rng(seed).normal(size=(2, 60, 5))), np.arange(60))
        codes = [sample.without(rows).fitted(CCA(1)).transform(sample.rows(rows)) for rows in sample.folds()]
        p_values.append(permutation_test(codes, sample.folds()).p_values[0])
    assert stats.binomtest(int(np.sum(np.array(p_values) <= 0.1)), 150, 0.1, alternative="greater").pvalue > 0.05


def test_groups_of_unequal_size_do_not_turn_noise_into_findings(monkeypatch):
    monkeypatch.setattr(permutation, "N_PERMUTATIONS", 99)
    groups, random = np.r_[np.arange(40) // 20, np.arange(2, 42)], np.random.default_rng(0)
    draws = (list(random.normal(size=(2, 42, 1))[:, groups] + random.normal(0, 0.3, (2, 80, 1))) for _ in range(200))
    found = sum(permutation_test([codes], [groups]).p_values[0] <= 0.05 for codes in draws)
    assert stats.binomtest(int(found), 200, 0.05, alternative="greater").pvalue > 0.05


def test_no_group_straddles_a_fold_even_through_its_unpaired_rows():
    groups = np.arange(120) // 7
    sample = Sample(paired(), groups, [(np.arange(20)[:, None], np.arange(20))] * 2)
    assert sorted(np.concatenate(sample.folds())) == list(range(120))
    for rows in sample.folds():
        train = sample.without(rows)
        assert train.n_rows == 120 - len(rows)
        assert set(train.unpaired[0][0].ravel()) == set(range(20)) - set(groups[rows])
