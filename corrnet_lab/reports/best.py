"""Which value of a column is the best."""

from collections.abc import Callable

from corrnet_lab.reports.experiment import HIGHEST, LOWEST, NO_BEST, Experiment, Place
from corrnet_lab.reports.results import FIT_SECONDS, Cell
from corrnet_lab.runs.records import ERRORS

# Metrics with these endings describe a run, and do not grade it.
UNRANKED = ("_coverage", "_spread", "effective_dimension", "p_value", "threshold")


def best_cells(experiment: Experiment, cells: list[Cell], value_of: Callable[[Cell], float | None]) -> set[Place]:
    """The cells with the best value of their column.

    A column has none if all its values are equal, or if a cell that might have been the best failed.
    """
    best: set[Place] = set()
    for rivals in competing_columns(experiment, cells):
        sign = sign_of(experiment, rivals[0].place.measure)
        values = {cell.place: sign * value for cell in rivals if (value := value_of(cell)) is not None}
        failed = any(cell.problem and cell.place not in values for cell in rivals)
        if len(set(values.values())) > 1 and not failed:
            best |= {place for place, value in values.items() if value == max(values.values())}
    return best


def competing_columns(experiment: Experiment, cells: list[Cell]) -> list[list[Cell]]:
    columns: dict[str, list[Cell]] = {}
    for cell in cells:
        if _competes(experiment, cell.place):
            columns.setdefault(cell.place.column, []).append(cell)
    return list(columns.values())


def sign_of(experiment: Experiment, measure: str) -> int:
    """1 if more is better in this column, -1 if less is, and 0 if neither."""
    return {HIGHEST: 1, LOWEST: -1, NO_BEST: 0}[_direction(experiment, measure)]


def _competes(experiment: Experiment, place: Place) -> bool:
    """Not if its row is a difference, or measures something else than the column does."""
    column_metric = experiment.columns[place.measure].metric.replace("{x}", str(place.x))
    return place.metric == column_metric and not experiment.rows[place.row].less


def _direction(experiment: Experiment, measure: str) -> str:
    column = experiment.columns[measure]
    if column.best:
        return column.best
    if column.mean_of:
        parts = {_direction(experiment, part) for part in column.mean_of}
        return parts.pop() if len(parts) == 1 else NO_BEST
    if column.metric.endswith(UNRANKED):
        return NO_BEST
    return LOWEST if column.metric.endswith((*ERRORS, FIT_SECONDS)) else HIGHEST
