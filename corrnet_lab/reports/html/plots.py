"""The report's pictures, as data addresses. They hold no text of the user's."""

import base64
import io
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

# Okabe and Ito's colours, which people with colour blindness can tell apart, and three more for ten digits.
COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#000000", "#c9bd1c", "#7b3294", "#8c510a"]
GREY = "#b4b4b4"


def correlations_plot(components: dict[str, Any], level: float) -> str:
    figure, (axes,) = _figure(1, 7.5, 3)
    numbers, found = np.arange(len(components["held_out"])) + 1, np.array(components["p_values"]) <= level
    axes.bar(numbers, components["held_out"], color=np.where(found, COLOURS[0], GREY))
    axes.plot(numbers, components["training"], "_", color="black", markersize=8, label="training rows")
    axes.axhline(0, color="black", linewidth=0.6)
    axes.set(xlabel="Component", ylabel="Correlation", xlim=(0.4, len(numbers) + 0.6))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    figure.legend(loc="outside upper right", ncols=2, frameon=False)
    return _address(figure)


def scatter_plot(panels: list[tuple[np.ndarray, np.ndarray, str, str]], colours: list[str]) -> str:
    """Each panel has its x and y values, and their names."""
    figure, row = _figure(len(panels), 2.5 * len(panels), 2.5)
    for axes, (x, y, x_name, y_name) in zip(row, panels, strict=True):
        axes.scatter(x, y, s=16 if len(x) < 200 else 5, c=colours, linewidths=0, alpha=0.8)
        axes.set(xlabel=x_name, ylabel=y_name, xticks=[], yticks=[])
    return _address(figure)


def curve_plot(x: Any, y: Any, x_name: str, y_name: str) -> str:
    figure, (axes,) = _figure(1, 5.5, 2.8)
    axes.plot(x, y, color=COLOURS[0], marker="o" if len(x) < 20 else "")
    axes.set(xlabel=x_name, ylabel=y_name)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    return _address(figure)


def _figure(n_panels: int, width: float, height: float) -> tuple[Figure, Any]:
    figure = Figure((width, height), layout="constrained")
    row = figure.subplots(1, n_panels, squeeze=False)[0]
    for axes in row:
        axes.spines[["top", "right"]].set_visible(False)
    return figure, row


def _address(figure: Figure) -> str:
    figure.savefig(content := io.BytesIO(), format="png", dpi=180, metadata={"Software": None})
    return f"data:image/png;base64,{base64.b64encode(content.getvalue()).decode()}"
