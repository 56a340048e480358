import ast
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from samples import paired

import corrnet_lab

ROOT = Path(__file__).parents[1]
# A module may import from its own layer and from those before it.
LAYERS = [
    "errors",
    "checks",
    "files",
    "archive",
    "bundled",
    "declaring",
    "tuning",
    "seeding",
    "source_code",
    "outline",
    "plugins",
    "registry",
    "digest",
    "numerics",
    "text",
    "training",
    "data",
    "models",
    "inference",
    "conformance",
    "analysis",
    "tasks",
    "runs",
    "reports",
    "cli",
]


def test_imports_point_one_way():
    for path in (ROOT / "corrnet_lab").rglob("*.py"):
        layer = path.relative_to(ROOT).with_suffix("").parts[1]
        for node in ast.walk(ast.parse(path.read_text())):
            if layer != "__init__" and isinstance(node, ast.ImportFrom) and node.module.startswith("corrnet_lab."):
                assert LAYERS.index(node.module.split(".")[1]) <= LAYERS.index(layer), f"{path}: {node.module}"


def test_the_library_does_not_import_hydra_matplotlib_or_torchvision():
    script = "import sys; from corrnet_lab import *; print(*sys.modules)"
    imported = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert imported & {"torch", "hydra", "matplotlib", "torchvision"} == {"torch"}


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="Nothing"):
        _ = corrnet_lab.Nothing


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


def installed(site, *arguments):
    """What the wheel's command prints."""
    script = f"""
from importlib.metadata import entry_points
from corrnet_lab.bundled import CONF
assert CONF.is_relative_to({str(site)!r})
entry_points(group="console_scripts")["corrnet-lab"].load()()
"""
    environment = os.environ | {"PYTHONPATH": str(site)}
    return subprocess.check_output([sys.executable, "-P", "-c", script, *arguments], env=environment, text=True)


def test_a_wheel_runs_outside_the_checkout(site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "left_to_right" in installed(site, "model=cca")
    carried = site / "corrnet_lab/_bundled/results/records"
    assert sorted(path.name for path in carried.iterdir()) == sorted(p.name for p in ROOT.glob("results/records/*"))


def test_the_example_plug_ins_train_apply_and_extend_a_table_from_a_wheel(site, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "docs/examples", tmp_path / "examples"))
    for name, view in zip("ab", paired(100), strict=True):
        pd.DataFrame(view).add_prefix(name).to_csv(f"{name}.csv", index=False)
    out = installed(
        site, "plugins=barlow.py", "model=barlow", "model.epochs=30", "task=embed", "dataset.views=[a.csv,b.csv]"
    )
    assert float(re.search(r"first_correlation +(.*)", out)[1]) > 0.7
    fitted = out.rpartition("Run folder: ")[2].strip()
    installed(site, "plugins=barlow.py", "task=apply", f"checkpoint={fitted}", "dataset.views=[a.csv,null]")
    assert (
        next(Path().glob("outputs/apply*/embedding_a.csv")).read_text() == Path(fitted, "embedding_a.csv").read_text()
    )
    # Tests never download, so the table's own columns get the example's data too.
    Path("mine.yaml").write_text(Path("mine.yaml").read_text() + "overrides: [dataset=waves]\n")
    quick = ["seed=0", "model.epochs=10", "workers=2"]
    table = installed(site, "-m", "experiment=mine.yaml", "plugins=barlow.py,waves.py", *quick)
    assert "Left to Right (waves)" in table
    assert re.search(r"\| CorrNet", table)
    assert float(re.search(r"Barlow Twins[^|]*\| [^\d]*([\d.]+)", table)[1]) > 50  # chance is 25


def test_a_built_in_model_needs_only_its_own_file(site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = (ROOT / "docs/examples/barlow.py").read_text()
    imports = (
        "from corrnet_lab.declaring import setting\nfrom corrnet_lab.models.deep_cca.two_tower import TwoTowerModel"
    )
    copy = shutil.copytree(site, tmp_path / "site")
    (copy / "corrnet_lab/models/barlow.py").write_text(
        source.replace("from corrnet_lab import TwoTowerModel, setting", imports)
    )
    assert "retrieval-barlow-digits" in installed(
        copy, "model=barlow", "model.off_diagonal=1", "model.epochs=1", "task=retrieval"
    )
