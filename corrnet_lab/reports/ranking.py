"""For a table that is `ranked`: each row's mean rank, and the rows that cannot be told from a column's best."""

from statistics import fmean

from corrnet_lab.reports.best import competing_columns, sign_of
from corrnet_lab.reports.experiment import Place
from corrnet_lab.reports.results import Cell, Results


def mean_ranks(results: Results) -> dict[str, float]:
    """Over the columns in which every row has a value. Equal means share their ranks."""
    ranks: dict[str, list[float]] = {}
    for cells, sign in _complete_columns(results):
        for cell in cells:
            others = [sign * other.mean for other in cells if other is not cell]
            rank = 1 + sum(other > sign * cell.mean for other in others) + others.count(sign * cell.mean) / 2
            ranks.setdefault(cell.place.row, []).append(rank)
    return {row: fmean(each) for row, each in ranks.items()}


def level_with_best(results: Results) -> set[Place]:
    """The cells whose paired interval against the best of their column holds 0."""
    level = set()
    for cells, sign in _complete_columns(results):
        best = max(cells, key=lambda cell: sign * cell.mean)
        for cell in cells:
            if cell is not best and (ends := cell.interval_against(best)) and ends[0] <= 0 <= ends[1]:
                level.add(cell.place)
    return level


def _complete_columns(results: Results) -> list[tuple[list[Cell], int]]:
    experiment = results.experiment
    columns = competing_columns(experiment, results.cells()) if experiment.ranked else []
    signed = ((cells, sign_of(experiment, cells[0].place.measure)) for cells in columns)
    n_rows = sum(not row.less for row in experiment.rows.values())
    return [(cells, sign) for cells, sign in signed if sign and sum(bool(cell.values) for cell in cells) == n_rows]
