"""Writing the results folder."""

from pathlib import Path

from corrnet_lab.files import write_atomically
from corrnet_lab.reports.overview import PAGE_MARK, PLOT, front_page, points
from corrnet_lab.reports.results import Results
from corrnet_lab.reports.tables import csv_table, latex_table, markdown_page


def write_tables(results: Results, folder: Path) -> None:
    texts = {"md": markdown_page(results), "tex": latex_table(results), "csv": csv_table(results)}
    for extension, text in texts.items():
        write_atomically(folder / f"{results.name}.{extension}", text)


def write_figure(results: Results, folder: Path) -> None:
    from corrnet_lab.reports.figures import figure_files  # matplotlib takes a second to import

    for extension, content in figure_files(results).items():
        write_atomically(folder / f"{results.name}.{extension}", content)


def write_page(everything: list[Results], folder: Path) -> bool:
    """The front page and its plot. A README that someone else wrote is left alone, and False returned."""
    page = folder / "README.md"
    if page.exists() and not page.read_bytes().startswith(PAGE_MARK.encode()):
        return False
    for extension in ("png", "pdf"):
        (folder / f"{PLOT}.{extension}").unlink(missing_ok=True)
    if drawn := points(everything):
        from corrnet_lab.reports.drawing import rendered
        from corrnet_lab.reports.overview_plot import draw_points

        for extension, content in rendered(lambda: draw_points(drawn)).items():
            write_atomically(folder / f"{PLOT}.{extension}", content)
    write_atomically(page, front_page(everything))
    return True
