"""`cross_validate`, and its test of each component."""

import numpy as np
import pandas as pd
import pytest
from samples import assert_same, paired
from scipy import stats
from sklearn import cross_decomposition

from benchmarks.calibration import bound, findings
from benchmarks.draws import UNRELATED, draw
from corrnet_lab import CCA, GCCA, KCCA, PCCA, CorrNet, CorrNetLabError, adapt, cross_validate
from corrnet_lab.analysis.sample import Sample
from corrnet_lab.analysis.scores import retrieval_scores
from corrnet_lab.inference import stages
from corrnet_lab.inference.design import Design
from corrnet_lab.inference.stages import combined, stage_p_values
from corrnet_lab.models.base import MultiViewModel
from corrnet_lab.training import checkpoint

X, Y = paired(100, (6, 5), n_shared=2)


@pytest.fixture
def fits(monkeypatch):
    """The first view of every fit."""
    seen, fit = [], MultiViewModel.fit
    monkeypatch.setattr(
        MultiViewModel, "fit", lambda self, views, **more: seen.append(views[0]) or fit(self, views, **more)
    )
    return seen


def test_held_out_correlations_equal_scikit_learns_on_the_same_folds():
    result, expected = cross_validate(CCA(1, reg=0), [X, Y]), []
    for rows in result.folds:
        theirs = cross_decomposition.CCA(1, tol=1e-14, max_iter=100_000).fit(
            np.delete(X, rows, 0), np.delete(Y, rows, 0)
        )
        expected.append(np.corrcoef(np.hstack(theirs.transform(X[rows], Y[rows])).T)[0, 1])
    assert result.correlations == pytest.approx([np.mean(expected)], abs=1e-5)
    assert result.settings == {}
    assert_same(result.model.transform([X, Y]), CCA(1, reg=0).fit_transform([X, Y]), 1e-9)


def test_one_stage_and_one_component_give_pearsons_test():
    x, y = np.random.default_rng(3).normal(size=(2, 200, 1))
    y += 0.1 * x
    expected = stats.pearsonr(x[:, 0], y[:, 0], alternative="greater").pvalue
    assert 0.02 < expected < 0.5
    assert stage_p_values([x, y], Design(np.arange(200), np.arange(200)), None, 0) == pytest.approx(
        [expected], abs=0.03
    )


def test_stages_combine_as_in_scipy_and_no_component_passes_an_earlier_one():
    found = combined([np.array([0.1, 0.9]), np.array([0.05, 0.8, 0.01])], 3)
    first, second = (stats.combine_pvalues(pair).pvalue for pair in ([0.1, 0.05], [0.9, 0.8]))
    assert found == pytest.approx([first, second, second])


def test_no_stage_is_fitted_on_its_own_rows_or_on_later_ones(fits):
    folds = cross_validate(CCA(1, reg=0), [X, Y]).folds
    used = [{number for number, rows in enumerate(folds) if np.isin(X[rows, 0], seen[:, 0]).any()} for seen in fits]
    assert used[4:] == [{0, 1, 2, 3}, {0, 1}, {0, 1, 2}, {0, 1, 2, 3, 4}]


def test_the_first_components_p_value_is_uniform_on_noise(monkeypatch):
    monkeypatch.setattr(stages, "N_PERMUTATIONS", 99)
    draws = (list(np.random.default_rng(seed).normal(size=(2, 60, 5))) for seed in range(100))
    found = [cross_validate(CCA(1), views, adapt=False, serial=False).p_values[0] for views in draws]
    assert stats.kstest(found, "uniform", alternative="greater").pvalue > 0.01
    assert 0.4 < np.mean(found) < 0.6


@pytest.mark.parametrize("kind", UNRELATED)
def test_no_component_is_found_in_unrelated_views(kind):
    found = [findings(kind, number, model)[1] for number, model in enumerate(["CCA", "CCA", "KCCA"])]
    assert sum(found) <= bound(len(found), len(UNRELATED))


@pytest.mark.parametrize(
    "kind", ["Strong factor", "Factor in random walks", "Factor with shared gaps", "Sorted by a column"]
)
def test_one_planted_factor_is_one_component(kind):
    assert cross_validate(CCA(), draw(kind, 0).views, impute="mean").n_significant == 1


def test_the_model_sees_a_series_as_it_is():
    views = draw("Factor in random walks", 0).views
    result = cross_validate(CCA(2, reg=0.1), views)
    assert "rows are in order" in result.notes[0]
    assert_same(result.model.transform(views), CCA(2, reg=0.1).fit_transform(views), 1e-9)


def test_components_of_like_strength_keep_their_order_and_sign_across_folds():
    random = np.random.default_rng(1)
    factors = random.normal(size=(100, 3))
    views = [factors + random.normal(0, 0.3, (100, 3)) for _ in "xy"]
    result = cross_validate(CCA(3), views)
    final = result.model.transform(views)[0]
    for rows, own in zip(result.folds, np.split(result.components[0], 5), strict=True):
        agreement = np.corrcoef(own.T, final[rows].T)[:3, 3:]
        assert agreement.diagonal().min() > 0.5


def test_the_held_out_correlation_of_noise_is_not_raised_by_the_alignment():
    draws = (list(np.random.default_rng(seed).normal(size=(2, 50, 6))) for seed in range(40))
    found = [cross_validate(CCA(6), views, adapt=False).correlations[0] for views in draws]
    assert abs(np.mean(found)) < 3 * stats.sem(found)


def test_codes_that_have_no_order_become_the_components():
    result = cross_validate(CorrNet(n_components=4, epochs=30, learning_rate=0.03, random_state=0), [X, Y])
    first, second = result.model.transform([X, Y])
    found = np.corrcoef(first.T, second.T).diagonal(4)
    assert found == pytest.approx(result.training_correlations, abs=1e-5)
    assert found[1] > 0.8 > found[2]


def test_folds_are_stratified_so_that_chance_is_the_commonest_labels_share():
    labels = np.random.default_rng(0).permutation(np.arange(40) % 5)
    result = cross_validate(CCA(), [X[:40], Y[:40]], labels=labels)
    assert result.metrics["accuracy_chance"] == 20
    assert all(len(set(labels[rows])) == 5 for rows in result.folds)


def test_a_view_of_one_column_limits_neither_the_components_nor_retrieval():
    first, second = paired(150, (8, 7), n_shared=3)
    result = cross_validate(GCCA(), [first, second, first[:, :1] + second[:, :1]])
    assert result.n_significant == 3
    assert min(result.metrics["r1_1_to_3"], result.metrics["r1_3_to_2"]) > 1.5 * result.metrics["r1_chance"]


def test_retrieval_goes_by_distance_on_a_line_and_shares_out_ties():
    line, points = np.linspace(-1, 1, 20)[:, None], np.random.default_rng(0).normal(size=(10, 3))
    assert retrieval_scores([line, 3 * line])["r1_1_to_2"] == 100
    assert retrieval_scores([points.repeat(2, axis=0)] * 2)["r1_1_to_2"] == 50
    assert retrieval_scores([points, 0 * points])["r1_1_to_2"] == pytest.approx(10)


def test_a_condition_that_explains_everything_leaves_nothing():
    random = np.random.default_rng(0)
    cause = random.normal(size=(100, 2))
    views = [cause @ random.normal(size=(2, 5)) + random.normal(size=(100, 5)) for _ in "ab"]
    result = cross_validate(PCCA(), [*views, cause])
    assert result.n_significant == 0
    assert result.metrics["overall_p_value"] > 0.01


def test_a_given_setting_is_kept_even_if_it_is_the_default():
    wide = paired(40, (120, 120), 2, noise=1.5)
    assert adapt(CCA(reg=1e-4), wide).reg == 1e-4 < adapt(CCA(), wide).reg
    assert list(cross_validate(CCA(reg=1e-4), wide).settings) == ["n_components"]


def test_no_group_straddles_a_fold_even_through_its_unpaired_rows():
    groups = np.arange(120) // 7
    sample = Sample(paired(), groups, [(np.arange(20)[:, None], np.arange(20))] * 2)
    assert sorted(np.concatenate(sample.folds())) == list(range(120))
    for rows in sample.folds():
        train = sample.without(rows)
        assert train.n_rows == 120 - len(rows)
        assert set(train.unpaired[0][0].ravel()) == set(range(20)) - set(groups[rows])


def test_a_size_limit_stops_it_before_any_fit(fits):
    with pytest.raises(CorrNetLabError, match="10,000"):
        cross_validate(KCCA(), paired(11_000, (2, 2), 1))
    assert not fits


@pytest.mark.parametrize(("saves", "fits_left"), [(1, 8), (12, 6), (39, 1)])
def test_a_stopped_analysis_resumes_within_its_fit(tmp_path, monkeypatch, fits, saves, fits_left):
    model, save, done = CorrNet(n_components=3, epochs=5, random_state=0), checkpoint.Checkpoint.save, []
    expected = cross_validate(model, [X, Y])

    def stopping(self, *state):
        save(self, *state)
        done.append(1)
        if len(done) == saves:
            raise KeyboardInterrupt

    monkeypatch.setattr(checkpoint, "MIN_SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(checkpoint.Checkpoint, "save", stopping)
    with pytest.raises(KeyboardInterrupt):
        cross_validate(model, [X, Y], checkpoint=tmp_path)
    fits.clear()
    assert cross_validate(model, [X, Y], checkpoint=tmp_path).metrics == expected.metrics
    assert (len(fits), len(done)) == (fits_left, 8 * 5)


def test_a_checkpoint_serves_only_the_same_model_and_data(tmp_path, fits):
    cases = [(CCA(1), [X, Y], 8), (CCA(1), [X, Y], 0), (CCA(2), [X, Y], 8), (CCA(1), [X, -Y], 8)]
    for model, views, n_fits in cases + [(CCA(1), [pd.DataFrame(X).add_prefix(name), Y], 8) for name in "ab"]:
        fits.clear()
        cross_validate(model, views, adapt=False, checkpoint=tmp_path)
        assert len(fits) == n_fits
