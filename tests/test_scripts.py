"""What the scripts ask pip for. The interpreter is a fake, so nothing is installed."""

import os
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from corrnet_lab.runs.history import recorded_runs

ROOT = Path(__file__).parents[1]
# Makes itself the environment's interpreter, and notes its other calls.
PYTHON = """#!/usr/bin/env bash
if [ "$2" = venv ]; then mkdir -p "$4/bin"; cp "$0" "$4/bin/python"; exit; fi
if [ "$1" = -c ]; then exit; fi
printf '<%s>' "$@"; echo
[ -z "$FAIL" ]
"""


@pytest.fixture
def clone(tmp_path):
    shutil.copytree(ROOT / "scripts", (folder := tmp_path / "a clone") / "scripts")
    for name in ("pyproject.toml", "constraints.txt", ".python-version"):
        shutil.copy(ROOT / name, folder)
    (folder / "python").write_text(PYTHON)
    (folder / "python").chmod(0o755)
    return folder


def installs(clone, script, *arguments, **variables):
    """The arguments of each call to pip."""
    environment = {"PATH": os.environ["PATH"], "PYTHON": str(clone / "python")} | variables
    done = subprocess.run([clone / "scripts" / script, *arguments], env=environment, capture_output=True, text=True)
    assert (done.returncode != 0) == ("FAIL" in variables), done.stderr
    return [line.replace(str(clone), ".") for line in done.stderr.splitlines() if line.startswith("<-m><pip>")]


@pytest.mark.parametrize(
    ("command", "target"),
    [
        ("run", "."),
        ("run verify=table4", "."),
        ("run -m experiment=all dry_run=true", "."),
        ("run -m experiment=all", ".[sources,pretrained]"),
        ("run rebuild=vectors_en", ".[sources]"),
        ("run -m hydra/launcher=submitit_slurm", ".[submitit]"),
        ("run -m hydra/launcher=joblib hydra/sweeper=optuna", ".[joblib,optuna]"),
        ("install sources", ".[sources]"),
        ("test", ".[dev]"),
        ("bench", ".[bench]"),
    ],
)
def test_a_script_installs_what_it_needs_once(clone, command, target):
    (call,) = installs(clone, *command.split())
    assert call.endswith(f"<--constraint><./constraints.txt><--editable><{target}>")
    assert installs(clone, *command.split()) == installs(clone, "run") == []


def test_an_install_is_repeated_after_a_failure_or_a_change(clone):
    assert len(installs(clone, "run", FAIL="1")) == len(installs(clone, "run")) == len(installs(clone, "test")) == 1
    (clone / "constraints.txt").write_text("numpy==2.3\n")
    assert len(installs(clone, "run")) == len(installs(clone, "test")) == 1


def test_the_constraints_can_be_left(clone):
    (call,) = installs(clone, "run", CORRNET_CONSTRAINTS="")
    assert "constraint" not in call


def test_every_floor_is_the_version_that_is_tested():
    pins = dict(line.split("==") for line in (ROOT / "constraints.txt").read_text().splitlines() if line[0] != "#")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for group in [project["dependencies"], *project["optional-dependencies"].values()]:
        for needed in map(Requirement, group):
            assert needed.name == "corrnet-lab" or f">={pins[needed.name]}" in map(str, needed.specifier)


def test_the_committed_records_were_made_with_the_pinned_versions():
    pins = dict(line.split("==") for line in (ROOT / "constraints.txt").read_text().splitlines() if line[0] != "#")
    used = {
        (name, version.partition("+")[0])
        for _, record in recorded_runs(ROOT / "results")
        for name, version in (*record["versions"].items(), *record["fit"].get("versions", {}).items())
        if name != "python"
    }
    assert used == {(name, pins[name]) for name, _ in used} > set()
