import json
from pathlib import Path

import pytest
from embedding import NO_REFITS


@pytest.fixture
def run(cli, monkeypatch):
    """Returns the run's folder and its record. It spares the refits and the drawing, which have their own tests."""
    monkeypatch.setattr("corrnet_lab.reports.html.plots.rendered", lambda figure, kind: b"")

    def succeed(*arguments, task="embed"):
        model = [] if task == "apply" or any(each.startswith("model=") for each in arguments) else ["model=cca"]
        code, out, err = cli(f"task={task}", *model, *[NO_REFITS] * (task == "embed"), *arguments)
        assert code == 0, err
        folder = Path(out.rpartition("Run folder: ")[2].strip())
        return folder, json.loads((folder / "record.json").read_text())

    return succeed
