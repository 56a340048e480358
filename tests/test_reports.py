import csv
import io
import shutil
import subprocess

import pytest
from markdown_it import MarkdownIt

from corrnet_lab import CorrNetLabError
from corrnet_lab.reports.experiment import Claim, Column, Experiment, Row
from corrnet_lab.reports.results import Results
from corrnet_lab.reports.tables import csv_table, latex_table, markdown_section, markdown_table
from corrnet_lab.reports.verdict import verdict

HOSTILE = ["=cmd()", r"\input{x} $a_b$ 5% & #1 ~^", "[link](u) *bold* <b>x</b> a|b `c`", "_x_ λ ü 字"]


def record(value, dataset="MNIST"):
    return {"config": {"dataset": {"_target_": f"data.{dataset}"}}, "metrics": {"score": value}}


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
        "| *B* | 5.00 | 9 | 1 |",
    ]
    assert csv_table(results()).splitlines() == [
        "row,column,paper,mean,std,n,data",
        "A,Score,2.5,2.0,1.0,3,paper",
        "B,Score,9,5.0,,1,paper",
    ]
    assert "A & 2.00 \\ensuremath{\\pm} 1.00 & 2.5 & 3 \\\\\n\\midrule\nB & 5.00 & 9 & 1 \\\\" in latex_table(results())


def test_a_cell_with_a_failed_seed_or_no_record_shows_no_number():
    assert markdown_table(results(a=(1, None), b=())).splitlines()[2:] == [
        "| A | failed | 2.5 | 0 |",
        "| *B* | missing | 9 | 0 |",
    ]


@pytest.mark.parametrize(
    ("settings", "answer"),
    [
        ({"paper": (2.5, 5.5)}, "yes"),
        ({}, "partly"),
        ({"paper": (0, 9)}, "no"),
        ({"paper": (2, 5), "claims": [Claim("A wins", [["A", "B"]])]}, "partly"),
        ({"paper": (None, None), "claims": [Claim("B wins", [["B", "A"]])]}, "yes"),
        ({"paper": (None, None)}, "not compared"),
        ({"paper": (2, 5), "dataset": "Digits"}, "not compared"),
        ({"paper": (2, 5), "changes": ["model.epochs=1"]}, "not compared"),
        ({"paper": (2, 5), "changes": ["seed=3,4"]}, "yes"),
        ({"b": (None,)}, "incomplete"),
    ],
)
def test_the_verdict_follows_from_the_cells(settings, answer):
    assert verdict(results(**settings)).answer == answer


def test_the_verdict_says_which_rows_differ_and_which_way():
    assert verdict(results(paper=(0, 9))).reasons[1:] == ["Ours is higher for: A.", "Ours is lower for: B."]


def test_a_row_that_is_not_the_published_method_counts_for_no_verdict():
    glossed, other_size = results(), results()
    glossed.runs["b"][0]["examples"] = {"remark": "a gloss"}
    other_size.experiment.rows["B"].like_for_like = False
    assert [verdict(each).answer for each in (results(), glossed, other_size)] == ["partly", "yes", "yes"]


def test_an_unknown_metric_is_named():
    table = results()
    table.experiment.columns["Score"] = Column("scor")
    with pytest.raises(CorrNetLabError, match="Did you mean 'score'"):
        table.cells()


@pytest.fixture
def hostile():
    rows = {label: Row(["a"]) for label in HOSTILE}
    experiment = Experiment(HOSTILE[2], ["MNIST"], {HOSTILE[1]: Column("score")}, rows, notes=HOSTILE)
    return Results("name", experiment, {"a": [record(1)]}, [])


def test_labels_stay_text_in_markdown_and_csv(hostile):
    tokens = MarkdownIt().enable("table").parse(markdown_section(hostile, level=1))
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
