"""An experiment's results as plain text, before any format."""

from itertools import groupby, zip_longest
from typing import NamedTuple

from corrnet_lab.reports.best import best_cells
from corrnet_lab.reports.ranking import level_with_best, mean_ranks
from corrnet_lab.reports.results import Cell, Results

LEGEND = "Mean ± sample standard deviation over n seeds. A model that has no randomness runs once."
BEST_LEGEND = "Bold marks the best value of a column, whatever the spread."
LEVEL_MARK = " †"
RANK_LEGEND = (
    "† marks a value that a paired 95% interval, over test items and seeds, cannot tell from the best. The mean rank "
    "is over the columns, with 1 for the best."
)
FITTED_LEGEND = "A published value is marked as fitted if we inferred a setting or the method from it."


class Entry(NamedTuple):
    text: str
    best: bool = False


class Grid(NamedTuple):
    """One panel of a table. The paper's rows come first, then ours. The first `n_labels` columns are text."""

    caption: str
    heading: list[str]
    papers: list[list[Entry]]
    extra: list[list[Entry]]
    n_labels: int


def grids(results: Results) -> list[Grid]:
    if results.experiment.nearest:
        return [_words(results)]
    panels: dict[str, list[Cell]] = {}
    for cell in results.cells():
        panels.setdefault(results.experiment.columns[cell.place.measure].panel, []).append(cell)
    return [_numbers(results, caption, cells) for caption, cells in panels.items()]


def legend(results: Results) -> list[str]:
    if results.experiment.nearest:
        return []
    bold = any(entry.best for grid in grids(results) for line in grid.papers + grid.extra for entry in line)
    fitted = any(cell.place.fitted for cell in results.cells())
    return [
        " ".join([LEGEND, *[BEST_LEGEND] * bold, *[RANK_LEGEND] * results.experiment.ranked, *[FITTED_LEGEND] * fitted])
    ]


def csv_rows(results: Results) -> list[list[object]]:
    if results.experiment.nearest:
        return _word_rows(results)

    ends = ["low", "high"] if any(cell.interval for cell in results.cells()) else []
    fitted = ["fitted"] if any(cell.place.fitted for cell in results.cells()) else []

    def line(cell: Cell) -> list[object]:
        labels = [results.label(cell.place.row).replace(" | ", ", "), cell.place.column, cell.place.paper]
        interval = [round(end, 6) for end in cell.interval] if cell.interval else [None] * len(ends)
        more = [*interval, *[cell.place.fitted] * len(fitted)]
        if not cell.values:
            return [*labels, cell.blank, None, 0, None, *more]
        std = None if cell.std is None else round(cell.std, 6)
        return [*labels, round(cell.mean, 6), std, len(cell.values), _data(results, cell), *more]

    return [["row", "column", "paper", "mean", "std", "n", "data", *ends, *fitted], *map(line, results.cells())]


def _numbers(results: Results, caption: str, cells: list[Cell]) -> Grid:
    experiment, n_labels = results.experiment, len(results.experiment.header)
    published = {cell.place.column for cell in cells if cell.place.paper is not None}
    heading = list(experiment.header)
    for column in dict.fromkeys(cell.place.column for cell in cells):
        heading += [column, "published"] if column in published else [column]
    ranks, level = mean_ranks(results), level_with_best(results)
    grid = Grid(caption, [*heading, *["Mean rank"] * bool(ranks), "n"], [], [], n_labels)
    best = best_cells(
        experiment, cells, lambda cell: round(cell.mean, _decimals(results, cell)) if cell.values else None
    )
    best_published = best_cells(experiment, cells, lambda cell: cell.place.paper)
    for name, group in groupby(cells, key=lambda cell: cell.place.row):
        row = list(group)
        runs = {label for label, column in experiment.columns.items() if name in (column.only or [name])}
        if runs and not any(cell.place.measure in runs for cell in row):  # it is in another panel
            continue
        line = list(map(Entry, results.label(name).split(" | ", n_labels - 1) + [""] * n_labels))[:n_labels]
        for cell in row:
            mark = LEVEL_MARK * (cell.place in level - best)
            line.append(Entry(_measured(cell, _decimals(results, cell)) + mark, cell.place in best))
            if cell.place.column in published:
                line.append(Entry(_published(cell), cell.place in best_published))
        if ranks:
            line.append(Entry(f"{ranks[name]:.1f}", ranks[name] == min(ranks.values())) if name in ranks else Entry(""))
        line.append(Entry(str(min((len(cell.values) for cell in row if cell.values or cell.problem), default=0))))
        (grid.extra if experiment.rows[name].extra else grid.papers).append(line)
    return grid


def _decimals(results: Results, cell: Cell) -> int:
    return results.experiment.decimals.get(cell.place.measure, 2)


def _published(cell: Cell) -> str:
    return "" if cell.place.paper is None else f"{cell.place.paper:g}" + " (fitted)" * cell.place.fitted


def _measured(cell: Cell, decimals: int) -> str:
    if not cell.values:
        return cell.blank
    if cell.interval:
        return "{:z.{d}f} [{:z.{d}f}, {:z.{d}f}]".format(cell.mean, *cell.interval, d=decimals)
    return f"{cell.mean:z.{decimals}f}" + ("" if cell.std is None else f" ± {cell.std:.{decimals}f}")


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
    return Grid(
        "", ["Query", "Language", "Nearest words", "published"], [list(map(Entry, line)) for line in lines], [], 4
    )


def _word_rows(results: Results) -> list[list[object]]:
    rows: list[list[object]] = [["query", "language", "rank", "paper", "word", "data"]]
    for query, language, words, published in _neighbours(results):
        for rank, pair in enumerate(zip_longest(published, words), start=1):
            rows.append([query, language, rank, *pair, _data(results, results.cells()[0])])
    return rows
