"""One self-contained HTML page, from a record."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, StrictUndefined

from corrnet_lab.reports.html.plots import COLOURS, GREY, correlations_plot, curve_plot, scatter_plot
from corrnet_lab.runs.records import Record

TEMPLATE = Path(__file__).with_name("page.html")


def page(record: Record) -> str:
    found, model = record["examples"], record["config"]["model"]
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    labels = found["points"]["labels"] or [""] * len(found["points"]["views"][0])
    commonest = [label for label, _ in Counter(filter(None, labels)).most_common(len(COLOURS))]
    legend = dict(zip(sorted(commonest), COLOURS, strict=False))
    colours = [legend.get(label, GREY if legend else COLOURS[0]) for label in labels]
    return environment.from_string(TEMPLATE.read_text(encoding="utf-8")).render(
        found=found,
        metrics=record["metrics"],
        record=record,
        model=model["_target_"].rpartition(".")[2],
        settings={name: value for name, value in model.items() if name != "_target_"} | record["chosen"],
        legend=legend | ({"other or none": GREY} if GREY in colours else {}),
        plots=_plots(found, colours),
    )


def _plots(found: dict[str, Any], colours: list[str]) -> dict[str, str]:
    points, plots = np.array(found["points"]["views"]), {}
    if "components" in found:
        plots["correlations"] = correlations_plot(found["components"], found["level"])
        across = [
            (*points[:2, :, n - 1], f"View 1, component {n}", f"View 2, component {n}")
            for n in range(1, points.shape[2] + 1)
        ]
        plots["across"] = scatter_plot(across, colours)  # type: ignore[arg-type]
    if points.shape[2] > 1:
        within = [
            (of_view[:, 0], of_view[:, 1], f"View {n}, component 1", "Component 2")
            for n, of_view in enumerate(points, 1)
        ]
        plots["within"] = scatter_plot(within, colours)
    if losses := found["loss_curve"]:
        plots["curve"] = curve_plot(np.arange(len(losses)) + 1, losses, "Epoch", "Training loss")
    elif sizes := found.get("size_curve"):
        plots["curve"] = curve_plot(*np.transpose(sizes), "Training rows", "Held-out canonical sum")  # type: ignore[call-arg]
    return plots
