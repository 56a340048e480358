"""Which trials a search makes, and which wins, on scores that are known functions."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corrnet_lab import DCCA, NCCA, CorrNet, CorrNetPlus
from corrnet_lab.declaring import Range
from corrnet_lab.tuning.search import Score, Search, edge_note, finished
from corrnet_lab.tuning.selection import chosen, winner
from corrnet_lab.tuning.space import hard_ends, sampled, space_of

RATE = Range(1e-4, 1.0, True, False)
SPACE = {"rate": RATE, "count": Range(2, 40, False, True), "kind": ["a", "b", "c"]}
DEFAULTS = {"rate": 1e-3, "count": 5, "kind": "a", "epochs": 20}


def run(search, score):
    """The account, and the settings of each round."""
    rounds = []

    def scores(trials):
        rounds.append([settings for _, settings in trials])
        return [score(search.defaults | settings) for settings in rounds[-1]]

    return finished([search], scores)[0], rounds


def near(best):
    return lambda given: Score(-abs(math.log(given["rate"] / best)) + given["epochs"] / 100)


@given(st.integers(1, 40), st.integers(0, 40))
def test_the_defaults_come_first_and_more_trials_only_add_distinct_ones(n_trials, more):
    trials = sampled(SPACE, DEFAULTS, n_trials)
    assert trials[0] == {}
    assert trials == sampled(SPACE, DEFAULTS, n_trials + more)[:n_trials]
    assert len(set(map(repr, trials))) == n_trials
    assert all(1e-4 <= each["rate"] <= 1 and each["count"] in range(2, 41) for each in trials[1:])


def test_twelve_trials_reach_every_decade_and_every_choice():
    trials = sampled(SPACE, DEFAULTS, 12)[1:]
    assert {math.floor(math.log10(each["rate"])) for each in trials} >= {-4, -3, -2, -1}
    assert {each["kind"] for each in trials} == {"a", "b", "c"}


def test_a_small_space_is_tried_once():
    assert sorted(each.get("kind", "a") for each in sampled({"kind": ["a", "b", "c"]}, DEFAULTS, 12)) == ["a", "b", "c"]


def test_only_the_defaults_and_the_best_quarter_get_all_epochs():
    account, (first, second) = run(Search(SPACE, DEFAULTS, 12, "epochs"), near(0.1))
    assert [each.get("epochs") for each in first] == [None] + [5] * 11
    closest = sorted(sampled(SPACE, DEFAULTS, 12)[1:], key=lambda each: abs(math.log(each["rate"] / 0.1)))
    assert second == closest[:3]
    assert account["winner"] == closest[0]
    assert (account["budget"], len(account["trials"])) == (12, 15)
    assert account["score"] == max(each["score"] for each in account["trials"])


def test_automatic_epochs_are_learnt_from_the_first_trial():
    search = Search(SPACE, DEFAULTS | {"epochs": "auto"}, 5, "epochs")
    _, rounds = run(search, lambda given: Score(given["rate"], 30))
    assert [[each.get("epochs") for each in trials] for trials in rounds] == [[None], [8] * 4, [None]]


@pytest.mark.parametrize(("kept", "epochs"), [(False, 5), (True, None)])
def test_a_short_fit_wins_only_if_the_epochs_were_not_given(kept, epochs):
    account, _ = run(Search(SPACE, DEFAULTS, 12, "epochs", kept), lambda given: Score(-given["epochs"]))
    assert account["winner"].get("epochs") == epochs


def test_an_error_is_minimised_and_a_failed_trial_counts_but_cannot_win():
    def score(given):
        return Score(None, error="diverged") if given["rate"] > 0.1 else Score(1 / given["rate"])

    account, _ = run(Search(SPACE, DEFAULTS, 12, lower_is_better=True), score)
    rates = [each.get("rate", 1e-3) for each in account["trials"]]
    assert account["winner"]["rate"] == max(rate for rate in rates if rate <= 0.1)
    assert sum("error" in each for each in account["trials"]) == sum(rate > 0.1 for rate in rates) > 0


def test_the_defaults_win_a_tie():
    assert run(Search(SPACE, DEFAULTS, 12, "epochs"), lambda _: Score(1.0))[0]["winner"] == {}
    assert (winner([1, 3, 3]), winner([None, math.nan, -5]), winner([0.95, 1], tolerance=0.1)) == (1, 2, 0)
    assert chosen("abc", lambda letter: letter != "a") == "b"


@pytest.mark.parametrize(
    ("best", "hard", "flagged"), [(50, [], True), (1e-9, [], True), (0.01, [], False), (50, [1], False)]
)
def test_a_winner_at_an_edge_that_can_move_is_flagged(best, hard, flagged):
    account, _ = run(Search({"rate": RATE}, DEFAULTS, 40, hard_ends={"rate": hard}), near(best))
    assert account["at_edge"] == ["rate"] * flagged
    assert bool(edge_note(account)) == flagged


def test_an_end_is_hard_where_no_value_beyond_it_is_valid():
    assert (hard_ends(CorrNetPlus, "masking"), hard_ends(NCCA, "variance"), hard_ends(DCCA, "weight_decay")) == (
        [0],
        [1],
        [],
    )


def test_plain_descent_is_searched_at_higher_rates():
    assert (
        space_of(CorrNet, {"optimizer": "sgd"})["learning_rate"].high > 1 > space_of(CorrNet, {})["learning_rate"].high
    )
