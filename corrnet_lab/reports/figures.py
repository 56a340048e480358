"""An experiment's figure."""

from itertools import cycle

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from corrnet_lab.reports.best import sign_of
from corrnet_lab.reports.drawing import colour_of, rendered
from corrnet_lab.reports.results import Results
from corrnet_lab.runs.plan import build

PANELS_ACROSS = 4


def figure_files(results: Results) -> dict[str, bytes]:
    """The figure's content, by file extension."""
    return rendered(lambda: draw(results))


def draw(results: Results) -> Figure:
    kinds = {"lines": _lines, "reconstructions": _reconstructions, "fit_times": _fit_times}
    figure = kinds[str(results.experiment.figure)](results)
    figure.suptitle(results.title, wrap=True)
    return figure


def _lines(results: Results) -> Figure:
    """A panel for each column and a line for each row, with bars of one standard deviation."""
    experiment, axis = results.experiment, results.experiment.axis
    assert axis
    figure = Figure(figsize=(5 * len(experiment.columns), 4.8), layout="constrained")
    panels = figure.subplots(1, len(experiment.columns), sharey=True, squeeze=False)[0]
    for panel, measure in zip(panels, experiment.columns, strict=True):
        for (name, row), marker in zip(experiment.rows.items(), cycle("os^Dvx"), strict=False):
            cells = [cell for cell in results.cells() if (cell.place.row, cell.place.measure) == (name, measure)]
            points = np.array([(cell.place.x, cell.mean, cell.std or 0) for cell in cells if cell.values])
            label = results.label(name) + " (incomplete)" * any(cell.problem for cell in cells)
            x, mean, std = points.reshape(-1, 3).T
            style = marker + ("--" if row.extra else "-")
            panel.errorbar(x, mean, std, fmt=style, color=colour_of(results.model(name)), label=label, capsize=2)
        reached = sorted({cell.place.x or 0 for cell in results.cells() if cell.values}) or axis.values
        quantity = experiment.quantity_of(measure)
        panel.set(xlabel=axis.label, ylabel=quantity, xscale="log" if axis.log else "linear")
        panel.set_title("" if measure == quantity else measure)
        panel.tick_params(labelleft=True)
        panel.set_xticks(reached, map(str, reached))
        panel.minorticks_off()
        panel.grid(alpha=0.3)
    panels[0].set_ylim(bottom=min(0, panels[0].get_ylim()[0]))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3 * len(panels) - 1)
    return figure


def _fit_times(results: Results) -> Figure:
    """A panel for each column, with each row's score against the median time of its fits."""
    measures = list(dict.fromkeys(cell.place.column for cell in results.cells()))
    across = min(len(measures), PANELS_ACROSS)
    down = -(-len(measures) // across)
    figure = Figure(figsize=(max(7, 3.4 * across), 1.2 + 2.8 * down), layout="constrained")
    panels = {name: figure.add_subplot(down, across, place) for place, name in enumerate(measures, 1)}
    markers, drawn = dict(zip(results.experiment.rows, cycle("os^DvPX*hp<>"), strict=False)), {}
    for cell in results.cells():
        panel, row = panels[cell.place.column], cell.place.row
        sense = " (lower is better)" * (sign_of(results.experiment, cell.place.measure) < 0)
        panel.set(title=cell.place.column + sense, xscale="log", xlabel="Seconds to fit")
        panel.xaxis.set(major_formatter="{x:g}", minor_formatter=NullFormatter(), major_locator=LogLocator(subs=(1, 3)))
        panel.grid(True, alpha=0.3)
        if cell.values and cell.runs:
            seconds, colour = (
                np.median([record["seconds"]["fit"] for record in cell.runs]),
                colour_of(results.model(row)),
            )
            drawn[results.label(row)] = panel.errorbar(seconds, cell.mean, cell.std, fmt=markers[row], color=colour)[0]
    figure.legend(drawn.values(), drawn, loc="outside lower center", ncols=max(4, 2 * across))
    return figure


def _reconstructions(results: Results) -> Figure:
    """The original images, then each row's: the true left half beside the right half that it rebuilt."""
    first_cells = {cell.place.row: cell for cell in reversed(results.cells())}
    records = {row: cell.records[0] for row in results.experiment.rows if not (cell := first_cells[row]).problem}
    strips: dict[str, np.ndarray] = {}
    for row, record in records.items():
        if not strips:
            # Records hold no copy of the data, so the originals come from the dataset itself.
            test = build(record["config"]["dataset"]).load().test
            left, right = (view[record["examples"]["rows"]] for view in test.views)
            strips["Original"] = _strip(left, right)
        strips[row] = _strip(left, np.array(record["examples"]["rebuilt"]))
    labels = ["Original", *results.experiment.rows]
    figure = Figure(figsize=(9, 0.8 + 0.8 * len(labels)), layout="constrained")
    for panel, label in zip(figure.subplots(len(labels)), labels, strict=True):
        if label in strips:
            panel.imshow(strips[label], cmap="gray", vmin=0, vmax=1, interpolation="nearest")
        panel.set(xticks=[], yticks=[])
        panel.set_ylabel(label if label in strips else f"{label} (failed)", rotation=0, ha="right", va="center")
    figure.supxlabel("Test image: its true left half beside the right half", fontsize="medium")
    figure.supylabel("Source of the right half", fontsize="medium")
    return figure


def _strip(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    side = round((2 * left.shape[1]) ** 0.5)
    return np.hstack([half.reshape(side, -1) for pair in zip(left, right, strict=True) for half in pair])
