"""`tune=N`, alone, in sweeps and in experiments."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from samples import paired

from corrnet_lab import load_runs, use_plugins
from corrnet_lab.bundled import EXPERIMENTS, RESULTS
from corrnet_lab.cli.configs import composing
from corrnet_lab.cli.expansion import Expansion
from corrnet_lab.cli.preview import trials_of
from corrnet_lab.cli.searching import Request
from corrnet_lab.cli.tuned_rows import Searches
from corrnet_lab.reports.reading import read_experiment

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
CCA = ["model=cca", "model.n_components=5", "workers=1"]
SPIES = """
import numpy as np
from corrnet_lab import Dataset, Split, Splits, Task, setting

class Marked(Dataset):
    test_seed: int = setting(0)

    def load(self):
        def split(seed, mark):
            shared = np.random.default_rng(seed).normal(size=(3, 40, 6))
            return Split([shared[0] + shared[1], shared[0] + shared[2]], np.full(40, mark))
        return Splits(split(100, "train"), split(101, "validation"), split(self.test_seed, "secret"))

class Cheating(Task):
    dataset, rank_by = "marked", "val_score"

    def evaluate(self, model, data):
        sees_test = float("secret" in data.test.labels)
        return {"score": model.score(data.test.views), "val_score": model.score(data.test.views), "val_sees": sees_test}
"""
TABLE = """
title: Tuned
dataset: Digits
tune: 4
ranked: true
figure: fit_times
overrides: [task=retrieval, model.n_components=5, +tuned_as=split0]
columns: {R@1: r1}
rows:
  Tuned: {overrides: [model=cca]}
  Plain: {overrides: [model=cca, tuned=off]}
"""


@pytest.fixture(autouse=True)
def no_plugins_afterwards():
    yield
    use_plugins([])


def succeeded(result):
    assert result[0] == 0, result[2]
    return result


def written(out, name):
    return json.loads(Path(out.rpartition("Run folder: ")[2].strip(), name).read_text())


def trials():
    return {path: path.stat().st_mtime_ns for path in Path("outputs").glob("trial-*/record.json")}


def test_the_winner_is_run_and_a_search_resumes_and_extends(cli):
    _, out, _ = succeeded(cli(*CCA, "tune=4"))
    search, record, first = written(out, "search.json"), written(out, "record.json"), trials()
    assert "The best of 4 trials" in out
    assert len(first) == len(list(Path("outputs/fits").iterdir())) == 4  # the winner is not fitted again
    assert record["metrics"]["val_transfer"] == pytest.approx(max(each["score"] for each in search["trials"]))
    assert all(name.startswith("val_") for path in first for name in json.loads(path.read_text())["metrics"])

    defaults = written(succeeded(cli(*CCA, "out=other"))[1], "record.json")
    assert search["trials"][0]["score"] == pytest.approx(defaults["metrics"]["val_transfer"])
    by_hand = written(
        succeeded(cli(*CCA, "out=other", *(f"{k}={v}" for k, v in search["winner"].items())))[1], "record.json"
    )
    assert (by_hand["name"], by_hand["metrics"]) == (record["name"], pytest.approx(record["metrics"]))

    assert "4 trials are in the store and 2 are missing" in succeeded(cli(*CCA, "tune=6"))[2]
    assert first.items() < trials().items()


def test_no_trial_can_reach_the_test_rows_even_if_its_task_tries(cli):
    Path("spies.py").write_text(SPIES)
    outs = [
        succeeded(cli("plugins=spies.py", *CCA, "task=cheating", "tune=4", f"dataset.test_seed={n}"))[1] for n in (0, 1)
    ]
    assert written(outs[0], "search.json")["trials"] == written(outs[1], "search.json")["trials"]
    runs = load_runs()
    assert runs.groupby(runs["name"].str.startswith("trial-"))["val_sees"].agg(set).to_dict() == {True: {0}, False: {1}}


def test_a_network_is_screened_and_a_trial_that_diverges_is_stored(cli):
    Path("rash.py").write_text(
        "from corrnet_lab import InfoNCE, setting\n"
        "class Rash(InfoNCE):\n    learning_rate: float = setting(0.01, search=[1e4, 0.02, 0.03])\n"
    )
    command = [
        "plugins=rash.py",
        "model=rash",
        "task=retrieval",
        "model.hidden=[8]",
        "model.epochs=8",
        "tune=7",
        "workers=1",
    ]
    search = written(succeeded(cli(*command))[1], "search.json")
    assert [each.get("model.epochs") for each in search["trials"]].count(2) == 6
    assert "model.epochs" not in search["winner"]
    failed = [each for each in search["trials"] if each["score"] is None]
    assert failed == [each for each in search["trials"] if each.get("model.learning_rate") == 1e4] != []
    assert "diverged" in failed[0]["error"]
    assert succeeded(cli(*command))[2].count("and 0 are missing") == 2


def test_all_seeds_of_a_sweep_share_one_search_under_a_launcher(spawn, tmp_path):
    process = spawn("-m", *CCA, "tune=3", "seed=0,1", "hydra/launcher=joblib", "hydra.launcher.n_jobs=2")
    _, err = process.communicate()
    assert process.returncode == 0, err
    assert err.count("0 trials are in the store and 3 are missing") == 1
    assert len(list(tmp_path.glob("outputs/trial-*"))) == 3
    assert list(tmp_path.glob("outputs/transfer-*/search.json"))


def test_a_search_leaves_a_subclass_of_cca_whole_fits(cli):
    Path("sub.py").write_text("from corrnet_lab import CCA\nclass Sub(CCA):\n    n_components = 5\n")
    succeeded(cli("plugins=sub.py", "model=sub", "dataset=digits", "task=mnist_reconstruction", "tune=3", "workers=1"))


def test_rows_that_borrow_a_winner_keep_it_on_other_data_and_rows_with_no_score_are_not_searched():
    def searches(name, *overrides):
        with composing():
            return Searches([read_experiment(EXPERIMENTS / f"{name}.yaml")], Expansion(list(overrides)))

    borrowing = searches("wiw_retrieval", "dataset=wiw")
    assert (len(borrowing.accounts), borrowing.wanted) == (21, {})
    assert len(searches("dpcca_simlex").accounts) == 24
    assert searches("wiw_stats", "tune=3").wanted == {}
    assert {each.name.rpartition("/")[2] for each in searches("table4", "tune=3").wanted.values()} == {"cca", "nkcca"}


def test_no_trial_has_more_dimensions_than_its_benchmark_offers():
    with composing():
        request = Request.of(["task=classification", "model=cca"], 12)
        plans = trials_of(request, request.first_trial())
    assert {plan.config["model"]["n_components"] for plan in plans} == {10, 20, 30}


def test_a_dry_run_counts_the_trials_and_runs_none(cli):
    assert succeeded(cli(*CCA, "tune=5", "dry_run=true"))[1].splitlines()[-1].split()[3:5] == ["0", "5"]
    assert not trials()


def test_embed_searches_inside_its_folds_and_keeps_what_was_given(cli):
    for name, view in zip("ab", paired(), strict=True):
        np.save(name, view)
    command = ["task=embed", "model=cca", "dataset.views=[a.npy,b.npy]", "model.standardize=false", "tune=4"]
    record = written(succeeded(cli(*command))[1], "record.json")
    assert (record["config"]["task"]["tune"], record["config"]["model"]["standardize"]) == (4, False)
    assert not trials()


def test_an_experiment_tunes_every_row_but_those_that_say_not_to(cli):
    Path("tuned.yaml").write_text(TABLE)
    assert "Tuned       0       5" in succeeded(cli("-m", "experiment=tuned.yaml", "dry_run=true"))[1]
    _, out, _ = succeeded(cli("-m", "experiment=tuned.yaml", "workers=1"))
    stored = json.loads(Path("results/records/tuned.json").read_text())
    ((key, search),) = stored["searches"].items()
    assert stored["runs"][key][0]["metrics"]["val_r1"] == pytest.approx(search["score"])
    assert "Mean rank" in out
    assert "a search of 4 trials" in Path("results/tuned.md").read_text(encoding="utf-8")
    assert Path("results/tuned.png").exists()
    assert not Path("results/tuned").exists()
    succeeded(cli("verify=tuned.yaml", "workers=1"))


def test_one_command_puts_a_plug_in_on_the_leaderboard_and_refits_no_other_row(cli, real_words_and_images):
    shutil.copy(EXAMPLES / "barlow.py", ".")
    Path("ridge.py").write_text("from corrnet_lab import CCA\nclass Ridge(CCA):\n    deterministic = True\n")
    succeeded(cli("-m", "experiment=leaderboard", "plugins=ridge.py", "columns=[word_retrieval,SimLex]", "workers=1"))
    assert set(load_runs()["model"]) == {"ridge"}
    assert len(trials()) == 12
    ours, committed = (
        pd.read_csv(path, index_col=["row", "column"])["mean"]
        for path in ("results/leaderboard_ridge.csv", RESULTS / "leaderboard.csv")
    )
    assert ours["ridge"].to_dict() == pytest.approx(
        ours["CCA"].to_dict(), abs=0.3
    )  # the same search, and so the same winner
    assert ours.drop("ridge").to_dict() == committed.loc[:, ["Word retrieval", "SimLex"]].to_dict()
    assert (
        succeeded(cli("-m", "experiment=leaderboard", "plugins=barlow.py", "columns=simlex", "dry_run=true"))[1].count(
            " 0  -"
        )
        == 8
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tune=0"], "tune=0 is not valid"),
        (["tune=many"], "tune='many' is not valid"),
        (["tune=3", "model=raw"], "nothing to tune"),
        (["tune=3", *CCA, "rank_by=transfer"], "needs a validation metric"),
        (["tune=2", *CCA, "rank_by=val_nothing"], "no metric rank_by='val_nothing'"),
        (["tune=2", *CCA, "task=cldc", "dataset=digits"], "Every trial failed. The first: This task needs parallel"),
        (["-m", "experiment=leaderboard", "add=ncca", "columns=mfaet"], "no column 'mfaet'. Did you mean 'mfeat'"),
        (["-m", "experiment=table3,table4", "add=ncca"], "one bundled experiment"),
    ],
)
def test_a_mistake_is_named(arguments, message, cli):
    code, _, err = cli(*arguments)
    assert code == 1
    assert message in err
