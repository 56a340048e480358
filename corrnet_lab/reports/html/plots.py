"""The report's figures of components and of rows."""

import io
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

# Okabe and Ito's colours, which people with colour blindness can tell apart, and three more for ten digits.
COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#000000", "#c9bd1c", "#7b3294", "#8c510a"]
GREY = "#b4b4b4"
# Each verdict's colour, and its words.
VERDICTS = {
    "stable": (COLOURS[0], "stable"),
    "not resampled": (COLOURS[5], "stability unknown"),
    "unstable": (COLOURS[1], "unstable"),
    "not significant": (GREY, "not significant"),
}
MAX_LETTERS, SHOWN_COMPONENTS = 26, 10


def component_title(number: int, verdict: str) -> str:
    return f"Component {number}" + f" ({VERDICTS[verdict][1]})" * (verdict in ("unstable", "not significant"))


def correlations_plot(table: list[dict[str, Any]], components: dict[str, Any]) -> Figure:
    figure, (axes,) = new_figure(1, 7.5, 3)
    numbers, verdicts = np.arange(len(table)) + 1, [row["verdict"] for row in table]
    axes.bar(numbers, components["held_out"][: len(table)], color=[VERDICTS[verdict][0] for verdict in verdicts])
    training = axes.plot(numbers, components["training"][: len(table)], "_", color="black", markersize=8)
    axes.axhline(0, color="black", linewidth=0.6)
    axes.set(xlabel="Component", ylabel="Held-out correlation", xlim=(0.4, len(numbers) + 0.6))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    keys = {words: Patch(color=colour) for verdict, (colour, words) in VERDICTS.items() if verdict in verdicts}
    add_legend(figure, keys | {"on the training rows": training[0]})
    return figure


def variance_plot(table: list[dict[str, Any]], names: Sequence[str]) -> Figure:
    figure, (axes,) = new_figure(1, 7.5, 2.8)
    views, rows = [n for n in range(len(names)) if f"variance_explained_{n + 1}" in table[0]], table[:SHOWN_COMPONENTS]
    keys = {}
    for view in views:
        shares = [100 * row[f"variance_explained_{view + 1}"] for row in rows]
        places = np.arange(len(rows)) + 0.6 + 0.8 * (view + 0.5) / len(views)
        keys[f"{view + 1}. {short(names[view])}"] = axes.bar(places, shares, 0.8 / len(views), color=colour_of(view))
    axes.set(xlabel="Component", ylabel="Variance explained (%)", xticks=np.arange(len(rows)) + 1)
    add_legend(figure, keys)
    return figure


def scatter_plot(panels: Sequence[Sequence[Any]], colours: list[str], legend: Mapping[str, str]) -> Figure:
    """Each panel has its x and y values, their names, and its title."""
    figure, row = new_figure(len(panels), max(2.7 * len(panels), 5), 2.7 + 0.25 * -(-len(legend) // 5))
    for axes, (x, y, x_name, y_name, title) in zip(row, panels, strict=True):
        axes.scatter(x, y, s=16 if len(x) < 200 else 5, c=colours, linewidths=0, alpha=0.8)
        axes.set(xlabel=short(x_name, 34), ylabel=short(y_name, 34), xticks=[], yticks=[])
        axes.set_title(short(title, 34), fontsize=10)
    add_legend(figure, {label: Patch(color=colour) for label, colour in legend.items()})
    return figure


def curve_plot(x: Any, y: Any, x_name: str, y_name: str) -> Figure:
    figure, (axes,) = new_figure(1, 5.5, 2.8)
    axes.plot(x, y, color=COLOURS[0], marker="o" if len(x) < 20 else "")
    axes.set(xlabel=x_name, ylabel=y_name)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    return figure


def colour_of(view: int) -> str:
    """Not those of the verdicts."""
    return [COLOURS[n] for n in (2, 8, 4, 9, 3, 6)][view % 6]


def short(name: str, most: int = MAX_LETTERS) -> str:
    name = " ".join(name.split())
    return name if len(name) <= most else f"{name[: most - 9]}…{name[-8:]}"


def new_figure(n_panels: int, width: float, height: float, n_rows: int = 1) -> tuple[Figure, Any]:
    figure = Figure((width, height), layout="constrained")
    panels = figure.subplots(n_rows, n_panels, squeeze=False).ravel()
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
    return figure, panels


def add_legend(figure: Figure, keys: Mapping[str, Any]) -> None:
    if keys:
        names = [short(name, 34) for name in keys]
        figure.legend(
            keys.values(), names, loc="outside upper right", ncols=min(5, len(keys)), frameon=False, fontsize=9
        )


def rendered(figure: Figure, kind: str) -> bytes:
    """A "png" or a "pdf". A user's dollar sign stays one, and a letter that the font lacks becomes a box."""
    for text in figure.findobj(Text):
        text.set_parse_math(False)
    undated = {"Software": None} if kind == "png" else {"CreationDate": None}
    with rc_context({"text.parse_math": False}), warnings.catch_warnings(action="ignore", category=UserWarning):
        figure.savefig(content := io.BytesIO(), format=kind, dpi=150, metadata=undated)
    figure.set_layout_engine("none")  # a second format keeps the layout
    return content.getvalue()
