"""Sweeps and experiments under Hydra's launchers and its Optuna sweeper, and workers that die."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml

LAUNCHERS = [["hydra/launcher=joblib", "hydra.launcher.n_jobs=2"], ["hydra/launcher=submitit_local"]]
EXPERIMENT = """
title: Ridges
dataset: Digits
overrides: [model=cca, model.n_components=5]
columns: {Sum: sum_correlation}
rows:
  Light: {overrides: [model.reg=0.01]}
  Heavy: {overrides: [model.reg=10]}
"""


def finished(process):
    out, err = process.communicate()
    assert process.returncode == 0, err
    return out, err


def metrics(folder):
    return {path.parent.name: json.loads(path.read_text())["metrics"] for path in folder.glob("*/record.json")}


@pytest.mark.parametrize("launcher", LAUNCHERS, ids=["joblib", "submitit"])
def test_an_experiment_and_a_sweep_share_one_store_under_a_launcher(launcher, cli, spawn, tmp_path):
    Path("ridges.yaml").write_text(EXPERIMENT)
    table, log = finished(spawn("-m", "experiment=ridges.yaml", "out=store", *launcher))
    assert "2 are missing" in log
    assert table == cli("-m", "experiment=ridges.yaml", "workers=1")[1]
    assert metrics(tmp_path / "store") == metrics(tmp_path / "outputs")

    stored = {path: path.stat().st_mtime_ns for path in tmp_path.glob("store/*/record.json")}
    finished(spawn("-m", "model=cca", "model.n_components=5", "model.reg=0.01,1", "out=store", *launcher))
    (summary,) = map(pd.read_csv, tmp_path.glob("store/sweeps/*/summary.csv"))
    assert (sorted(summary["model.reg"]), summary["n"].tolist()) == ([0.01, 1], [1, 1])
    assert len(metrics(tmp_path / "store")) == 3
    assert {path: path.stat().st_mtime_ns for path in stored} == stored


@pytest.fixture
def fatal_model(cli, tmp_path, monkeypatch):
    Path("fatal.py").write_text(
        "import os\nclass Fatal:\n    def __init__(self, **settings): os.kill(os.getpid(), 9)\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.syspath_prepend(tmp_path)


def test_a_job_that_dies_under_a_launcher_loses_no_other_record(fatal_model, cli, monkeypatch):
    Path("ridges.yaml").write_text(EXPERIMENT + "  Dies: {overrides: [model._target_=fatal.Fatal]}\n")
    monkeypatch.setattr("submitit.Job._results_timeout_s", 0)  # its wait for a slow file system
    assert "1 cells failed" in cli("-m", "experiment=ridges.yaml", "hydra/launcher=submitit_local")[2]
    assert pd.read_csv("results/ridges.csv")["n"].tolist() == [1, 1, 0]


def test_a_worker_that_dies_in_a_sweep_fails_its_own_job_only(fatal_model, spawn):
    targets = "model._target_=fatal.Fatal,corrnet_lab.models.linear.cca.CCA"
    err = spawn("-m", "model=cca", targets, *LAUNCHERS[0]).communicate()[1]
    assert (err.count("process was killed"), "1 of 2 jobs failed" in err) == (1, True), err
    assert pd.read_csv(next(Path().glob("outputs/sweeps/*/summary.csv")))["n"].tolist() == [1, 0]


@pytest.mark.parametrize("direction", ["minimize", "maximize"])
def test_optuna_is_led_to_the_best_validation_score_and_passes_over_a_failure(direction, cli, tmp_path):
    grid = ["hydra/sweeper=optuna", "hydra/sweeper/sampler=grid", f"hydra.sweeper.direction={direction}"]
    code, _, err = cli("-m", "model=cca", "model.n_components=-1,1,8", *grid)
    assert (code, "1 of 3 jobs failed" in err) == (1, True)
    (folder,) = tmp_path.glob("outputs/sweeps/*")
    best = pd.read_csv(folder / "summary.csv").iloc[0]
    chosen = yaml.safe_load((folder / "optimization_results.yaml").read_text())
    assert chosen["best_params"] == {"model.n_components": best["model.n_components"]} == {"model.n_components": 8}
    assert abs(chosen["best_value"]) == pytest.approx(best["score"])


def test_optuna_searches_an_interval_under_a_launcher_and_keeps_its_study(spawn, tmp_path):
    study = ["hydra/sweeper=optuna", "hydra.sweeper.n_trials=3", "hydra.sweeper.storage=sqlite:///study.db"]
    finished(spawn("-m", "model=cca", "model.reg=tag(log,interval(0.001,10))", *study, *LAUNCHERS[0]))
    assert len(metrics(tmp_path / "outputs")) == 3
    assert (tmp_path / "study.db").stat().st_size


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["hydra/sweeper=optuna", "seed=0,1"], "luckiest seed"),
        (["hydra/sweeper=optuna", "task=transfer,retrieval"], "Give one task="),
        (["hydra/sweeper=optuna", "model.corr_weight=tag(log,interval(0,1))"], "above 0"),
        (["hydra/sweeper=optuna", "task=simlex"], "no validation score"),
        (["hydra/sweeper=optuna", "model=cca", "model.reg=-1,-2", "hydra.sweeper.n_trials=2"], "jobs failed"),
        (["experiment=table3", "hydra/sweeper=optuna"], "runs are fixed"),
        (["experiment=table3", "hydra/launcher=slurm"], "submitit_slurm"),
    ],
)
def test_a_search_or_a_launch_that_makes_no_sense_is_refused(cli, arguments, message):
    code, _, err = cli("-m", *arguments)
    assert (code, message in err) == (1, True), err


KILLED_AT_A_WRITE = """
import os, signal, sys
from corrnet_lab.cli.main import main
writes = iter(range(int(sys.argv.pop(1)), -1, -1))
def cut_short(descriptor):
    if not next(writes):
        os.ftruncate(descriptor, 40)
        os.kill(os.getpid(), signal.SIGKILL)
os.fsync = cut_short
main()
"""


@pytest.mark.parametrize("write", range(3), ids=["model", "fit", "record"])
def test_a_worker_that_is_killed_mid_write_leaves_nothing_corrupt(write, cli, tmp_path):
    killed = subprocess.run([sys.executable, "-c", KILLED_AT_A_WRITE, str(write), "model=cca"], capture_output=True)
    assert killed.returncode == -signal.SIGKILL
    assert (len(list(tmp_path.rglob("*.partial"))), metrics(tmp_path / "outputs")) == (1, {})
    assert cli("model=cca")[0] == cli("model=cca", "out=unbroken")[0] == 0
    assert metrics(tmp_path / "outputs") == metrics(tmp_path / "unbroken")
    assert list(tmp_path.rglob("*.partial")) == []
