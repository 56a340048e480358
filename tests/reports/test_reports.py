import csv
import io
import shutil
import subprocess

import pytest
from markdown_it import MarkdownIt

from corrnet_lab import CorrNetLabError
from corrnet_lab.reports.experiment import Axis, Claim, Column, Experiment, Row
from corrnet_lab.reports.figures import draw
from corrnet_lab.reports.grids import grids
from corrnet_lab.reports.overview import front_page, points
from corrnet_lab.reports.overview_plot import draw_points
from corrnet_lab.reports.publish import write_page
from corrnet_lab.reports.results import Results
from corrnet_lab.reports.tables import csv_table, latex_table, markdown_page, markdown_table
from corrnet_lab.reports.verdict import verdict

HOSTILE = ["=cmd()", r"\input{x} $a_b$ 5% & #1 ~^", "[link](u) *bold* <b>x</b> a|b `c`", "_x_ λ ü 字"]


def record(value, dataset="MNIST", model="CCA", metric="score"):
    config = {"dataset": {"_target_": f"data.{dataset}"}, "model": {"_target_": f"models.{model}"}}
    return {"config": config, "metrics": {metric: value}, "seconds": {"fit": value}}


def results(a=(1, 2, 3), b=(5,), paper=(2.5, 9), dataset="MNIST", changes=(), **more):
    rows = {"A": Row(["a"], [paper[0]]), "B": Row(["b"], [paper[1]], extra=True)}
    experiment = Experiment("Title", ["MNIST"], {"Score": Column("score")}, rows, tolerance=1, **more)
    runs = {
        key: [{"error": "x"} if v is None else record(v, dataset) for v in values]
        for key, values in [("a", a), ("b", b)]
        if values
    }
    return Results("name", experiment, runs, list(changes))


def test_the_three_formats_hold_the_mean_and_sample_deviation_beside_the_published_value():
    assert markdown_table(results()).splitlines() == [
        "| Model | Score | published | n |",
        "| --- | --: | --: | --: |",
        "| A | 2.00 ± 1.00 | 2.5 | 3 |",
        "| *B* | **5.00** | **9** | 1 |",
    ]
    assert csv_table(results()).splitlines() == [
        "row,column,paper,mean,std,n,data",
        "A,Score,2.5,2.0,1.0,3,paper",
        "B,Score,9,5.0,,1,paper",
    ]
    rows = [r"A & 2.00 \ensuremath{\pm} 1.00 & 2.5 & 3 \\", r"\midrule", r"B & \textbf{5.00} & \textbf{9} & 1 \\"]
    assert "\n".join(rows) in latex_table(results())
    assert "\\caption{Title}\n\\label{tab:name}" in latex_table(results())


def test_a_cell_with_a_failed_seed_or_no_record_shows_no_number():
    assert markdown_table(results(a=(1, None), b=())).splitlines()[2:] == [
        "| A | failed | 2.5 | 0 |",
        "| *B* | missing | **9** | 0 |",
    ]


A_WINS, B_WINS = Claim("A wins", [["A", "B"]]), Claim("B wins", [["B", "A"]])


@pytest.mark.parametrize(
    ("settings", "values", "claims"),
    [
        ({"paper": (2.5, 5.5)}, "2 of 2", "none to count"),
        ({}, "1 of 2", "none to count"),
        ({"paper": (0, 9)}, "0 of 2", "none to count"),
        ({"paper": (2, 5), "claims": [A_WINS]}, "2 of 2", "0 of 1"),
        ({"paper": (None, None), "claims": [A_WINS, B_WINS]}, "none to count", "1 of 2"),
        ({"paper": (2, 5), "changes": ["seed=3,4"]}, "2 of 2", "none to count"),
    ],
)
def test_values_and_claims_are_counted_apart(settings, values, claims):
    assert str(verdict(results(**settings))) == f"Published values matched: {values}. Claims that hold: {claims}."


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"paper": (None, None)}, "not compared"),
        ({"paper": (2, 5), "dataset": "Digits"}, "not compared"),
        ({"paper": (2, 5), "changes": ["model.epochs=1"]}, "not compared"),
        ({"b": (None,)}, "incomplete"),
    ],
)
def test_a_table_that_is_not_the_papers_gets_no_counts(settings, reason):
    assert str(verdict(results(**settings))) == f"Against the paper: {reason}."
    assert points([results(**settings)]) == []


def test_the_verdict_says_which_rows_differ_and_which_way():
    assert verdict(results(paper=(0, 9), claims=[A_WINS])).reasons[1:] == [
        "Ours is higher for: A.",
        "Ours is lower for: B.",
        "The claim that A wins does not hold: it is true in 0 of 1 comparisons.",
    ]


def test_a_row_that_is_not_the_published_method_counts_for_no_value_and_no_claim():
    plain, glossed, other_size = (results(claims=[B_WINS]) for _ in range(3))
    glossed.runs["b"][0]["remark"] = "a gloss"
    other_size.experiment.rows["B"].like_for_like = False
    counts = [(verdict(each).values, verdict(each).claims) for each in (plain, glossed, other_size)]
    assert counts == [((1, 2), (1, 1)), ((1, 1), (0, 0)), ((1, 1), (0, 0))]


def test_a_fitted_value_is_shown_as_such_and_not_counted():
    table = results()
    table.experiment.rows["A"].fitted = ["Score"]
    assert (verdict(table).values, verdict(table).n_fitted) == ((0, 1), 1)
    assert all("2.5 (fitted)" in text for text in (markdown_page(table), latex_table(table)))
    assert [line["fitted"] for line in csv.DictReader(io.StringIO(csv_table(table)))] == ["True", "False"]
    assert "| [Title](<name.md>) | 0 of 1 | 1 |  |" in front_page([table])


def test_the_front_page_counts_and_plots_a_repeated_value_once():
    tables = [results(claims=[B_WINS]), results(paper=(2.5, 5), claims=[A_WINS]), results(dataset="Digits")]
    assert "| All, with repeated values counted once | 2 of 3 |  | 1 of 2 |" in front_page(tables)
    (panel,) = draw_points(points(tables)).axes
    assert [line.get_xydata().tolist() for line in panel.lines[:-1]] == [[[2.5, 2]], [[9, 5]], [[5, 5]]]
    assert (panel.get_xlabel(), panel.get_ylabel()) == ("Published", "Measured here")


def test_the_plot_goes_when_nothing_is_left_to_compare(tmp_path):
    write_page([results()], tmp_path)
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".md", ".pdf", ".png"]
    write_page([results(dataset="Digits")], tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["README.md"]
    assert "![" not in (tmp_path / "README.md").read_text()


def bold(values, metric="score", rows=None, **column):
    """The rows that are marked as the best, of one row for each value."""
    runs = {str(n): [{"error": "x"} if v is None else record(v, metric=metric)] for n, v in enumerate(values)}
    rows = {key: Row([key]) for key in runs} | (rows or {})
    columns = {"Score": Column(metric, **column), "Mean": Column(mean_of=["Score"])}
    (grid,) = grids(Results("name", Experiment("Title", [], columns, rows), runs, []))
    return [[line[0].text for line in grid.papers if line[index].best] for index in (1, 2)]


@pytest.mark.parametrize(
    ("values", "settings", "best"),
    [
        ([1, 3, 2], {}, ["1"]),
        ([1, 3.001, 3.002], {}, ["1", "2"]),
        ([1, 3, 2], {"metric": "cross_mse"}, ["0"]),
        ([1, 3, 2], {"metric": "fit_seconds"}, ["0"]),
        ([1, 3, 2], {"best": "lowest"}, ["0"]),
        ([1, 3, 2], {"best": "none"}, []),
        ([1, 3, 2], {"metric": "effective_dimension"}, []),
        ([2, 2], {}, []),
        ([1, 3, None], {}, []),
        ([1, -3], {"rows": {"Gain": Row(less=["0", "1"])}}, ["0"]),
    ],
)
def test_the_best_value_of_a_column_is_marked(values, settings, best):
    assert bold(values, **settings) == [best, best]


def test_a_row_with_another_metric_is_not_the_best():
    assert bold([1, 3, 2], rows={"1": Row(["1"], metrics=["fit_seconds"])}, metric="score")[0] == ["2"]


def test_a_figure_labels_both_axes_and_a_model_keeps_its_colour():
    def lines(*models):
        rows, axis = {model: Row([model]) for model in models}, Axis("Size", [1, 2])
        experiment = Experiment("Title", [], {"Score": Column("score")}, rows, axis=axis, figure="lines", quantity="F1")
        (panel,) = draw(Results("name", experiment, {model: [record(1, model=model)] for model in models}, [])).axes
        assert (panel.get_xlabel(), panel.get_ylabel()) == ("Size", "F1")
        return {bars.get_label(): bars.lines[0].get_color() for bars in panel.containers}

    colours = lines("CCA", "CorrNet", "Mine")
    assert len(set(colours.values())) == 3
    assert lines("Mine", "MAE", "CorrNet", "CCA").items() > colours.items()
    assert draw_points(points([results()])).axes[0].lines[0].get_color() == colours["CCA"]


def test_an_unknown_metric_is_named():
    table = results()
    table.experiment.columns["Score"] = Column("scor")
    with pytest.raises(CorrNetLabError, match="Did you mean 'score'"):
        table.cells()


@pytest.fixture
def hostile():
    rows = {label: Row(["a"]) for label in HOSTILE}
    experiment = Experiment(HOSTILE[2], ["MNIST"], {HOSTILE[1]: Column("score")}, rows, notes=HOSTILE)
    return Results("my_table #1}", experiment, {"a": [record(1)]}, [])


def test_labels_stay_text_in_markdown_and_csv(hostile):
    tokens = MarkdownIt().enable("table").parse(markdown_page(hostile))
    plain = [token.children[0].content for token in tokens if len(token.children or []) == 1]
    assert [plain.count(label) for label in HOSTILE] == [2, 3, 3, 2]
    labels = [line["row"] for line in csv.DictReader(io.StringIO(csv_table(hostile)))]
    assert labels == ["'=cmd()", *HOSTILE[1:]]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_alone_and_under_input(hostile, tmp_path):
    (tmp_path / "table.tex").write_text(latex_table(hostile))
    paper = (
        r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{table}\typeout{AFTERWARDS}\end{document}"
    )
    (tmp_path / "paper.tex").write_text(paper)
    for name in ("table", "paper"):
        done = subprocess.run(
            ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", name], cwd=tmp_path, capture_output=True
        )
        assert done.returncode == 0, done.stdout.decode()
    assert b"AFTERWARDS" in done.stdout


def test_latex_panels_that_would_run_off_the_page_continue_in_another_table():
    rows, columns = {str(n): Row(["a"]) for n in range(14)}, {name: Column("score", panel=name) for name in "XYZ"}
    experiment = Experiment("Title", ["MNIST"], columns, rows, notes=["A note"])
    _, first, second = latex_table(Results("name", experiment, {"a": [record(1)]}, [])).split(r"\begin{table}")
    assert [part.count(r"\begin{tabular}") for part in (first, second)] == [2, 1]
    assert "\\caption{Title, continued}\n\\label{tab:name:2}" in second
    assert ["A note" in part for part in (first, second)] == [False, True]
