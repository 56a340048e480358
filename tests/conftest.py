import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from corrnet_lab.data.mnist import SOURCE

ROOT = Path(__file__).parents[1]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")

# Tests change the working directory, so relative data folders are pinned first.
os.environ["CORRNET_DATA"] = os.pathsep.join(
    str(Path(folder).resolve()) for folder in os.environ.get("CORRNET_DATA", "").split(os.pathsep) if folder
)


@pytest.fixture(scope="session")
def real_mnist():
    """Tests never download."""
    if SOURCE.missing():
        pytest.skip("needs MNIST: set CORRNET_DATA to the folder that holds MNIST/raw")


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs the command line in this process, in an empty folder. Returns (exit code, stdout, stderr)."""
    from corrnet_lab.cli.main import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["corrnet-lab", *arguments])
        monkeypatch.setenv("HYDRA_FULL_ERROR", "0")
        code = 0
        try:
            main()
        except SystemExit as stop:
            code = stop.code
        out, err = capsys.readouterr()
        return (1, out, err + code) if isinstance(code, str) else (code, out, err)

    return run


@pytest.fixture
def spawn(tmp_path):
    """Starts `python run.py` as a process of its own, in the same folder as `cli`."""
    started = []

    def start(*arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        started.append(subprocess.Popen([sys.executable, ROOT / "run.py", *arguments], cwd=tmp_path, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()
