"""An experiment's table, as Markdown, LaTeX and CSV."""

import re
import textwrap
from itertools import groupby
from typing import NamedTuple

from corrnet_lab.reports.escaping import csv_text, latex, markdown
from corrnet_lab.reports.results import Cell, Results
from corrnet_lab.reports.verdict import verdict

LEGEND = "Mean ± sample standard deviation over n seeds. A model that has no randomness runs once."
HEADING_WIDTH = 12

# The first and last lines act only outside a document, so the file compiles alone and under \input.
LATEX = r"""\makeatletter\ifx\documentclass\@twoclasseserror\makeatother\else\makeatother
\documentclass{article}\usepackage{booktabs,graphicx}\def\corrnetalone{}\begin{document}\fi
\begin{table}[ht]
\centering\small
\caption{%(title)s}
\def\corrnetfit#1{#1}
\ifdefined\resizebox\def\corrnetfit#1{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}\fi
\corrnetfit{\begin{tabular}{%(alignment)s}
\toprule
%(heading)s
\midrule
%(body)s
\bottomrule
\end{tabular}}
\par\smallskip{\footnotesize\raggedright %(notes)s\par}
\end{table}
\ifdefined\corrnetalone\def\corrnetend{\end{document}}\else\def\corrnetend{}\fi\corrnetend
"""


class Grid(NamedTuple):
    """The table as plain text. The paper's rows come first, then ours."""

    heading: list[str]
    papers: list[list[str]]
    extra: list[list[str]]


def grid(results: Results) -> Grid:
    experiment, cells = results.experiment, results.cells()
    published = {cell.place.column for cell in cells if cell.place.paper is not None}
    heading = list(experiment.header)
    for column in dict.fromkeys(cell.place.column for cell in cells):
        heading += [column, "published"] if column in published else [column]
    table = Grid([*heading, "n"], [], [])
    for label, group in groupby(cells, key=lambda cell: cell.place.row):
        row, n_labels = list(group), len(experiment.header)
        line = (label.split(" | ", n_labels - 1) + [""] * n_labels)[:n_labels]
        for cell in row:
            line.append(_measured(cell, experiment.decimals.get(cell.place.measure, 2)))
            if cell.place.column in published:
                line.append("" if cell.place.paper is None else f"{cell.place.paper:g}")
        line.append(str(min(len(cell.values) for cell in row)))
        (table.extra if experiment.rows[label].extra else table.papers).append(line)
    return table


def _measured(cell: Cell, decimals: int) -> str:
    if cell.problem:
        return cell.problem
    return f"{cell.mean:.{decimals}f}" + ("" if cell.std is None else f" ± {cell.std:.{decimals}f}")


def markdown_table(results: Results) -> str:
    table, n_labels = grid(results), len(results.experiment.header)
    lines = [list(map(markdown, line)) for line in [table.heading, *table.papers]]
    lines += [[f"*{markdown(line[0])}*", *map(markdown, line[1:])] for line in table.extra]
    lines.insert(1, ["---"] * n_labels + ["--:"] * (len(table.heading) - n_labels))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def markdown_section(results: Results, level: int, legend: bool = True) -> str:
    """The title, any figure, the table, the notes, the verdict and the command."""
    answer, reasons = verdict(results)
    parts = [f"{'#' * level} {markdown(results.title)}"]
    if results.experiment.figure:
        parts.append(f"![{markdown(results.title)}](<{results.name}.png>)")
    parts += [markdown_table(results), *map(markdown, [LEGEND] * legend + results.experiment.notes)]
    parts += [f"**Reproduces: {answer}.** {markdown(' '.join(reasons))}", textwrap.indent(results.command, "    ")]
    return "\n\n".join(parts) + "\n"


def latex_table(results: Results) -> str:
    table, n_labels = grid(results), len(results.experiment.header)

    def lines(rows: list[list[str]]) -> str:
        return "\n".join(" & ".join(map(latex, row)) + r" \\" for row in rows)

    def stacked(text: str) -> str:
        parts = textwrap.wrap(text, HEADING_WIDTH, break_long_words=False)
        return r"\shortstack{" + r"\\".join(map(latex, parts)) + "}"

    return LATEX % {
        "title": latex(re.sub(r"^Table \d+: (.)", lambda match: match[1].upper(), results.title)),  # LaTeX numbers it
        "alignment": "l" * n_labels + "r" * (len(table.heading) - n_labels),
        "heading": " & ".join(map(stacked, table.heading)) + r" \\",
        "body": "\n\\midrule\n".join(lines(rows) for rows in (table.papers, table.extra) if rows),
        "notes": latex(" ".join([LEGEND, *results.experiment.notes])),
    }


def csv_table(results: Results) -> str:
    def line(cell: Cell) -> list[object]:
        labels = [cell.place.row.replace(" | ", ", "), cell.place.column, cell.place.paper]
        if cell.problem:
            return [*labels, cell.problem, None, 0, None]
        std = None if cell.std is None else round(cell.std, 6)
        return [*labels, round(cell.mean, 6), std, len(cell.values), "stand-in" if cell.stand_in else "paper"]

    return csv_text([["row", "column", "paper", "mean", "std", "n", "data"], *map(line, results.cells())])
