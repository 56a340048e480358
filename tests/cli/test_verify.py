"""`verify=`, on small experiments with the bundled digits."""

import copy
import json
import shutil
from pathlib import Path

import pytest

from corrnet_lab.bundled import EXPERIMENTS, RESULTS
from corrnet_lab.reports.reading import read_experiment
from corrnet_lab.reports.results import Results
from corrnet_lab.reports.verification import compare

MINE = """
title: My table
dataset: Digits
overrides: [model.n_components=4]
columns: {Accuracy: left_to_right, Seconds: fit_seconds}
rows:
  CCA: {overrides: [model=cca]}
  KCCA: {overrides: [model=nkcca, model.n_landmarks=50]}
"""
VERIFY = ("verify=mine.yaml", "workers=1")


@pytest.fixture
def recorded(cli):
    Path("mine.yaml").write_text(MINE)
    assert cli("-m", "experiment=mine.yaml", "workers=1", "model.reg=0.1")[0] == 0
    shutil.copytree("results", "copy")


def files_under(*folders):
    return {path: path.read_bytes() for folder in folders for path in Path(folder).rglob("*") if path.is_file()}


def edit_records(change):
    content = json.loads((path := Path("copy/records/mine.json")).read_text())
    change(content)
    path.write_text(json.dumps(content))


@pytest.mark.usefixtures("recorded")
def test_true_records_pass_without_the_store_and_nothing_is_left_or_changed(cli):
    for path in Path("outputs").glob("*/record.json"):
        path.write_text("{}")
    before = files_under("results", "outputs")
    code, out, err = cli(*VERIFY)
    assert (code, out) == (0, "mine: all 2 cells agree with the records.\n")
    assert "0 runs are in the store and 4 are missing" in err
    assert files_under("results", "outputs") == before
    assert "Total       0       4" in cli(*VERIFY, "dry_run=true")[1].replace("mine.yaml", "Total")


@pytest.mark.usefixtures("recorded")
def test_a_raised_record_fails_even_if_its_table_was_rewritten(cli):
    def raised(content):
        list(content["runs"].values())[1][2]["metrics"]["left_to_right"] += 6

    edit_records(raised)
    assert "copy/mine.md' differs from its records" in cli(*VERIFY, "results=copy")[1]
    cli("report=mine.yaml", "results=copy")
    code, out, _ = cli(*VERIFY, "results=copy")
    assert (code, len(out.splitlines())) == (1, 2)
    assert "KCCA, Accuracy: " in out


@pytest.mark.usefixtures("recorded")
def test_an_edited_or_missing_table_fails_and_other_line_endings_do_not(cli):
    Path("copy/mine.csv").write_text(Path("copy/mine.csv").read_text().replace("KCCA", "CorrNet"))
    Path("copy/mine.md").write_bytes(Path("copy/mine.md").read_bytes().replace(b"\n", b"\r\n"))
    Path("copy/mine.tex").unlink()
    code, out, _ = cli(*VERIFY, "results=copy")
    assert (code, out.splitlines()[1:]) == (
        1,
        ["  'copy/mine.csv' differs from its records.", "  'copy/mine.tex' is missing."],
    )

    edit_records(lambda content: content.update(changes=["task._target_=os.getcwd"]))
    assert "The records name code to run" in cli(*VERIFY, "results=copy")[2]


def committed(name):
    return Results.read(name, read_experiment(EXPERIMENTS / f"{name}.yaml"), RESULTS)


def altered(results, change, only=""):
    runs = copy.deepcopy(results.runs)
    for key, records in runs.items():
        for record in records * (only in key):
            change(record)
    return Results(results.source, results.experiment, runs, results.changes)


def scaled(factor):
    return lambda record: record.update(metrics={name: factor * value for name, value in record["metrics"].items()})


@pytest.mark.parametrize("name", ["table1", "table8", "table9", "figure3", "figure5", "leaderboard", "wiw_stats"])
def test_each_kind_of_committed_table_agrees_with_itself_and_not_with_its_double(name):
    results = committed(name)
    assert compare(results, results).faults == []
    assert compare(results, altered(results, scaled(2))).faults


def test_six_points_on_any_value_of_table_4_are_found():
    true = committed("table4")
    for cell in true.cells():
        for seeds in ([0], [len(cell.values) - 1], [0, 1, 2]):

            def raised(record, cell=cell, seeds=seeds):
                record["metrics"][cell.place.metric] += 6 * (record["config"]["seed"] in seeds)

            (fault,) = compare(altered(true, raised, " ".join(cell.place.overrides)), true).faults
            assert fault.startswith(f"{cell.place.row}, {cell.place.column}: ")


def test_one_flipped_rank_in_a_repeated_fit_is_no_fault():
    def flipped(record):
        record["metrics"]["all_vn"] += 0.03 * (record["config"]["seed"] == 0)

    true = committed("table12")
    assert compare(true, altered(true, flipped, "deep_corrnet")).faults == []


def test_on_another_machine_random_cells_may_move_within_their_spread_and_others_only_by_rounding():
    true = committed("table4")
    assert not compare(true, altered(true, scaled(1.01), "model=mae")).faults
    assert len(compare(true, altered(true, scaled(1.09), "model=mae")).faults) == 2
    assert not compare(true, altered(true, scaled(1.0003), "model=cca")).faults
    assert len(compare(true, altered(true, scaled(1.001), "model=cca")).faults) == 2


def test_a_rebuilt_input_is_named_and_widens_the_bound_and_any_other_input_is_a_fault():
    def with_other(name, factor):
        return altered(true, lambda record: (scaled(factor)(record), record["data"].update({name: "0"})), "model=cca")

    true = committed("table12")
    near, far = (compare(true, with_other("derived vectors_en", factor)) for factor in (1.015, 1.03))
    assert (near.faults, len(far.faults)) == ([], 5)
    assert "vectors_en" in near.notes[0]
    assert "'ratings' is not the recorded one" in compare(true, with_other("ratings", 1)).faults[0]


def test_a_failed_rerun_and_other_nearest_words_are_faults():
    def failed(record):
        record.clear()
        record["error"] = "It diverged."

    def other_words(record):
        record["examples"]["nearest"] = {query: {"en": ["the"]} for query in record["examples"]["nearest"]}

    table4, table9 = committed("table4"), committed("table9")
    assert [fault[-13:] for fault in compare(table4, altered(table4, failed, "mae")).faults] == ["rerun failed."] * 2
    assert "nearest words" in compare(table9, altered(table9, other_words)).faults[0]
