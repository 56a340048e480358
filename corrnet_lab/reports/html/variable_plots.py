"""The report's figures of variables."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from corrnet_lab.reports.html.plots import GREY, VERDICTS, add_legend, colour_of, component_title, new_figure, short

SHOWN_VIEWS = 3


def loadings_plot(loadings: list[Any], names: Sequence[str], table: list[dict[str, Any]]) -> Figure:
    """Components down and views across. Of those that are not significant, the first is shown."""
    n_found = sum(row["verdict"] != "not significant" for row in table)
    views, size = loadings[:SHOWN_VIEWS], min(len(loadings[0]), max(1, n_found))
    figure, panels = new_figure(len(views), 3.9 * len(views), 1.95 * size + 0.3, size)
    for place, axes in enumerate(panels):
        number, view = divmod(place, len(views))
        rows, verdict = views[view][number][::-1], table[number]["verdict"]
        if rows and len(rows[0]) > 2:
            axes.hlines(range(len(rows)), [row[2] for row in rows], [row[3] for row in rows], VERDICTS[verdict][0])
        axes.plot([row[1] for row in rows], range(len(rows)), "o", color=VERDICTS[verdict][0], markersize=4)
        axes.axvline(0, color="black", linewidth=0.6)
        axes.set(xlim=(-1.05, 1.05), xticks=[-1, 0, 1], xlabel="Loading" * (number == size - 1))
        axes.set_yticks(range(len(rows)), [short(row[0]) for row in rows], fontsize=8)
        axes.set_title(f"{component_title(number + 1, verdict)}\n{short(names[view])}", fontsize=9)
    return figure


def circle_plot(circle: list[list[list[Any]]], names: Sequence[str], titles: Sequence[str]) -> Figure:
    """Names stand beside the circle, in the order of their points' heights, so that none covers another."""
    figure, (axes,) = new_figure(1, 8, 5.2)
    points = [(y, x, name, view) for view, rows in enumerate(circle[:SHOWN_VIEWS]) for name, x, y in rows]
    points.sort(key=lambda point: point[1])
    for side, own in ((-1, points[: len(points) // 2]), (1, points[len(points) // 2 :])):
        for (y, x, name, view), height in zip(sorted(own), np.linspace(-1, 1, len(own) + 2)[1:-1], strict=True):
            axes.plot([x, 1.08 * side], [y, height], color=GREY, linewidth=0.4, zorder=1)
            axes.text(
                1.1 * side,
                height,
                short(name),
                color=colour_of(view),
                fontsize=8,
                va="center",
                ha="left" if side > 0 else "right",
            )
    keys = {}
    for view, rows in enumerate(circle[:SHOWN_VIEWS]):
        marks = axes.scatter(
            [row[1] for row in rows], [row[2] for row in rows], 22, colour_of(view), marker="os^"[view], zorder=2
        )
        keys[f"{view + 1}. {short(names[view])}"] = marks
    for radius in (0.5, 1):
        axes.add_patch(Circle((0, 0), radius, fill=False, linewidth=0.6))
    axes.plot([-1, 1, np.nan, 0, 0], [0, 0, np.nan, -1, 1], color="black", linewidth=0.4)
    axes.set(xlim=(-1.85, 1.85), ylim=(-1.05, 1.05), aspect="equal", xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    axes.set(xlabel=titles[0], ylabel=titles[1])
    add_legend(figure, keys)
    return figure


def heat_map(heat: dict[str, Any], names: Sequence[str]) -> Figure:
    tables, rows = heat["tables"][: SHOWN_VIEWS - 1], heat["names"][0]
    figure, panels = new_figure(len(tables), 2.4 + 4.2 * len(tables), 2 + 0.18 * len(rows))
    for view, (axes, table) in enumerate(zip(panels, tables, strict=True), 1):
        picture, columns = axes.pcolormesh(table[::-1], cmap="RdBu_r", vmin=-1, vmax=1), heat["names"][view]
        axes.set_xticks(np.arange(len(columns)) + 0.5, list(map(short, columns)), rotation=90, fontsize=8)
        axes.set_yticks(
            *((np.arange(len(rows)) + 0.5, list(map(short, rows[::-1]))) if view == 1 else ([], [])), fontsize=8
        )
        axes.set(xlabel=short(names[view]), ylabel=short(names[0]) * (view == 1))
    figure.colorbar(picture, ax=list(panels), label="Correlation", shrink=0.7)
    return figure
