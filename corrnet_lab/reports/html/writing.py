"""The report's files: its page, its figures as PDF, and its methods as text."""

from pathlib import Path
from typing import Any

import corrnet_lab
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.files import write_atomically
from corrnet_lab.runs.records import Record

REPORT, METHODS, FIGURES = "report.html", "methods.txt", "figures"


def write_report(result: Any, views: Any, folder: str | Path, interpretation: Any = None) -> Path:
    """Write the report of `task=embed` into `folder`, and return the page's path.

    `views` are from `read_views`, and `result` from `cross_validate` on those. Without an `interpretation`, it calls
    `interpret`.
    """
    from corrnet_lab.analysis.findings import chosen_of, findings, metrics_of
    from corrnet_lab.analysis.interpretation import interpret
    from corrnet_lab.data.user_files.paired import PairedViews

    if not isinstance(views, PairedViews):
        raise CorrNetLabError("write_report needs the views that read_views gave, since it names their files.")
    examples, model = findings(result, views, interpretation or interpret(result)), result.basis.fitted
    record: Any = {
        "examples": examples,
        "metrics": metrics_of(result, views),
        "chosen": chosen_of(result),
        "name": None,
    }
    record |= {"notes": [*views.notes, *result.notes], "code": {"version": corrnet_lab.__version__}}
    record["config"] = {"model": {"_target_": type(model).__name__} | model.used_settings()}
    return write_files(record, Path(folder))


def write_files(record: Record, folder: Path) -> Path:
    """The page comes last, so a whole one shows that the others are there."""
    from corrnet_lab.reports.html.methods import methods  # matplotlib takes a second to import
    from corrnet_lab.reports.html.page import figures_of, page
    from corrnet_lab.reports.html.plots import rendered

    figures = figures_of(record["examples"])
    pictures = {name: rendered(figure, "png") for name, figure in figures.items()}
    for name, figure in figures.items():
        write_atomically(folder / FIGURES / f"{name}.pdf", rendered(figure, "pdf"))
    paragraph, references = methods(record)
    write_atomically(folder / METHODS, "\n".join([paragraph, "", *references, ""]))
    write_atomically(folder / REPORT, page(record, pictures))
    return folder / REPORT
