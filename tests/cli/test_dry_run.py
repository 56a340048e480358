"""`dry_run=true`, which may neither download, build, run nor write."""

import json
import re

import pytest

from corrnet_lab.bundled import RESULTS


@pytest.fixture(autouse=True)
def _on_a_new_machine(tmp_path, monkeypatch):
    monkeypatch.setenv("CORRNET_DATA", "")
    monkeypatch.setenv("CORRNET_CACHE", str(tmp_path / "cache"))


def test_a_table_costs_what_its_records_took(cli, tmp_path):
    runs = json.loads((RESULTS / "records/table7.json").read_text(encoding="utf-8"))["runs"]
    seconds = sum(sum(record["seconds"].values()) for records in runs.values() for record in records)
    code, out, _ = cli("-m", "experiment=table7", "dry_run=true", "workers=2", "device=cpu")
    assert code == 0
    assert re.search(r"MNIST: [\d.]+ MB", out)
    assert re.search(rf"Total +0 +12 +{seconds / 60:.0f} min", out)
    assert f"About {seconds / 120:.0f} min with 2 at a time" in out
    assert not list(tmp_path.iterdir())


def test_derived_files_are_listed_and_not_built(cli, tmp_path):
    code, out, _ = cli("task=simlex", "model=cca", "dry_run=True")
    assert code == 0
    assert "To build" in out
    assert "vectors_en" in out
    assert not list(tmp_path.iterdir())


def test_a_sweep_tells_stored_runs_from_missing_ones(cli, tmp_path):
    cli("model=cca", "model.reg=1")
    before = set(tmp_path.rglob("*"))
    out = cli("-m", "model=cca", "model.reg=1,2", "dry_run=true")[1]
    assert out.startswith("Nothing would be downloaded.")
    assert re.search(r"model.reg=1 +1 +0 +-\n.*model.reg=2 +0 +1 +1 with no recorded time", out)
    assert set(tmp_path.rglob("*")) == before


def test_tables_that_share_runs_count_them_once(cli):
    out = cli("-m", "experiment=table3,table5", "dry_run=true", "device=cpu")[1]
    first, second, total = map(int, re.findall(r"^(?:table\d|Total) +0 +(\d+)", out, re.MULTILINE))
    assert total == first + second - 3  # MAE under RMSProp
