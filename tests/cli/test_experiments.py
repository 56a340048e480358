"""Experiments end to end, on the bundled digits."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from joblib.externals.loky import get_reusable_executor

MINE = """
title: My table
dataset: Digits
overrides: [model.n_components=4]
tolerance: 1
columns: {Left to Right: left_to_right, Sum: sum_correlation}
rows:
  CCA: {overrides: [model=cca], paper: [1.5]}
  Net: {overrides: [model.epochs=2]}
  Same net: {overrides: [model.epochs=2, task=mnist_reconstruction, dataset=digits], metrics: [self_mse, cross_mse]}
"""


@pytest.fixture(autouse=True)
def _new_workers():
    """Idle workers would keep an earlier test's working directory."""
    get_reusable_executor(reuse=True).shutdown(kill_workers=True)
    yield
    get_reusable_executor(reuse=True).shutdown(kill_workers=True)


def read_table(path):
    return pd.read_csv(path).set_index(["row", "column"])


def test_a_new_table_needs_no_python_and_is_measured_once(cli, tmp_path):
    Path("mine.yaml").write_text(MINE)
    code, _, err = cli("-m", "experiment=mine.yaml")
    assert (code, err) == (0, "0 runs are in the store and 7 are missing.\n")
    assert len(list(tmp_path.glob("outputs/fits/*"))) == 4  # one CCA, and three seeds of a net that two rows share

    records = [json.loads(path.read_text()) for path in tmp_path.glob("outputs/transfer-corrnet-*/record.json")]
    values, table = [record["metrics"]["left_to_right"] for record in records], read_table("results/mine.csv")
    assert list(table) == ["paper", "mean", "std", "n", "data"]
    expected = [np.mean(values), np.std(values, ddof=1), 3]
    assert table.loc[("Net", "Left to Right"), ["mean", "std", "n"]].tolist() == pytest.approx(expected, abs=1e-6)
    assert table.loc[("CCA", "Left to Right"), ["paper", "n", "data"]].tolist() == [1.5, 1, "paper"]
    assert {record["hardware"]["threads"] for record in records} == {1}

    written = {path: path.read_bytes() for path in Path("results").rglob("*.*")}
    assert cli("-m", "experiment=mine.yaml")[2] == "7 runs are in the store and 0 are missing.\n"
    shutil.rmtree("outputs")
    Path("results/mine.tex").unlink()
    assert cli("report=mine.yaml")[0] == 0
    assert {path: path.read_bytes() for path in written} == written
    assert not Path("outputs").exists()


def test_a_failed_cell_shows_as_failed_and_stops_no_other(cli):
    Path("mine.yaml").write_text(MINE + "  Bad: {overrides: [model.learning_rate=1e6]}\n")
    code, _, err = cli("-m", "experiment=mine.yaml", "seed=0", "workers=1")
    assert code == 1
    assert "model.learning_rate=1e6 seed=0: Training diverged" in err
    assert read_table("results/mine.csv")["n"].tolist() == [1, 1, 1, 1, 1, 1, 0, 0]
    assert "| Bad | failed |" in Path("results/mine.md").read_text()
    assert "Against the paper: incomplete" in Path("results/mine.md").read_text()


def test_a_worker_that_dies_fails_its_own_cell_only(cli, tmp_path, monkeypatch):
    Path("fatal.py").write_text(
        "import os\nfrom corrnet_lab import CCA\n\nclass Fatal(CCA):\n    def _fit(self, data):\n        os._exit(9)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    rows = "  Fatal: {overrides: [model=cca, model._target_=fatal.Fatal]}\n  CCA: {overrides: [model=cca]}\n"
    Path("mine.yaml").write_text(MINE[: MINE.index("  CCA")] + rows)
    code, _, err = cli("-m", "experiment=mine.yaml")
    assert (code, err.count("process was killed")) == (1, 1)
    assert read_table("results/mine.csv")["n"].tolist() == [0, 0, 1, 1]


def test_every_experiment_runs_on_stand_in_data_and_says_so(cli):
    quick = ["dataset=digits", "seed=0", "model.epochs=1", "model.n_landmarks=100", "workers=1"]
    with pytest.warns(UserWarning, match="The data has only"):
        code, _, err = cli("-m", "experiment=all", *quick)
    assert code == 0, err
    assert "another kind of dataset: table8, table9, table10, table11, table12, figure5" in err
    names = [f"table{number}" for number in range(1, 8)] + ["figure3", "figure4"]
    page = Path("results/README.md").read_text()
    for name in names:
        assert set(read_table(f"results/{name}.csv")["data"]) == {"stand-in"}
        assert all("stand-in data" in Path(f"results/{name}.{end}").read_text() for end in ("md", "tex"))
        own_page = Path(f"results/{name}.md").read_text()
        assert f"python run.py -m experiment={name} dataset=digits" in own_page
        assert "Against the paper: not compared" in own_page
        assert f"(<{name}.md>)" in page.partition("Not compared")[2]
    searches = json.loads(Path("results/records/table4.json").read_text())["searches"].values()
    assert [search["name"] for search in searches] == ["mnist_transfer/digits/cca", "mnist_transfer/digits/nkcca"]
    for name in names[-2:]:
        assert Path(f"results/{name}.png").read_bytes().startswith(b"\x89PNG")
        assert Path(f"results/{name}.pdf").read_bytes().startswith(b"%PDF")


def test_a_trial_or_a_failure_replaces_a_finished_table_only_on_request(cli, monkeypatch):
    Path("mine.yaml").write_text(MINE[: MINE.index("  Net")])
    cli("-m", "experiment=mine.yaml", "workers=1")
    finished = {path: path.read_bytes() for path in Path("results").rglob("*.*")}
    assert "python run.py -m experiment=mine.yaml" in Path("results/mine.md").read_text()

    assert "Results folder: outputs" in cli("-m", "experiment=mine.yaml", "workers=1", "model.reg=1")[1]
    assert "model.reg=1" in Path("outputs/results/mine.md").read_text()
    with monkeypatch.context() as broken:
        broken.setattr("corrnet_lab.data.digits.Digits.load", lambda self: 1 / 0)
        assert cli("-m", "experiment=mine.yaml", "workers=1", "out=empty")[0] == 1
    assert "| CCA | failed |" in Path("empty/results/mine.md").read_text()
    assert {path: path.read_bytes() for path in finished} == finished

    cli("-m", "experiment=mine.yaml", "workers=1", "model.reg=1", "results=results")
    assert "model.reg=1" in Path("results/mine.md").read_text()


def test_an_axis_repeats_each_column_and_draws_lines(cli):
    more = "figure: lines\naxis: {label: Ridge, setting: model.reg, values: [0.1, 10]}\n"
    Path("mine.yaml").write_text(MINE[: MINE.index("  Net")] + more)
    assert cli("-m", "experiment=mine.yaml", "workers=1")[0] == 0
    means = read_table("results/mine.csv").loc["CCA", "mean"]
    assert means["Sum, 0.1"] > means["Sum, 10"]
    assert Path("results/mine.png").exists()


def test_someone_elses_readme_is_left_alone(cli):
    shutil.copytree(Path(__file__).parents[2] / "results" / "records", "records")
    Path("README.md").write_text("My project")
    assert cli("report=table3", "results=.")[0] == 0
    assert Path("README.md").read_text() == "My project"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("tolerance", "tolerence", "tolerence"),
        ("title: My table", "", "title"),
        ("rows:", "rows: [", "not a valid experiment"),
        ("  Net:", "  CCA:", "duplicate key"),
        ("[1.5]", "[1, 2, 3]", "more values than there are columns"),
        ("[1.5]", "[high]", "'high'"),
        ("model=cca", "model=ccca", "Did you mean 'cca'?"),
        ("tolerance: 1", "claims: [{says: so, above: [[CCA, Nets]]}]", "'Nets' is unknown"),
        ("[model=cca]", "[seed=1]", "List the seeds"),
        ("tolerance: 1", "figure: reconstructions", "task.examples=true"),
        ("Sum: sum_correlation", "Sum: {mean_of: [Sum]}", "'Sum' is unknown"),
        ("Sum: sum_correlation", "Sum: {panel: Other}", "either a metric or mean_of"),
        ("tolerance: 1", "seeds: [0, 0]", "repeat"),
        ("Sum: sum_correlation", "Sum: {metric: sum_correlation, best: low}", "Did you mean 'lowest'?"),
        ("[1.5]", "[1.5], fitted: [Sum]", "no published value in 'Sum'"),
        ("[1.5]", "[1.5], fitted: [Left to right]", "Did you mean 'Left to Right'?"),
    ],
)
def test_a_mistake_in_the_file_is_named_before_anything_runs(cli, old, new, message):
    Path("mine.yaml").write_text(MINE.replace(old, new))
    code, _, err = cli("-m", "experiment=mine.yaml")
    assert code == 1
    assert message in err
    assert not Path("outputs").exists()
