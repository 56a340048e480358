"""A user's files as a dataset for the benchmarks' tasks, and what the record then says."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from samples import paired

from corrnet_lab import load, load_runs
from corrnet_lab.analysis.files import Files

FILES = ["dataset.views=[a.csv,b.csv]", "dataset.id_column=id"]
SIDES = ["dataset.labels=kind", "dataset.groups=subject"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    """Sorted by class, with three rows to a subject, a gap, and ten rows that only the first file has."""
    monkeypatch.chdir(tmp_path)
    x, y = paired(300, seed=1)
    order = np.argsort(x[:, 0])
    sides = {
        "id": [f"r{n}" for n in range(300)],
        "kind": np.repeat(["low", "high"], 150),
        "subject": [f"s{n // 3}" for n in range(300)],
    }
    x[order[5], 1] = np.nan
    pd.DataFrame(x[order]).add_prefix("x").assign(**sides).to_csv("a.csv", index=False)
    pd.DataFrame(y[order]).add_prefix("y").assign(id=sides["id"]).drop(range(0, 300, 30)).to_csv("b.csv", index=False)


def test_no_subject_is_in_two_splits_and_none_that_is_held_out_trains_unpaired():
    data = Files(["a.csv", "b.csv"], id_column="id", labels="kind", groups="subject", impute="mean").load()
    table = pd.read_csv("a.csv").set_index("x0")
    rows = [table.loc[split.views[0].x0] for split in (data.train, data.validation, data.test)]
    assert sum(map(len, rows)) == 290
    assert sum(each.subject.nunique() for each in rows) == 100
    assert [each.kind.tolist() for each in rows] == [
        each.labels.tolist() for each in (data.train, data.validation, data.test)
    ]
    unpaired = data._division.training.unpaired[0][0]
    assert 0 < len(unpaired) < 10
    assert set(table.subject[unpaired.x0]) <= set(rows[0].subject)


@pytest.mark.parametrize("model", [["model=cca"], ["model=corrnet", "model.epochs=60"]], ids=["cca", "corrnet"])
def test_the_benchmarks_tasks_share_one_fit_and_find_the_signal(cli, model):
    for task in ("transfer", "retrieval", "mnist_reconstruction"):
        code, out, err = cli(f"task={task}", *model, "model.n_components=3", *FILES, *SIDES, "dataset.impute=mean")
        assert code == 0, err
    runs = load_runs().set_index("task")
    assert runs.transfer["transfer"] > 65
    assert runs.r10["retrieval"] > 50  # chance is 17
    assert "290 rows are paired" in out
    (fit,) = Path("outputs/fits").iterdir()
    assert load(fit / "model.safetensors").fill_values_


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["dataset.drop=[kind,subject]"], "needs labels"),
        (["dataset.labels=kind", "dataset.groups=kind", "dataset.drop=[subject]"], "cannot be divided"),
        ([*SIDES, "model=pcca"], "takes two views and dataset.condition"),
    ],
)
def test_what_transfer_lacks_is_named(cli, settings, message):
    assert message in cli("task=transfer", "model=cca", *FILES, "dataset.impute=mean", *settings)[2]


def test_a_record_states_the_settings_of_the_saved_model(cli):
    cli("task=embed", "model=cca", *FILES, *SIDES, "dataset.impute=mean")
    (folder,) = Path("outputs").glob("embed-*")
    record, used = json.loads((folder / "record.json").read_text()), load(folder / "model.safetensors").get_params()
    assert record["fit"]["settings"] == used == {name: record["config"]["model"][name] for name in used}
    assert record["chosen"] == {"n_components": 5, "reg": used["reg"]}
    assert load_runs()["model.n_components"].item() == 5
    assert f"{folder.name} embed" in cli("runs=list")[1]


def test_a_sweep_keeps_each_error_and_tensorboard_gets_each_fit(cli):
    code, _, err = cli("-m", "model.epochs=0,1", "task=retrieval", "tensorboard=curves")
    assert (code, "errors.txt" in err) == (1, True)
    assert next(Path("outputs/sweeps").glob("*/errors.txt")).read_text().startswith("#0 model.epochs=0")
    assert len(list(Path("curves").glob("corrnet-digits-*/events.*"))) == 1
    assert load_runs()[["model.optimizer", "status"]].to_numpy().tolist() == [["rmsprop", "current"]]
