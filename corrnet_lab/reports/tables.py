"""An experiment's table, as Markdown, LaTeX and CSV."""

import re
import textwrap

from corrnet_lab.reports.escaping import csv_text, latex, markdown
from corrnet_lab.reports.grids import Grid, csv_rows, grids, legend
from corrnet_lab.reports.results import Results
from corrnet_lab.reports.verdict import verdict

HEADING_WIDTH = 12

# The first and last lines act only outside a document, so the file compiles alone and under \input.
LATEX = r"""\makeatletter\ifx\documentclass\@twoclasseserror\makeatother\else\makeatother
\documentclass{article}\usepackage{booktabs,graphicx}\def\corrnetalone{}\begin{document}\fi
\begin{table}[ht]
\centering\small
\caption{%(title)s}
\def\corrnetfit#1{#1}
\ifdefined\resizebox\def\corrnetfit#1{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}\fi
%(panels)s
\par\smallskip{\footnotesize\raggedright %(notes)s\par}
\end{table}
\ifdefined\corrnetalone\def\corrnetend{\end{document}}\else\def\corrnetend{}\fi\corrnetend
"""
LATEX_PANEL = r"""\corrnetfit{\begin{tabular}{%(alignment)s}
\toprule
%(heading)s
\midrule
%(body)s
\bottomrule
\end{tabular}}"""


def markdown_table(results: Results) -> str:
    return "\n\n".join(map(_markdown_panel, grids(results)))


def _markdown_panel(grid: Grid) -> str:
    lines = [list(map(markdown, line)) for line in [grid.heading, *grid.papers]]
    lines += [[f"*{markdown(line[0])}*", *map(markdown, line[1:])] for line in grid.extra]
    lines.insert(1, ["---"] * grid.n_labels + ["--:"] * (len(grid.heading) - grid.n_labels))
    caption = f"**{markdown(grid.caption)}**\n\n" if grid.caption else ""
    return caption + "\n".join(f"| {' | '.join(line)} |" for line in lines)


def markdown_section(results: Results, level: int, with_legend: bool = True) -> str:
    """The title, any figure, the table, the notes, the verdict and the command."""
    answer, reasons = verdict(results)
    parts = [f"{'#' * level} {markdown(results.title)}"]
    if results.experiment.figure:
        parts.append(f"![{markdown(results.title)}](<{results.name}.png>)")
    parts += [markdown_table(results), *map(markdown, legend(results) * with_legend + results.notes)]
    parts += [f"**Reproduces: {answer}.** {markdown(' '.join(reasons))}", textwrap.indent(results.command, "    ")]
    return "\n\n".join(parts) + "\n"


def latex_table(results: Results) -> str:
    return LATEX % {
        "title": latex(re.sub(r"^Table \d+: (.)", lambda match: match[1].upper(), results.title)),  # LaTeX numbers it
        "panels": "\n\\par\\medskip\n".join(map(_latex_panel, grids(results))),
        "notes": latex(" ".join([*legend(results), *results.notes])),
    }


def _latex_panel(grid: Grid) -> str:
    def lines(rows: list[list[str]]) -> str:
        return "\n".join(" & ".join(map(latex, row)) + r" \\" for row in rows)

    def stacked(text: str) -> str:
        parts = textwrap.wrap(text, HEADING_WIDTH, break_long_words=False)
        return r"\shortstack{" + r"\\".join(map(latex, parts)) + "}"

    caption = f"{latex(grid.caption)}\\par\\smallskip\n" if grid.caption else ""
    return caption + LATEX_PANEL % {
        "alignment": "l" * grid.n_labels + "r" * (len(grid.heading) - grid.n_labels),
        "heading": " & ".join(map(stacked, grid.heading)) + r" \\",
        "body": "\n\\midrule\n".join(lines(rows) for rows in (grid.papers, grid.extra) if rows),
    }


def csv_table(results: Results) -> str:
    return csv_text(csv_rows(results))
