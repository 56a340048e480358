"""Auto chooses the model that suits planted structure, without its held-out rows."""

import numpy as np
import pytest
from samples import assert_same, paired
from sklearn.linear_model import RidgeCV
from sklearn.preprocessing import normalize

from corrnet_lab import Auto, cross_validate
from corrnet_lab.analysis.auto.comparing import errors_of, simplest
from corrnet_lab.analysis.sample import Sample
from corrnet_lab.numerics.columns import mean_correlations, standardized
from corrnet_lab.numerics.partners import gain_of

RANDOM = np.random.default_rng(0)


def kinds(model):
    return [kind for row in model.choice_ if row.get("chosen") for kind, _ in row["members"]]


def test_a_linear_link_gets_the_linear_model_and_what_cannot_pay_is_skipped():
    model = Auto().fit(paired(100, noise=1))
    assert kinds(model) == ["linear"]
    assert [row["members"][0][0] for row in model.choice_ if "skipped" in row] == ["sparse", "neural"]


def test_three_linear_factors_get_the_linear_model_although_a_kernel_has_better_cosines():
    random = np.random.default_rng(0)
    factors = random.normal(size=(1500, 3))
    views = [factors @ random.normal(size=(3, width)) + random.normal(size=(1500, width)) for width in (30, 20)]
    assert kinds(Auto(candidates=["linear", "kernel"], random_state=0).fit(views)) == ["linear"]


def test_a_few_variables_among_many_get_the_sparse_model():
    x, y = RANDOM.normal(size=(2, 80, 800))
    for view in (x, y):
        view[:, :20] += 1.3 * np.random.default_rng(1).normal(size=(80, 2)).repeat(10, axis=1)
    model = Auto().fit([x, y])
    assert kinds(model) == ["sparse"]
    assert model.selects_columns
    assert (np.abs(model.column_weights(0)[:, :2]).argsort(axis=0)[-10:] < 20).all()


def test_a_curved_link_gets_the_kernel_model_which_also_imputes():
    x = RANDOM.normal(size=(400, 2))
    y = np.cos(2 * x) + 0.1 * RANDOM.normal(size=x.shape)
    model = Auto().fit([x[:200], y[:200]])
    assert "kernel" in kinds(model)
    assert np.square(model.reconstruct([x[200:], None])[1] - y[200:]).mean() < 0.6 * y.var(axis=0).mean()


def test_two_models_together_keep_their_cosines_and_come_in_order():
    views = paired(80, (7, 6))
    model = Auto(6, choice=[{"members": [["linear", {"weighting": 2}], ["kernel", {}]], "chosen": True}]).fit(views)
    first, second = model.transform(views)
    assert (np.diff(np.mean(first * second, axis=0)) < 0).all()
    model.turn_, model.width_ = model._turn(views, 12), 12
    parts = [each.transform(views) for each in model.members]
    joined = [normalize(np.hstack([codes[view] * gain_of(codes) for codes in parts])) for view in (0, 1)]
    first, second = map(normalize, model.transform(views))
    assert_same([first @ second.T], [joined[0] @ joined[1].T], 1e-7)


def test_a_network_is_tried_from_500_rows_and_takes_three_views():
    views = paired(600, (6, 5, 4))
    model = Auto(3, candidates=["kernel", "neural"], random_state=0).fit([view[:500] for view in views])
    assert kinds(model) == ["neural"]
    correlations = mean_correlations(model.transform([view[500:] for view in views]))
    assert correlations[0] > correlations[1] > 0.8


@pytest.mark.parametrize("widths", [(8, 6), (150, 120)])
def test_it_imputes_as_well_as_scikit_learns_ridge(widths):
    x, y = map(standardized, paired(560, widths, noise=3))
    theirs = RidgeCV(np.logspace(-2, 6, 33)).fit(x[:60], y[:60]).predict(x[60:])
    ours = Auto(candidates=["linear"]).fit([1e3 * x[:60], y[:60]]).reconstruct([1e3 * x[60:], None])[1]
    assert np.square(ours - y[60:]).mean() < np.square(theirs - y[60:]).mean() + 0.01


def test_the_simplest_within_a_standard_error_wins_and_copies_are_no_evidence():
    plain = RANDOM.normal(size=50)
    noise = standardized(RANDOM.normal(size=(50, 1)))[:, 0]
    assert errors_of([plain, plain + noise + 1], np.arange(50)) == pytest.approx([7 / 50, 0])
    assert [simplest([plain, plain + noise + lead], np.arange(50)) for lead in (0.13, 0.15)] == [0, 1]
    assert simplest([plain.repeat(9), (plain + noise + 0.13).repeat(9)], np.arange(50).repeat(9)) == 0


def test_counts_are_scaled_and_other_whole_numbers_are_not():
    x, y = paired(100, (40, 8))
    counts = RANDOM.poisson(np.exp(0.5 * x) * RANDOM.lognormal(1, 1, (100, 1)))
    sample = Sample([counts, (50 + 5 * y).round(), y], np.arange(100), counts=["auto"] * 3)
    assert Auto().counts_for(sample) == [True, False, False]


def test_no_choice_sees_its_folds_held_out_rows():
    views = paired(40, noise=1)
    before = cross_validate(model := Auto(candidates=["linear"]), views, serial=False)
    for view in views:
        view[before.folds[0]] = RANDOM.normal(size=(8, view.shape[1]))
    after = cross_validate(model, views, serial=False)
    assert after.fold_settings[0] == before.fold_settings[0]
    assert after.fold_settings[1] != before.fold_settings[1]


def test_a_clinical_table_of_whole_numbers_and_categories_is_no_counts():
    age, pressure = RANDOM.integers([[20], [100]], [[80], [160]], (2, 60))
    table = np.column_stack([age, pressure, np.eye(25)[RANDOM.integers(25, size=60)]])
    sample = Sample([table, age[:, None] + RANDOM.normal(size=(60, 3))], np.arange(60), counts=["auto"] * 2)
    assert Auto().counts_for(sample) == [False, False]
