"""An experiment's table, as Markdown, LaTeX and CSV."""

import re
import textwrap

from corrnet_lab.reports.escaping import csv_text, latex, markdown
from corrnet_lab.reports.grids import Entry, Grid, csv_rows, grids, legend
from corrnet_lab.reports.results import Results
from corrnet_lab.reports.verdict import verdict

HEADING_WIDTH = 12
# With its notes, a LaTeX table of more rows than this would run off the page.
ROWS_ON_A_PAGE = 32

# The first and last lines act only outside a document, so the file compiles alone and under \input.
LATEX = r"""\makeatletter\ifx\documentclass\@twoclasseserror\makeatother\else\makeatother
\documentclass{article}\usepackage[margin=2cm]{geometry}\usepackage{booktabs,graphicx}
\def\corrnetalone{}\begin{document}\fi
%(floats)s
\ifdefined\corrnetalone\def\corrnetend{\end{document}}\else\def\corrnetend{}\fi\corrnetend
"""
LATEX_FLOAT = r"""\begin{table}[htp]
\centering\small
\caption{%(title)s}
\label{tab:%(label)s}
\def\corrnetfit#1{#1}
\ifdefined\resizebox\def\corrnetfit#1{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}\fi
%(panels)s
\par\smallskip{\footnotesize\raggedright %(notes)s\par}
\end{table}"""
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
    def marked(entry: Entry) -> str:
        return f"**{markdown(entry.text)}**" if entry.best else markdown(entry.text)

    lines = [list(map(markdown, grid.heading)), *(list(map(marked, line)) for line in grid.papers)]
    lines += [[f"*{marked(line[0])}*", *map(marked, line[1:])] for line in grid.extra]
    lines.insert(1, ["---"] * grid.n_labels + ["--:"] * (len(grid.heading) - grid.n_labels))
    caption = f"**{markdown(grid.caption)}**\n\n" if grid.caption else ""
    return caption + "\n".join(f"| {' | '.join(line)} |" for line in lines)


def markdown_page(results: Results) -> str:
    """The title, any figure, the table, the notes, the verdicts and the command."""
    found = verdict(results)
    parts = [f"# {markdown(results.title)}"]
    if results.experiment.figure:
        parts.append(f"![{markdown(results.title)}](<{results.name}.png>)")
    parts += [markdown_table(results), *map(markdown, legend(results) + results.notes)]
    parts += [f"**{found}** {markdown(' '.join(found.reasons))}".strip(), textwrap.indent(results.command, "    ")]
    return "\n\n".join(parts) + "\n"


def latex_table(results: Results) -> str:
    """One float, or several where the panels do not fit on a page. The notes are under the last."""
    title = re.sub(r"^Table \d+: (.)", lambda match: match[1].upper(), results.title)  # LaTeX numbers it
    label, pages = re.sub(r"[^A-Za-z0-9_.-]", "-", results.name), _pages(grids(results))
    floats = [
        LATEX_FLOAT
        % {
            "title": latex(title if number == 1 else f"{title}, continued"),
            "label": label if number == 1 else f"{label}:{number}",
            "panels": "\n\\par\\medskip\n".join(map(_latex_panel, page)),
            "notes": latex(" ".join([*legend(results), *results.notes])) if number == len(pages) else "",
        }
        for number, page in enumerate(pages, start=1)
    ]
    return LATEX % {"floats": "\n".join(floats)}


def _pages(panels: list[Grid]) -> list[list[Grid]]:
    pages: list[list[Grid]] = []
    for panel in panels:
        if pages and sum(len(each.papers + each.extra) for each in [*pages[-1], panel]) <= ROWS_ON_A_PAGE:
            pages[-1].append(panel)
        else:
            pages.append([panel])
    return pages


def _latex_panel(grid: Grid) -> str:
    def marked(entry: Entry) -> str:
        return rf"\textbf{{{latex(entry.text)}}}" if entry.best else latex(entry.text)

    def lines(rows: list[list[Entry]]) -> str:
        return "\n".join(" & ".join(map(marked, row)) + r" \\" for row in rows)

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
