import ast
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import corrnet_lab

ROOT = Path(__file__).parents[1]
# A module may import from its own layer and from those before it.
LAYERS = [
    "errors",
    "checks",
    "files",
    "archive",
    "digest",
    "numerics",
    "text",
    "training",
    "data",
    "models",
    "inference",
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


def test_a_wheel_runs_outside_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    script = """
from importlib.metadata import entry_points
from corrnet_lab.cli.bundled import CONF
print(CONF)
entry_points(group="console_scripts")["corrnet-lab"].load()()
"""
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    out = subprocess.check_output([sys.executable, "-c", script, "model=cca"], cwd=tmp_path, env=environment, text=True)
    assert out.startswith(str(tmp_path / "site"))
    assert "left_to_right" in out
    carried = tmp_path / "site/corrnet_lab/_bundled/results/records"
    assert sorted(path.name for path in carried.iterdir()) == sorted(p.name for p in ROOT.glob("results/records/*"))
