"""The plot of measured against published values."""

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from corrnet_lab.reports.drawing import colour_of
from corrnet_lab.reports.overview import Point

# The tables' names for these classes.
NAMES = {"NKCCA": "KCCA", "DeepCorrNet": "Deep CorrNet", "RawFeatures": "Raw features"}


def draw_points(points: list[Point]) -> Figure:
    """A panel for each quantity. A point on the diagonal equals its published value, and a hollow one was fitted."""
    quantities = list(dict.fromkeys(point.quantity for point in points))
    figure = Figure(figsize=(1.9 + 2.7 * len(quantities), 2.9), layout="constrained")
    for panel, quantity in zip(figure.subplots(1, len(quantities), squeeze=False)[0], quantities, strict=True):
        shown = [point for point in points if point.quantity == quantity]
        for point in shown:
            style = "none" if point.fitted else "full"
            panel.plot(point.published, point.measured, "o", color=colour_of(point.model), fillstyle=style, ms=5)
        values = [value for point in shown for value in (point.published, point.measured)]
        margin = 0.08 * (max(values) - min(values)) or 1
        ends = (min(values) - margin, max(values) + margin)
        panel.plot(ends, ends, color="black", linewidth=0.6, zorder=1)
        panel.set_title(quantity, fontsize="medium")
        panel.set(xlabel="Published", ylabel="Measured here", xlim=ends, ylim=ends, aspect="equal")
        panel.grid(alpha=0.3)
    models = dict.fromkeys(point.model for point in points)
    keys = [
        Line2D([], [], ls="", marker="o", color=colour_of(model), label=NAMES.get(model, model)) for model in models
    ]
    if any(point.fitted for point in points):
        keys.append(Line2D([], [], ls="", marker="o", color="black", fillstyle="none", label="Fitted, not counted"))
    keys.append(Line2D([], [], color="black", linewidth=0.6, label="Equal"))
    figure.legend(handles=keys, loc="outside right center", frameon=False)
    return figure
