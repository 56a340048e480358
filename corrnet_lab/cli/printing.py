"""What the command line makes of a finished run's record."""

import fnmatch
import json
import shlex
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from corrnet_lab.bundled import EXPERIMENTS, RESULTS
from corrnet_lab.files import write_atomically
from corrnet_lab.reports.html.writing import FIGURES, METHODS, REPORT, write_files
from corrnet_lab.reports.published import published_values
from corrnet_lab.runs.records import Record
from corrnet_lab.tuning.search import edge_note


def summary(record: Record, headline: Sequence[str]) -> Iterator[str]:
    """The metrics that match `headline` come first. A file or a program also gets all the others."""
    examples, metrics, on_terminal = record["examples"] or {}, record["metrics"], sys.stdout.isatty()
    if not on_terminal:  # which has just shown them, in the log
        yield from record["notes"]
    patterns = [headline] if isinstance(headline, str) else headline or []
    first = dict.fromkeys(name for pattern in patterns for name in fnmatch.filter(metrics, str(pattern))) or metrics
    others = [name for name in metrics if name not in first]
    yield from (_line(name, metrics[name]) for name in first)
    yield from _published(record)
    if not on_terminal:
        yield from (_line(name, metrics[name]) for name in others)
    elif others:
        yield f"{len(others)} more metrics are in record.json."
    for query, by_language in examples.get("nearest", {}).items():
        for language, words in by_language.items():
            yield f"{f'{query} ({language})':<27} {', '.join(words)}"
    chosen = dict(record["chosen"])
    if (weighting := chosen.pop("weighting", None)) is not None and (
        weighting != "auto" or "weighting" in record["config"]["model"]
    ):
        yield f"Weighting: {weighting}"
    if note := record["table_note"]:
        yield note
    if record["remark"]:
        yield f"Measured with: {record['remark']}"
    if chosen:
        yield "Chosen from the data: " + " ".join(f"model.{name}={to}" for name, to in chosen.items())
    if record["file_sizes"]:
        yield f"Files: {', '.join([*record['file_sizes'], *[METHODS, FIGURES, REPORT] * _has_report(record)])}"


def report_search(search: dict[str, Any] | None, folder: Path) -> None:
    if search:
        write_atomically(folder / "search.json", json.dumps(search, indent=1) + "\n")
        print(*_search_summary(search), sep="\n")


def _search_summary(search: dict[str, Any]) -> Iterator[str]:
    first, settings = search["trials"][0]["score"], search["fixed"] | search["winner"]
    n_trials, default = search["trials"][-1]["trial"] + 1, "failed" if first is None else f"score {first:.4f}"
    yield f"The best of {n_trials} trials has {search['ranked_by']} {search['score']:.4f}; the defaults {default}."
    given = (f"{name}={json.dumps(to, separators=(',', ':')).strip('"')}" for name, to in settings.items())
    yield f"Its settings: {shlex.join(given) or 'the defaults'}"
    if note := edge_note(search):
        yield note


def _line(name: str, value: float) -> str:
    return f"{name:<28}{value:>10.{0 if name.startswith('n_') else 4}f}"


def _published(record: Record) -> Iterator[str]:
    by_source: dict[str, list[str]] = {}
    for metric, (value, source) in published_values(record, EXPERIMENTS, RESULTS).items():
        by_source.setdefault(source, []).append(f"{metric} {value:g}")
    return (f"Published ({source}): {', '.join(values)}" for source, values in by_source.items())


def write_report(record: Record, folder: Path) -> None:
    if _has_report(record) and not _is_whole(folder / REPORT):
        write_files(record, folder)


def _is_whole(report: Path) -> bool:
    return report.is_file() and report.read_bytes().rstrip().endswith(b"</html>")


def _has_report(record: Record) -> bool:
    return "held_out" in (record["examples"] or {})
