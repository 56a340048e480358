"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

from corrnet_lab.cli.planning import by_key
from corrnet_lab.cli.python_reference import reference
from corrnet_lab.registry import KINDS, built_in
from corrnet_lab.source_code import public_homes

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.S)


def test_the_python_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec("".join(blocks("docs/models.md", "python")), {})
    assert float(capsys.readouterr().out.split()[0]) > 2


def test_the_text_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(blocks("docs/text.md", "python")[0], {})
    assert capsys.readouterr().out == "['hund']\n"


def test_the_tutorial_finds_what_it_planted_and_python_agrees(cli):
    making, analysing = blocks("docs/tutorial.md", "python")
    exec(making, names := {})
    embed, apply = (shlex.split(block)[2:] for block in blocks("docs/tutorial.md", "bash"))
    folder = Path(cli(*embed)[1].rpartition("Run folder: ")[2].strip())
    page = " ".join((folder / "report.html").read_text().split())
    assert re.search(r"<strong>1 of \d+ components correlate.*? 1 is stable.*View 1 is treated as counts", page)
    for name, count in (("gene", 10), ("lipid", 3)):
        loadings = pd.read_csv(folder / f"loadings_{name}s.csv", index_col=0)["loading_1"]
        assert set(loadings.abs().nlargest(count).index) == {f"{name}{number}" for number in range(count)}
    assert {"circle", "heat_map", "loadings"} < {path.stem for path in folder.glob("figures/*.pdf")}
    assert "The linear effect of batch was removed" in (folder / "methods.txt").read_text()

    assert cli(*(word.replace("FOLDER", str(folder)) for word in apply))[0] == 0
    labels = pd.read_csv(next(Path().glob("outputs/apply*/labels.csv")), index_col=0)["label"]
    assert sum(labels == names["samples"]["diagnosis"][:10]) >= 7

    exec(analysing, names)
    assert names["predicted"]["label"].tolist() == labels.tolist()
    assert Path("analysis/methods.txt").read_text() == (folder / "methods.txt").read_text()


def test_the_tutorials_method_passes_the_checks_and_learns(cli, monkeypatch):
    page = "docs/tutorial-method.md"
    model, checking = blocks(page, "python")
    Path("aligned.py").write_text(model)
    Path("comparison.yaml").write_text(blocks(page, "yaml")[0])
    monkeypatch.syspath_prepend(".")
    alone, compared = (shlex.split(block)[1:] for block in blocks(page, "bash"))
    assert cli(*alone)[0] == cli(*compared, "workers=1")[0] == 0
    exec(checking, {})
    scores = pd.read_csv("mine/comparison.csv", index_col="row")["mean"]
    assert scores["Aligned"] > scores["CCA"] / 2 > 1


def test_the_python_reference_is_current():
    assert (ROOT / "docs/api.md").read_text(encoding="utf-8") == "\n".join(reference())


def test_the_statistics_example_runs(capsys):
    exec(blocks("docs/statistics.md", "python")[0], {})
    assert capsys.readouterr().out.startswith("0.001\n2 ")


def test_the_tuning_example_runs(capsys):
    exec(blocks("docs/tuning.md", "python")[0], {})
    assert "reg" in capsys.readouterr().out


def test_the_memory_mapped_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(blocks("docs/clusters.md", "python")[0], names := {})
    assert len(names["model"].loss_curve_) == 2


def commands(page):
    lines = (shlex.split(line, comments=True) for block in blocks(page, "bash") for line in block.splitlines())
    return [words[1 + (words[0] == "python") :] for words in lines if words[:1] in (["python"], ["scripts/run"])]


COMMANDS = list({shlex.join(words): words for page in PAGES for words in commands(page)}.values())
# These download data, need the user's files, records or a cluster, or run above with the files that they need.
NEEDS_MORE = re.compile(
    r"(runs|views|rebuild|report|verify|experiment)=|task=(?!transfer|retrieval)|dataset=(?!digits)"
)


@pytest.mark.parametrize("words", COMMANDS, ids=shlex.join)
def test_a_command_runs_or_if_it_needs_more_names_what_exists(words, cli):
    given = by_key(words)
    if given.get("dataset") == "digits" or not NEEDS_MORE.search(" ".join(words)):
        code, _, err = cli(*words, *["workers=1"] * ("experiment" in given))
        assert code == 0, err
    names = {key: set(value.split(",")) - {"all"} for key, value in given.items()}
    for group in names.keys() & {"model", "dataset", "task", "direction", "experiment", "verify"}:
        folder = ROOT / "experiments" if group in ("experiment", "verify") else ROOT / "conf" / group
        assert names[group] <= {path.stem for path in folder.glob("*.yaml")} | {
            *(built_in(group) if group in KINDS else ())
        }


def test_the_example_experiment_runs(cli):
    Path("example.yaml").write_text(blocks("docs/experiments.md", "yaml")[0])
    code, out, _ = cli("-m", "experiment=example.yaml", "workers=1")
    assert code == 0
    assert "| CorrNet |" in out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / (target or page.name)
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], target


def test_every_public_name_is_documented():
    """A model describes itself, in `--help`."""
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES if page.name != "api.md")
    assert [name for name in public_homes() if not re.search(rf"`{name}\b", manual)] == []
