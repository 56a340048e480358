"""Paired intervals, mean ranks, and the marks beside a column's best."""

import numpy as np
import pytest
from scipy import stats

from corrnet_lab.analysis import resampling
from corrnet_lab.reports.experiment import Column, Experiment, Row
from corrnet_lab.reports.grids import csv_rows, grids
from corrnet_lab.reports.intervals import half_width, resampled_scores
from corrnet_lab.reports.results import Results


def test_with_no_seeds_the_interval_is_the_paired_t_interval():
    items = np.random.default_rng(0).normal(size=2000)
    assert half_width(resampling.means(items)) == pytest.approx(1.96 * stats.sem(items), rel=0.15)


def test_with_no_item_noise_the_interval_is_welchs():
    first, second = [1.0, 2.0, 4.0], [0.0, 0.5, 0.7]
    low, high = stats.ttest_ind(first, second, equal_var=False).confidence_interval()
    assert half_width(np.zeros(100), first, second) == pytest.approx((high - low) / 2)


def test_equal_models_are_told_apart_about_once_in_twenty():
    random, counts, misses = np.random.default_rng(0), resampling.resamples(200), 0
    for _ in range(400):  # items differ, each model has its own strengths, and each seed its own luck
        scores = 3 * random.normal(size=200) + random.normal(size=(2, 1, 200)) + 0.1 * random.normal(size=(2, 3, 1))
        difference = (scores[0] - scores[1]).mean(axis=0)
        misses += abs(difference.mean()) > half_width(resampling.means(difference, counts), *scores.mean(axis=2))
    assert 8 <= misses <= 30


def test_a_group_is_drawn_as_one_and_alike_in_any_set_of_rows():
    counts = resampling.resamples(4, [7, 2, 7, 30])
    assert np.array_equal(counts[:, 0], counts[:, 2])
    assert np.array_equal(counts[:, 1], resampling.resamples(5)[:, 2])


def test_resampled_correlations_are_those_of_repeated_rows():
    first, second = np.random.default_rng(0).normal(5, size=(2, 30, 1))
    rows = np.repeat(np.arange(30), (counts := resampling.resamples(30))[0].astype(int))
    assert resampling.correlations(first, second, counts)[0, 0] == pytest.approx(
        np.corrcoef(first[rows, 0], second[rows, 0])[0, 1]
    )


def test_the_hits_in_an_earlier_record_give_the_same_resamples():
    record = {"examples": {"hits": {"r1": {"counts": "0521", "out_of": 5}}}}
    assert resampled_scores([record], "r1") == pytest.approx(resampling.means([0, 100, 40, 20]))


def test_ranks_follow_each_columns_direction_and_a_mark_follows_the_pairing():
    random = np.random.default_rng(0)
    items, noise = random.normal(50, 20, 300), random.normal(0, 10, 300)
    # B is nearer to A than C is, but is worse on every item.
    scores = {"A": items, "B": items - 0.1, "C": items - 0.5 + noise - noise.mean()}
    runs = {
        name: [
            {
                "config": {"dataset": {"_target_": "Digits"}},
                "metrics": {"r1": each.mean(), "svm_error": {"A": 2, "B": 1, "C": 2}[name]},
                "resampled": {"r1": list(resampling.means(each))},
            }
        ]
        for name, each in scores.items()
    }
    columns = {"R@1": Column("r1"), "Error": Column("svm_error")}
    results = Results("t", Experiment("t", [], columns, {name: Row([name]) for name in runs}, ranked=True), runs, [])
    (grid,) = grids(results)
    assert [line[1].text.endswith("†") for line in grid.papers] == [False, False, True]
    assert [(line[3].text, line[3].best) for line in grid.papers] == [("1.8", False), ("1.5", True), ("2.8", False)]
    assert len(csv_rows(results)) == 1 + 3 * 2
