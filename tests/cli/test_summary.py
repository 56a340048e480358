"""What a single run prints."""

import sys

import pytest

from corrnet_lab.bundled import RESULTS
from corrnet_lab.cli.printing import summary
from corrnet_lab.runs.records import read_record

HEADLINE = ["left_to_right", "right_to_left"]


def recorded(table, row, **model):
    record = next(
        records[-1] for key, records in read_record(RESULTS / f"records/{table}.json")["runs"].items() if row in key
    )
    record["config"]["model"] |= model
    return record


def test_a_terminal_gets_the_headline_and_the_published_values(monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    lines = list(summary(recorded("table3", "model=mae"), HEADLINE))
    assert [line.split()[0] for line in lines[:2]] == HEADLINE
    assert lines[2:] == [
        "Published (Table 3): left_to_right 64.14, right_to_left 68.88",
        "14 more metrics are in record.json.",
    ]


@pytest.mark.parametrize(
    ("record", "published"),
    [
        (recorded("table3", "model=mae", epochs=3), []),
        (recorded("table11", "model=mae"), []),  # on stand-in data
        (
            recorded("table4", "model=mae", device="cpu"),
            ["Published (Table 4): left_to_right 68.69, right_to_left 72.54"],
        ),
        (
            recorded("table2", "corr_weight=5"),
            ["Published (Table 2, from which we inferred a setting): sum_correlation 45.47"],
        ),
    ],
)
def test_published_values_show_only_for_the_papers_settings_and_data(record, published):
    assert [line for line in summary(record, HEADLINE) if line.startswith("Published")] == published


def test_a_program_gets_every_metric_with_the_headline_first(cli):
    names = [line.split()[0] for line in cli("model=cca", "task=mnist_correlation", "dataset=digits")[1].splitlines()]
    assert (names[:2], len(names), names[-1]) == (["sum_correlation", "canonical_correlation"], 7, "Run")
    assert cli("model=cca", "headline=[val_transfer]")[1].startswith("val_transfer ")
