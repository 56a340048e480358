import logging
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from encoders import stand_in_encoders
from hypothesis import settings
from samples import with_third_view
from serving import Mirror, serving

from corrnet_lab.data import pinned, transfer
from corrnet_lab.data.derived import DERIVED
from corrnet_lab.data.mnist import SOURCE
from corrnet_lab.data.sources import PinnedFile, find
from corrnet_lab.models.base import MultiViewModel

ROOT = Path(__file__).parents[1]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")

# Tests change the working directory, so relative data folders are pinned first.
os.environ["CORRNET_DATA"] = os.pathsep.join(
    str(Path(folder).resolve()) for folder in os.environ.get("CORRNET_DATA", "").split(os.pathsep) if folder
)
# This is no address, so a download fails at once, in any process, unless the test has set up its own server.
os.environ["CORRNET_MIRROR"] = "tests never download"


@pytest.fixture(scope="session")
def real_mnist():
    """Tests never download."""
    if SOURCE.missing():
        pytest.skip("needs MNIST: set CORRNET_DATA to the folder that holds MNIST/raw")


@pytest.fixture
def real_documents(tmp_path, monkeypatch):
    _with_real_files("cldc/*", tmp_path, monkeypatch)


@pytest.fixture
def real_transliterations(tmp_path, monkeypatch):
    _with_real_files("translit/*", tmp_path, monkeypatch)


@pytest.fixture
def real_words_and_images(tmp_path, monkeypatch):
    for pattern in ("words/*", "multi30k/*", "wiw/mulberry/*", "wiw/emoji/*"):
        _with_real_files(pattern, tmp_path, monkeypatch)
    if missing := [path for path in DERIVED.values() if not find(path)]:
        pytest.skip(f"needs {missing[0]}: see rebuild=all")


def _with_real_files(pattern, tmp_path, monkeypatch):
    monkeypatch.setenv("CORRNET_CACHE", str(tmp_path / "cache"))
    if missing := pinned.pinned("", pattern).missing():
        pytest.skip(f"needs {missing[0]} and others under CORRNET_DATA")


@pytest.fixture
def third_view(monkeypatch):
    """Lets tests that fit two views cover the models that need three."""
    fit = MultiViewModel.fit
    monkeypatch.setattr(
        MultiViewModel, "fit", lambda self, views, y=None, **more: fit(self, with_third_view(self, views), y, **more)
    )


@pytest.fixture
def data_folder(tmp_path, monkeypatch, pin):
    """An empty CORRNET_DATA, with an empty cache and nothing to download."""
    monkeypatch.setenv("CORRNET_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("CORRNET_CACHE", str(tmp_path / "cache"))
    pin({})
    return tmp_path / "data"


@pytest.fixture
def pin(monkeypatch):
    """Replaces the table of downloads by {path: (url, sha256, n_members)}, with any sizes after those."""

    def replace(files):
        monkeypatch.setattr(pinned, "_table", lambda: [PinnedFile(path, *rest) for path, rest in files.items()])

    return replace


@pytest.fixture
def waits(monkeypatch):
    """The seconds that downloads would have waited before trying again."""
    monkeypatch.setattr(transfer, "sleep", (seconds := []).append)
    return seconds


@pytest.fixture
def mirror(tmp_path, monkeypatch, waits):
    """A `Mirror` of an empty folder."""
    (folder := tmp_path / "mirror").mkdir()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("CORRNET_MIRROR")
    with serving(Mirror(folder)) as server:
        yield server


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs the command line in this process, in an empty folder. Returns (exit code, stdout, stderr)."""
    from corrnet_lab.cli.main import main

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(logging.getLogger("corrnet_lab"), "handlers", [])  # its handler must not outlive the capture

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


@pytest.fixture
def mean_colour_network(monkeypatch):
    """Replaces timm, whose weights are a download, by a network that gives a picture's mean colour from -1 to 1."""
    network = torch.nn.Sequential(torch.nn.AdaptiveAvgPool2d(1), torch.nn.Flatten())
    network.pretrained_cfg = {"mean": [0.5] * 3, "std": [0.5] * 3}
    monkeypatch.setitem(sys.modules, "timm", SimpleNamespace(create_model=lambda *names, **options: network))


@pytest.fixture
def encoded(monkeypatch, tmp_path):
    """All that the stand-in encoders read, with an empty cache and in an empty folder."""
    monkeypatch.setenv("CORRNET_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    return stand_in_encoders(monkeypatch)
