"""One self-contained HTML page, from a record."""

import base64
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, StrictUndefined
from matplotlib.figure import Figure

from corrnet_lab.reports.html import plots, variable_plots
from corrnet_lab.reports.html.methods import MODELS, in_words, methods, models_of
from corrnet_lab.reports.html.plots import COLOURS, GREY
from corrnet_lab.runs.records import Record

TEMPLATE = Path(__file__).with_name("page.html")
KINDS = {
    "unfitted": "The encoder's features, only centred",
    "tied": "Tied CCA",
    "linear": "Linear (ridge CCA)",
    "sparse": "Sparse CCA",
    "kernel": "Kernel CCA",
    "neural": "Neural network",
}


def page(record: Record, pictures: Mapping[str, bytes]) -> str:
    """`pictures` has the `figures_of` the record as PNG."""
    found, model = record["examples"], record["config"]["model"]
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters["in_words"] = in_words
    return environment.from_string(TEMPLATE.read_text(encoding="utf-8")).render(
        found=found,
        metrics=record["metrics"],
        record=record,
        model=model["_target_"].rpartition(".")[2],
        method=" beside ".join(MODELS.get(name, [name])[0] for name, _ in models_of(record)),
        methods=methods(record),
        kinds=KINDS,
        settings={name: to for name, to in model.items() if name not in ("_target_", "choice")} | record["chosen"],
        plots={name: f"data:image/png;base64,{base64.b64encode(png).decode()}" for name, png in pictures.items()},
    )


def figures_of(found: dict[str, Any]) -> dict[str, Figure]:
    names, table = [view["file"] for view in found["views"]], found["table"]
    points, figures = np.array(found["points"]["views"]), {}
    colours, legend = _colours(found["points"]["labels"] or [""] * points.shape[1])
    titles = [plots.component_title(number, row["verdict"]) for number, row in enumerate(table, 1)]
    if "components" in found:
        figures["correlations"] = plots.correlations_plot(table, found["components"])
        across = [(*points[:2, :, n], *names[:2], title) for n, title in enumerate(titles[: points.shape[2]])]
        figures["samples_across"] = plots.scatter_plot(across, colours, legend)
    figures["variance"] = plots.variance_plot(table, names)
    figures["loadings"] = variable_plots.loadings_plot(found["loadings"], names, table)
    if found["circle"]:
        figures["circle"] = variable_plots.circle_plot(found["circle"], names, titles)
    if found["heat"]:
        figures["heat_map"] = variable_plots.heat_map(found["heat"], names)
    if min(points.shape[2], len(titles)) > 1:
        within = [(*of_view.T[:2], *titles[:2], name) for of_view, name in zip(points, names, strict=False)]
        figures["samples_within"] = plots.scatter_plot(within, colours, legend)
    if losses := found["loss_curve"]:
        figures["curve"] = plots.curve_plot(np.arange(len(losses)) + 1, losses, "Epoch", "Training loss")
    elif sizes := found.get("size_curve"):
        figures["curve"] = plots.curve_plot(*np.transpose(sizes), "Training rows", "Held-out canonical sum")  # type: ignore[call-arg]
    return figures


def _colours(labels: list[str]) -> tuple[list[str], dict[str, str]]:
    commonest = [label for label, _ in Counter(filter(None, labels)).most_common(len(COLOURS))]
    legend = dict(zip(sorted(commonest), COLOURS, strict=False))
    colours = [legend.get(label, GREY if legend else COLOURS[0]) for label in labels]
    return colours, legend | ({"other or none": GREY} if GREY in colours else {})
