"""What the command line makes of a finished run's record."""

import sys
from collections.abc import Iterator
from pathlib import Path

from corrnet_lab.files import write_atomically
from corrnet_lab.runs.records import Record

REPORT = "report.html"


def summary(record: Record) -> Iterator[str]:
    examples = record["examples"] or {}
    if not sys.stdout.isatty():  # a terminal has just shown them, in the log
        yield from examples.get("notes", [])
    for name, value in record["metrics"].items():
        yield f"{name:<28}{value:>10.{0 if name.startswith('n_') else 4}f}"
    for query, by_language in examples.get("nearest", {}).items():
        for language, words in by_language.items():
            yield f"{f'{query} ({language})':<27} {', '.join(words)}"
    if "weighting" in examples and "weighting" in record["config"]["model"]:
        yield f"Weighting: {examples['weighting']}"
    if "note" in examples:
        yield examples["note"]
    if "remark" in examples:
        yield f"Measured with: {examples['remark']}"
    if examples.get("adapted"):
        yield "Chosen from the data: " + " ".join(f"model.{name}={to}" for name, to in examples["adapted"].items())
    if "files" in examples:
        yield f"Files: {', '.join(examples['files'] + [REPORT] * _has_report(record))}"


def write_report(record: Record, folder: Path) -> None:
    if _has_report(record) and not _is_whole(folder / REPORT):
        from corrnet_lab.reports.own.page import page  # matplotlib takes a second to import

        write_atomically(folder / REPORT, page(record))


def _is_whole(report: Path) -> bool:
    return report.is_file() and report.read_bytes().rstrip().endswith(b"</html>")


def _has_report(record: Record) -> bool:
    return "held_out" in (record["examples"] or {})
