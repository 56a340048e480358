"""A user's models, datasets, tasks and tuned files, through the command line."""

import json
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest
from samples import paired

from corrnet_lab import CorrNetLabError, load, load_runs, use_plugins
from corrnet_lab.cli import measuring

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
BARLOW = ["plugins=barlow.py", "model=barlow"]
QUICK = ["model.epochs=2", "model.hidden=[8]", "model.n_components=3"]
NOISY = """
import numpy as np
from corrnet_lab import MultiViewModel, Task, setting
from helper import SCALE

class Noisy(MultiViewModel):
    def _fit(self, data):
        self.weights_ = SCALE * np.random.normal(size=(data.views[0].shape[1], 2))

    def _encoder(self, view):
        return lambda rows: rows @ self.weights_

class Seeded(Noisy):
    random_state: int = 7

class Spread(Task):
    power: int = setting(2)

    def evaluate(self, model, data):
        return {"spread": (model.transform(data.test.views)[0] ** self.power).mean(), "luck": np.random.random()}
"""


@pytest.fixture(autouse=True)
def examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    yield
    use_plugins([])


def succeeded(result):
    assert result[0] == 0, result[2]
    return result[1]


def finished(process):
    out, err = process.communicate()
    return succeeded((process.returncode, out, err))


def folder_of(out):
    return Path(out.rpartition("Run folder: ")[2].strip())


def test_the_manual_shows_the_example():
    assert (EXAMPLES / "barlow.py").read_text() in (EXAMPLES.parent / "plugins.md").read_text()


def test_a_plug_in_has_a_name_help_and_checks_only_while_it_is_named(cli):
    assert "barlow                Barlow Twins (Zbontar" in cli("plugins=barlow.py", "--help")[1]
    assert "redundancy between units. Valid: a number. Search: 0.0001 to 1, logarithmic." in cli(*BARLOW, "--help")[1]
    assert "off_diagonal='x' is not valid" in cli(*BARLOW, "model.off_diagonal=x")[2]
    assert "There is no model 'barlow'" in cli("model=barlow")[2]


@pytest.mark.parametrize("task", ["transfer", "retrieval", "mnist_correlation", "mnist_reconstruction"])
def test_a_plug_in_model_runs_on_a_plug_in_dataset(cli, task):
    out = succeeded(cli("plugins=[barlow.py,waves.py]", "model=barlow", "dataset=waves", f"task={task}", *QUICK))
    assert "-barlow-waves-" in out


def test_a_plug_in_is_concatenated_saved_and_applied(cli, tmp_path):
    for name, view in zip("ab", paired(60), strict=True):
        pd.DataFrame(view).add_prefix(name).to_csv(f"{name}.csv", index=False)
    parts = ["model=concatenation", "model.first=barlow", "model.second=cca", "task.adapt=[hidden,n_components]"]
    fitted = folder_of(succeeded(cli("plugins=barlow.py", *parts, "task=embed", "dataset.views=[a.csv,b.csv]")))
    apply = ["task=apply", f"checkpoint={fitted}", "dataset.views=[a.csv,null]"]
    applied = folder_of(succeeded(cli("plugins=barlow.py", *apply)))
    assert (applied / "embedding_a.csv").read_text() == (fitted / "embedding_a.csv").read_text()
    assert "holds a 'Barlow'. Name the file that defines it, as plugins=FILE" in cli(*apply)[2]
    sys.path.append(str(tmp_path))
    try:
        with pytest.raises(CorrNetLabError, match="holds a 'Barlow'"):
            load(fitted / "model.safetensors")
    finally:
        sys.path.pop()
    assert "barlow" not in sys.modules


def test_a_run_follows_the_seed_and_the_users_code_and_is_pruned_once_that_changes(spawn, cli):
    Path("code").mkdir()
    Path("code/noisy.py").write_text(NOISY)
    Path("code/helper.py").write_text("from deeper import SCALE")
    Path("code/deeper.py").write_text("SCALE = 1")
    command = ["plugins=code/noisy.py", "model=noisy", "task=spread"]
    finished(spawn("-m", *command, "seed=0,1"))
    Path("code/deeper.py").write_text("SCALE = 3.0")
    finished(spawn(*command))
    runs = load_runs()
    assert runs.spread[2] == pytest.approx(9 * runs.spread[0]) != pytest.approx(9 * runs.spread[1])
    assert runs.luck[0] == runs.luck[2] != runs.luck[1]
    assert set(runs.status) == {"unknown"}
    assert "No run is outdated" in succeeded(cli("runs=prune", "confirm=true"))
    shown = finished(spawn("runs=prune", command[0], stdin=-3))
    assert [name in shown for name in runs.name] == [True, True, False]
    assert len(load_runs()) == 3
    assert "Removed 4 folders" in finished(spawn("runs=prune", "confirm=true", command[0]))
    assert (list(load_runs().name), len(list(Path("outputs/fits").iterdir()))) == ([runs.name[2]], 1)


def test_a_plug_ins_own_random_state_is_the_runs_seed(cli):
    Path("noisy.py").write_text(NOISY.replace("from helper import SCALE", ""))
    assert "random_state: 3" in cli("plugins=noisy.py", "model=seeded", "seed=3", "-c", "job", "--resolve")[1]


def test_an_encoder_is_named_in_a_plug_in_and_its_code_names_the_run(spawn):
    command = ["plugins=nets.py", "model=dcca", "model.encoder=make", "task=retrieval", *QUICK]
    for layer in ("nn.Tanh()", "nn.Dropout(0.1)"):
        Path("nets.py").write_text(
            f"from torch import nn\ndef make(a, b): return nn.Sequential({layer}, nn.Linear(a, b))"
        )
        finished(spawn(*command))
    assert load_runs()["model.encoder"].tolist() == ["make", "make"]


def test_a_name_that_a_plug_in_only_imports_is_no_encoder(cli):
    Path("nets.py").write_text("from os import dup2")
    assert "'dup2' is in no plug-in" in cli("plugins=nets.py", "model=dcca", "model.encoder=dup2")[2]


@pytest.mark.parametrize("launcher", ["joblib", "submitit_local"])
def test_a_launchers_workers_find_a_plug_in(spawn, launcher):
    finished(spawn("-m", *BARLOW, *QUICK, "task=retrieval", "model.off_diagonal=0.1,1", f"hydra/launcher={launcher}"))
    assert sorted(load_runs()["model.off_diagonal"]) == [0.1, 1]


def test_an_installed_package_needs_no_setting_and_a_broken_one_stops_nothing(spawn, monkeypatch, tmp_path):
    (info := tmp_path / "site/waves-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: waves\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[corrnet_lab.plugins]\nwaves = waves:Waves\nbroken = nowhere\n")
    shutil.move("waves.py", "site")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    out, err = spawn("model=cca", "dataset=waves").communicate()
    assert "transfer-cca-waves" in out
    assert "'broken' is left out" in err


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("missing.py", None, "no Python file at 'missing.py'"),
        ("missing", None, "no module 'missing'"),
        ("json.py", "", "Rename the file"),
        ("numpy.py", "", "Rename the file"),
        ("clash.py", "import corrnet_lab\nclass CCA(corrnet_lab.CCA): ...", "are both model=cca"),
    ],
)
def test_a_bad_plug_in_is_named(cli, name, text, message):
    if text is not None:
        Path(name).write_text(text)
    assert message in cli(f"plugins={name}", "model=cca")[2]


def test_a_bad_value_is_reported_without_torch(spawn, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    log = spawn("model=dcca", "model.hidden=[0]").communicate()[1]
    assert "error: hidden=[0] is not valid" in log
    assert not {"torch", "sklearn"} & {line.rpartition("|")[2].strip() for line in log.splitlines()}


SENSORS = """
import pandas as pd
from corrnet_lab import CCA, Dataset, Split, Splits, TwoTowerModel
from corrnet_lab.conformance.samples import paired
from .sizes import ROWS

class Sensors(Dataset):
    device: str = "phone"
    lost: int = 0

    def checksums(self):
        return {}

    def load(self):
        views = paired(ROWS)
        labels = pd.Series(views[0][:, 0] > 0, index=range(ROWS)[::-1])
        return Splits(*[Split(views, labels[self.lost :])] * 3)

class Derived(CCA):
    def _fit(self, data):
        super()._fit(data)

    def _never_called(self):
        import hidden

class IntegerKeys(CCA):
    def _fit(self, data):
        super()._fit(data)
        self.by_view_ = {0: 1}

class Misspelt(TwoTowerModel):
    def los(self, first, second): ...
"""


@pytest.fixture
def sensors():
    Path("lab/lib").mkdir(parents=True)
    for name, text in {"__init__": "", "sizes": "ROWS = 100", "sensors": SENSORS, "lib/hidden": "A = 1"}.items():
        Path(f"lab/{name}.py").write_text(text)
    yield ["plugins=lab/sensors.py", "dataset=sensors"]
    for name in ("lab", "lab.sizes"):
        sys.modules.pop(name, None)


def test_all_that_can_change_a_plug_ins_result_gives_a_new_fit(spawn, sensors):
    finished(spawn("-m", *sensors, "model=derived", "seed=0,1", "dataset.device=phone,watch"))
    Path("lab/lib/hidden.py").write_text("A = 2")
    finished(spawn(*sensors, "model=derived"))
    assert len(list(Path("outputs/fits").iterdir())) == 5
    assert load_runs().transfer.min() > 85


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["model=cca", "dataset.lost=1"], "labels have the shape (99,), and its views [100, 100] rows"),
        (["model=integer_keys"], "by_view_ has a key that is not text"),
        (["model=misspelt"], "abstract method 'loss'"),
    ],
)
def test_a_mistake_in_a_plug_in_is_named(cli, sensors, settings, message):
    assert message in cli(*sensors, *settings)[2]


TUNED = "tuned/mnist_transfer/mnist/cca.yaml"


def with_tuned_file(cli, name, text):
    (path := Path("mine", name)).parent.mkdir(parents=True)
    path.write_text(text)
    return cli("--config-dir", "mine", "model=cca", "task=mnist_transfer", "--cfg", "job")


def test_a_users_tuned_file_wins(cli):
    assert "reg: 0.123" in succeeded(with_tuned_file(cli, TUNED, "# @package _global_\nmodel: {reg: 0.123}"))


@pytest.mark.parametrize(
    ("name", "text", "remedy"),
    [
        (TUNED, "model: {reg: 1}", "first line must be"),
        (TUNED, "# Mine\n# @package _global_\nmodel: {reg: 1}", "first line must be"),
        (TUNED, "# @package _global_\nreg: 1", "under `model:`"),
        (TUNED.replace(".yaml", ".yml"), "# @package _global_\nmodel: {reg: 1}", "end in .yaml"),
        ("tuned/transfer/digit/cca.yaml", "# @package _global_\nmodel: {reg: 1}", "Did you mean 'digits'"),
        ("tuned/digits/transfer/cca.yaml", "# @package _global_\nmodel: {reg: 1}", "TASK/DATASET/MODEL"),
        ("tuned/digits/cca.yaml", "# @package _global_\nmodel: {reg: 1}", "TASK/DATASET/MODEL"),
        ("tuned/mnist_transfer/cca.yaml", "# @package _global_\nmodel: {reg: 1}", "TASK/DATASET/MODEL"),
        ("tuned/mnist_transfer/mnsit/cca.yaml", "# @package _global_\nmodel: {reg: 1}", "Did you mean 'mnist'"),
        ("tuned/mnist_transfer/mnist/CCA.yaml", "# @package _global_\nmodel: {reg: 1}", "Did you mean 'cca'"),
    ],
)
def test_a_tuned_file_without_effect_is_an_error(cli, name, text, remedy):
    code, _, err = with_tuned_file(cli, name, text)
    assert (code, "would have no effect" in err, remedy in err) == (1, True, True)


@pytest.fixture
def bundled_table(cli, monkeypatch, tmp_path):
    """Stands for one of ours, with its committed records."""
    Path("ours").mkdir()
    Path("ours/base.yaml").write_text(
        "title: Base\ndataset: Digits\noverrides: [task=transfer]\nseeds: [0]\ncolumns: {Score: transfer}\n"
        "rows: {CCA: {overrides: [model=cca], paper: [50]}, Raw: {overrides: [model=raw], metrics: [left_to_left]}}"
    )
    succeeded(cli("experiment=ours/base.yaml", "results=committed", "out=elsewhere", "workers=1"))
    monkeypatch.setattr("corrnet_lab.reports.reading.EXPERIMENTS", tmp_path / "ours")
    monkeypatch.setattr(measuring, "RESULTS", tmp_path / "committed")
    return Path("committed/records/base.json")


def test_an_extended_table_reuses_only_the_records_that_still_match(cli, bundled_table):
    records = json.loads(bundled_table.read_text())
    records["runs"]["task=transfer model=raw"][0]["name"] = "of-older-code"
    bundled_table.write_text(json.dumps(records))
    Path("more.yaml").write_text(
        "extends: base\ndatasets: [waves]\nrows: {Mine: {overrides: [model=cca, model.reg=1]}}"
    )
    code, out, err = cli("experiment=more.yaml", "plugins=waves.py", "workers=1")
    assert code == 0, err
    assert "1 committed records" in err
    runs = load_runs()
    assert sorted(zip(runs.dataset, runs.model, strict=True)) == [
        ("digits", "cca"),
        ("digits", "raw"),
        ("waves", "cca"),
        ("waves", "cca"),
        ("waves", "raw"),
    ]
    assert f"{runs[(runs.dataset == 'waves') & (runs.model == 'raw')].left_to_left.item():.2f}" in out
    assert "stand-in" not in out
    assert "plugins=waves.py" in Path("results/more.md").read_text()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("extends: table44", "Did you mean 'table4'"),
        ("extends: table4\nrows: {CCA: {overrides: [model=raw]}}", "has a row 'CCA' already"),
        ("extends: table4\noverrides: [model=raw]", "would make a label false"),
        ("extends: table4\nrows: {Mine: [model=raw]}", "must have the form"),
        ("extends: table4\ndatasets: waves", "must be a list"),
    ],
)
def test_a_bad_extension_is_named(cli, text, message):
    Path("more.yaml").write_text(text)
    assert message in cli("experiment=more.yaml", "dry_run=true")[2]
