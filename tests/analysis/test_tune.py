"""`tune` in Python."""

import numpy as np
import pytest
from samples import assert_same, paired

from corrnet_lab import CCA, DCCA, CorrNetLabError, MultiViewModel, SplitAE, cross_validate, load, setting, tune
from corrnet_lab.models.linear import cca


def wide(n_rows, seed=0):
    """One shared factor among 60 columns, which an unregularised CCA misses."""
    random, loadings = np.random.default_rng(seed), np.random.default_rng(9).normal(size=(2, 1, 60))
    factor = random.normal(size=(n_rows, 1))
    return [factor @ each + 2 * random.normal(size=(n_rows, 60)) for each in loadings]


def test_it_beats_the_defaults_on_new_rows_and_leaves_the_model_alone(tmp_path):
    model, views, new = CCA(n_components=1), wide(120), wide(500, seed=1)
    tuned = tune(model, views, trials=12)
    assert not hasattr(model, "weights_")
    assert tuned.score(new) > 0.85 > 0.7 > model.fit(views).score(new)
    assert_same(tuned.transform(new), CCA(1, **tuned.search_["winner"]).fit(views).transform(new))
    tuned.save(tmp_path / "model")
    assert load(tmp_path / "model").search_ == tuned.search_
    assert tuned.fit(views).search_ is None


def test_each_score_is_that_of_a_separate_fit_though_work_is_shared(monkeypatch):
    views, held_out, problems, problem = wide(80), wide(60, seed=1), [], cca.Problem
    monkeypatch.setattr(cca, "Problem", lambda *given: problems.append(given) or problem(*given))
    search = tune(CCA(2), views, validation=held_out, score=CCA.score).search_
    assert len(problems) == 3  # with and without standardising, and the winner
    assert (len(search["trials"]), search["trials"][0].keys()) == (12, {"trial", "score"})
    for trial in search["trials"]:
        settings = {name: value for name, value in trial.items() if name not in ("trial", "score")}
        assert trial["score"] == pytest.approx(CCA(2, **settings).fit(views).score(held_out))


def test_a_given_setting_is_kept_and_another_range_is_taken():
    model = DCCA(2, hidden=[8], epochs=4, learning_rate=0.01, random_state=0)
    tuned = tune(model, paired(), trials=5, search={"hidden": [[4], [6]]})
    assert (tuned.learning_rate, tuned.epochs) == (0.01, 4)
    assert tuned.search_["space"].keys() == {"hidden", "activation", "weight_decay"}


def test_whole_ends_of_a_range_of_fractions_give_fractions():
    trials = tune(CCA(2, standardize=True), paired(), search={"reg": (0, 1)}).search_["trials"]
    assert len({trial.get("reg") for trial in trials}) == 12


def test_no_group_is_on_both_sides_of_a_trial():
    groups, seen = np.repeat(np.arange(30), 4), []
    views = [np.column_stack([groups, view]) for view in wide(120)]

    class Noting(MultiViewModel):
        scale: float = setting(1.0, search=(0.1, 10.0))

        def _fit(self, data):
            self.groups_ = data.views[0][:, 0]

        def _encoder(self, view):
            return lambda rows: rows[:, 1:3]

    tune(Noting(), views, 2, groups=groups, score=lambda fit, rows: seen.append((fit.groups_, rows[0][:, 0])) or 0)
    assert seen
    assert not any(set(trained) & set(scored) for trained, scored in seen)


def test_a_model_of_one_view_is_scored_by_what_it_predicts():
    search = tune(SplitAE(2, hidden=[8], epochs=8, random_state=0), paired(), trials=5).search_
    assert 0 > search["score"] > search["trials"][0]["score"]


def test_cross_validation_searches_inside_each_fold():
    views, unrelated = wide(130), [wide(130)[0], wide(130, seed=5)[1]]
    plain, tuned = (cross_validate(CCA(1), views, adapt=False, tune=trials) for trials in (None, 6))
    assert tuned.correlations[0] > 0.8 > plain.correlations[0]
    assert tuned.settings.keys() == {"reg", "standardize"}
    assert cross_validate(CCA(1), unrelated, adapt=False, tune=6).n_significant == 0


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (CCA, {}, "needs a model such as"),
        (CCA(), {"trials": 0}, "trials=0 is not valid"),
        (CCA(reg=1, standardize=True), {}, "nothing to tune"),
        (CCA(), {"search": {"ridge": (1, 2)}}, "no setting 'ridge'"),
        (CCA(), {"search": {"reg": (2, 1)}}, "is not valid"),
        (CCA(), {"search": {"reg": 0.1}}, "The search of reg is 0.1"),
        (CCA(), {"search": {"reg": np.array([-1, 1])}}, "reg=-1 is not valid"),
        (CCA(), {"score": "r1"}, "score='r1' is not valid"),
        (CCA(), {"validation": [np.eye(3)]}, "validation"),
        (CCA(), {"validation": [np.eye(3), np.eye(4)]}, "the same rows"),
        (CCA(), {"validation": [np.eye(3), np.eye(3)]}, "Every trial failed"),
        (CCA(), {"score": lambda *_: np.nan}, "Every trial failed. The first: It scored nan"),
    ],
)
def test_a_mistake_is_named(model, options, message):
    with pytest.raises(CorrNetLabError, match=message):
        tune(model, paired(), **options)
