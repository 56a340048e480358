"""An experiment's results as plain text, before any format."""

from itertools import groupby, zip_longest
from typing import NamedTuple

from corrnet_lab.reports.results import Cell, Results

LEGEND = "Mean ± sample standard deviation over n seeds. A model that has no randomness runs once."


class Grid(NamedTuple):
    """One panel of a table. The paper's rows come first, then ours. The first `n_labels` columns are text."""

    caption: str
    heading: list[str]
    papers: list[list[str]]
    extra: list[list[str]]
    n_labels: int


def grids(results: Results) -> list[Grid]:
    if results.experiment.nearest:
        return [_words(results)]
    panels: dict[str, list[Cell]] = {}
    for cell in results.cells():
        panels.setdefault(results.experiment.columns[cell.place.measure].panel, []).append(cell)
    return [_numbers(results, caption, cells) for caption, cells in panels.items()]


def legend(results: Results) -> list[str]:
    return [] if results.experiment.nearest else [LEGEND]


def csv_rows(results: Results) -> list[list[object]]:
    if results.experiment.nearest:
        return _word_rows(results)

    ends = ["low", "high"] if any(cell.interval for cell in results.cells()) else []

    def line(cell: Cell) -> list[object]:
        labels = [results.label(cell.place.row).replace(" | ", ", "), cell.place.column, cell.place.paper]
        interval = [round(end, 6) for end in cell.interval] if cell.interval else [None] * len(ends)
        if not cell.values:
            return [*labels, cell.blank, None, 0, None, *interval]
        std = None if cell.std is None else round(cell.std, 6)
        return [*labels, round(cell.mean, 6), std, len(cell.values), _data(results, cell), *interval]

    return [["row", "column", "paper", "mean", "std", "n", "data", *ends], *map(line, results.cells())]


def _numbers(results: Results, caption: str, cells: list[Cell]) -> Grid:
    experiment, n_labels = results.experiment, len(results.experiment.header)
    published = {cell.place.column for cell in cells if cell.place.paper is not None}
    heading = list(experiment.header)
    for column in dict.fromkeys(cell.place.column for cell in cells):
        heading += [column, "published"] if column in published else [column]
    grid = Grid(caption, [*heading, "n"], [], [], n_labels)
    for name, group in groupby(cells, key=lambda cell: cell.place.row):
        row = list(group)
        runs = {label for label, column in experiment.columns.items() if name in (column.only or [name])}
        if runs and not any(cell.place.measure in runs for cell in row):  # it is in another panel
            continue
        line = (results.label(name).split(" | ", n_labels - 1) + [""] * n_labels)[:n_labels]
        for cell in row:
            line.append(_measured(cell, experiment.decimals.get(cell.place.measure, 2)))
            if cell.place.column in published:
                line.append("" if cell.place.paper is None else f"{cell.place.paper:g}")
        line.append(str(min((len(cell.values) for cell in row if cell.values or cell.problem), default=0)))
        (grid.extra if experiment.rows[name].extra else grid.papers).append(line)
    return grid


def _measured(cell: Cell, decimals: int) -> str:
    if not cell.values:
        return cell.blank
    if cell.interval:
        return "{:.{d}f} [{:.{d}f}, {:.{d}f}]".format(cell.mean, *cell.interval, d=decimals)
    return f"{cell.mean:.{decimals}f}" + ("" if cell.std is None else f" ± {cell.std:.{decimals}f}")


def _data(results: Results, cell: Cell) -> str:
    return "stand-in" if cell.stand_in or results.remarks(cell.place.row) else "paper"


def _neighbours(results: Results) -> list[tuple[str, str, list[str], list[str]]]:
    """Each query and language, with our nearest words and the published ones."""
    cell, published = results.cells()[0], results.experiment.nearest
    if cell.problem:
        return [(query, "", [cell.problem], []) for query in published]
    return [
        (query, language, words, published.get(query, {}).get(language, []))
        for query, by_language in cell.records[0]["examples"]["nearest"].items()
        for language, words in by_language.items()
    ]


def _words(results: Results) -> Grid:
    lines = [[query, language, *map(", ".join, lists)] for query, language, *lists in _neighbours(results)]
    return Grid("", ["Query", "Language", "Nearest words", "published"], lines, [], 4)


def _word_rows(results: Results) -> list[list[object]]:
    rows: list[list[object]] = [["query", "language", "rank", "paper", "word", "data"]]
    for query, language, words, published in _neighbours(results):
        for rank, pair in enumerate(zip_longest(published, words), start=1):
            rows.append([query, language, rank, *pair, _data(results, results.cells()[0])])
    return rows
