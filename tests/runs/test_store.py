import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import corrnet_lab
from corrnet_lab import CorrNet

QUICK = ["model.epochs=2", "model.n_components=4"]


def records(folder):
    return [json.loads(path.read_text()) for path in sorted(folder.rglob("record.json"))]


def fits(folder):
    return list(folder.glob("outputs/fits/*"))


def test_a_record_says_what_ran_on_what(cli, tmp_path):
    code, out, _ = cli(*QUICK, "seed=3")
    (record,) = records(tmp_path)
    assert code == 0
    assert f"Run folder: {Path('outputs', record['name'])}" in out
    assert record["config"]["model"]["random_state"] == record["config"]["seed"] == 3
    assert {"left_to_right", "right_to_left", "sum_correlation", "canonical_correlation"} < record["metrics"].keys()
    assert min(record["seconds"]["fit"], record["seconds"]["evaluate"]) > 0
    assert len(record["data"]["digits.csv.gz"]) == 64
    assert record["code"]["version"] == corrnet_lab.__version__
    assert all([record["versions"]["torch"], record["hardware"]["cores"]])
    assert str(tmp_path) not in json.dumps(record)
    assert corrnet_lab.load(fits(tmp_path)[0] / "model.safetensors").n_components == 4


def test_the_three_tasks_share_one_fit(cli, tmp_path, monkeypatch):
    cli(*QUICK, "task=mnist_transfer", "dataset=digits")
    monkeypatch.setattr(CorrNet, "fit", lambda *arguments, **options: pytest.fail("fitted again"))
    assert cli(*QUICK, "task=mnist_correlation", "dataset=digits")[0] == 0
    assert cli(*QUICK, "dataset=digits", "task=mnist_reconstruction")[0] == 0
    assert (len(records(tmp_path)), len(fits(tmp_path))) == (3, 1)


def test_only_what_can_change_a_result_makes_a_new_run(cli, tmp_path):
    for same in ([], ["model.corr_weight=2"], ["device=cpu"], ["results=elsewhere"]):
        cli(*QUICK, *same)
    assert len(records(tmp_path)) == 1
    for other in ("seed=1", "model.corr_weight=2.5"):
        cli(*QUICK, other)
    assert len(records(tmp_path)) == len(fits(tmp_path)) == 3


def test_a_stored_run_is_served_without_loading_any_heavy_library(cli, spawn, monkeypatch):
    _, first, _ = cli(*QUICK)
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    again, log = spawn(*QUICK).communicate()
    assert again == first
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert imported & {"hydra", "torch", "sklearn", "scipy", "pandas"} == {"hydra"}


def test_a_run_is_named_by_the_code_that_computes_it_and_no_other(tmp_path):
    package = shutil.copytree(Path(corrnet_lab.__file__).parent, tmp_path / "corrnet_lab")
    script = "from corrnet_lab.digest import source_digest as d; print(*map(d, __import__('sys').argv[1:]))"
    modules = ["models.autoencoders.corrnet", "models.linear.cca", "tasks.transfer", "data.documents.wikinews"]

    def digests():
        command = [sys.executable, "-B", "-c", script, *(f"corrnet_lab.{module}" for module in modules)]
        return subprocess.check_output(command, cwd=tmp_path).split()

    def changed_by(file, old, new):
        before, text = digests(), (package / file).read_text()
        assert old in text
        (package / file).write_text(text.replace(old, new, 1))
        return [a != b for a, b in zip(before, digests(), strict=True)]

    assert changed_by("training/optimizers.py", "DECAY = 0.9", "DECAY = 0.8") == [True, False, False, False]
    assert changed_by("tasks/correlation.py", "reg=0", "reg=1") == [False, False, True, False]
    assert changed_by("data/documents/labelled.py", "SHARE = 0.3", "SHARE = 0.4") == [False, False, False, True]
    assert changed_by("models/base.py", '"""The', '# A comment.\n"""Reworded: the') == [False] * 4
    assert changed_by("runs/fitting.py", "model.fit(views,", "model.fit(views[::-1],") == [True] * 4
    assert changed_by("models/neural.py", "The width of the codes.", "Reworded.") == [False] * 4
    assert changed_by("errors.py", "Did you mean", "Try") == [False] * 4
    assert changed_by("cli/usage.py", "Train", "Fit") == [False] * 4


def test_a_killed_run_resumes_and_gives_the_same_result(cli, spawn, tmp_path):
    long = ["model.epochs=300", "model.compile=false", "task=mnist_reconstruction", "dataset=digits"]
    process = spawn(*long)
    while not list(tmp_path.glob("outputs/fits/*/checkpoint.safetensors")):
        assert process.poll() is None
        time.sleep(0.02)
    process.kill()
    process.wait()
    assert records(tmp_path) == []
    assert "Resuming after epoch" in cli(*long)[2]
    assert "Resuming" not in cli(*long, "out=unbroken")[2]
    assert records(tmp_path / "outputs")[0]["metrics"] == records(tmp_path / "unbroken")[0]["metrics"]
    assert {path.name for path in fits(tmp_path)[0].iterdir()} == {"model.safetensors", "fit.json"}


def test_parallel_runs_fit_once_and_agree(spawn, tmp_path):
    tasks = ["transfer", "transfer", "mnist_correlation"]
    processes = [spawn("model.epochs=150", "dataset=digits", f"task={task}") for task in tasks]
    outs, logs = zip(*(process.communicate() for process in processes), strict=True)
    assert [process.returncode for process in processes] == [0, 0, 0]
    assert "".join(logs).count("Fitting") == 1
    assert outs[0] == outs[1]
    first, second = records(tmp_path)
    assert first["metrics"]["sum_correlation"] == second["metrics"]["sum_correlation"]


def test_a_metric_that_is_not_a_number_is_never_recorded(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("corrnet_lab.tasks.correlation.effective_dimension", lambda codes: float("nan"))
    code, _, err = cli("model=cca")
    assert (code, records(tmp_path)) == (1, [])
    assert "effective_dimension came out as nan" in err
