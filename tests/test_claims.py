"""What the README and the manual say of the results is true of the committed records."""

import re
from functools import cache
from pathlib import Path
from statistics import fmean

import pandas as pd
import pytest

from corrnet_lab.bundled import EXPERIMENTS
from corrnet_lab.reports.overview import points
from corrnet_lab.reports.ranking import mean_ranks
from corrnet_lab.reports.reading import read_experiment
from corrnet_lab.reports.results import Results
from corrnet_lab.reports.verdict import verdict

ROOT = Path(__file__).parents[1]
OURS = "CorrNetPlus"
CONCATENATION = "DPCCA Variant B + DCCA NOI (Concatenation)"


@cache
def results(name):
    return Results.read(name, read_experiment(EXPERIMENTS / f"{name}.yaml"), ROOT / "results")


def column(name, label):
    return {cell.place.row: cell.mean for cell in results(name).cells() if cell.place.column == label and cell.values}


def lead(label):
    """How far CorrNetPlus is above the best other row."""
    scores = column("leaderboard", label)
    return scores.pop(OURS) - max(scores.values())


def text(page):
    return " ".join((ROOT / page).read_text(encoding="utf-8").split())


def test_the_readmes_table_is_table_3():
    shown = re.findall(r"^\| \[?(\w+).*? \| ([\d.]+ / [\d.]+) \|(.*)\|$", (ROOT / "README.md").read_text("utf-8"), re.M)
    assert [name for name, _, _ in shown] == ["CorrNet", "MAE", "CCA", "KCCA", OURS]
    for name, ours, published in shown:
        cells = [cell for cell in results("table3").cells() if cell.place.row.split()[0] == name]
        assert ours == " / ".join(f"{cell.mean:.2f}" for cell in cells)
        assert published.strip() == " / ".join(f"{cell.place.paper:g}" for cell in cells if cell.place.paper)


def test_the_readme_counts_the_values_and_claims():
    everything = [results(name) for name in [*(f"table{number}" for number in range(1, 8)), "figure3", "figure4"]]
    counted = [point for point in points(everything) if not point.fitted]
    missed = [point for point in counted if not point.matched]
    hold, claims = map(sum, zip(*(verdict(each).claims for each in everything), strict=True))
    counts = f"{len(counted) - len(missed)} of {len(counted)} published values, and {hold} of {claims} claims hold."
    assert f"{counts} Most of the other values are lower than ours." in text("README.md")
    assert sum(point.published < point.measured for point in missed) > len(missed) / 2


def test_corrnet_is_level_with_the_linear_baseline_on_documents():
    scores = column("table8", "Mean, balanced")
    assert abs(scores["CorrNet"] - scores["CL-LSI"]) < 0.5
    for page in ("README.md", "docs/reproduction.md"):
        assert f"{scores['CorrNet']:.1f}% and {scores['CL-LSI']:.1f}%" in text(page)


def test_no_interval_shows_a_gain_from_images():
    lows = pd.read_csv(ROOT / "results/dpcca_controls.csv")["low"].dropna()  # test_results.py holds it to the records
    assert len(lows) == 24
    assert max(lows) < 0


def test_corrnet_plus_leads_and_trails_where_the_readme_says():
    documents = column("leaderboard", "Documents")
    assert sorted(documents, key=documents.get)[-2:] == [OURS, "CCA"]
    assert f"loses to CCA by {-lead('Documents'):.1f} points" in text("docs/corrnet-plus.md")
    assert OURS not in map(results("dpcca_retrieval").model, results("dpcca_retrieval").experiment.rows)


def test_the_leaderboard_has_no_holes_and_corrnet_plus_ranks_first():
    board = results("leaderboard")
    assert all(cell.values and cell.resampled is not None for cell in board.cells())
    assert (len(board.searches), {each["budget"] for each in board.searches.values()}) == (len(board.runs), {12})
    ranks = mean_ranks(board)
    assert sorted(ranks, key=ranks.get)[:2] == [OURS, "KCCA"]


def test_corrnet_plus_leads_and_loses_the_columns_that_the_manual_names():
    lines = re.findall(r"^\|(.*)\|$", (ROOT / "results/leaderboard.md").read_text("utf-8"), re.M)
    header, _, *rows = ([cell.strip() for cell in line.split("|")][1:-2] for line in lines)
    *others, ours = (dict(zip(header, row, strict=True)) for row in rows)
    first = {label for label, cell in ours.items() if "**" in cell}
    assert first == {"Noisy MNIST", "Word retrieval", "Multi30k task 1", "Multi30k task 2", "Look-alikes"}
    clear = {label for label in first if not any("†" in row[label] for row in others)}
    assert clear == {"Word retrieval", "Multi30k task 2"}
    lost = {label for label in ours.keys() - first if "†" not in ours[label]}
    assert lost == {"MNIST canonical sum", "Wikipedia", "Documents"}


def test_no_network_of_the_leaderboard_learns_from_a_third_view():
    recipes = [record["fit"]["recipe"] for records in results("leaderboard").runs.values() for record in records]
    assert {len(recipe["standardize"]) for recipe in recipes if recipe} == {2}


def test_wikipedia_reaches_94_percent_of_its_published_values():
    assert [cell.mean >= 0.94 * cell.place.paper for cell in results("wikipedia").cells()] == [True] * 4


def test_three_models_meet_their_published_errors_on_noisy_mnist_and_fkccas_miss_is_quoted():
    gaps = {cell.place.row: cell.mean - cell.place.paper for cell in results("noisy_mnist").cells() if cell.place.paper}
    assert max(abs(gaps[row]) for row in ("NKCCA", "NCCA", "DCCA")) <= 0.5 < gaps["FKCCA"]
    assert f"its error is {gaps['FKCCA']:.1f} higher" in text("docs/leaderboard.md")


def test_corr_ae_and_corrnet_do_badly_on_noisy_mnist():
    errors = column("leaderboard", "Noisy MNIST")
    assert 2 * errors["KCCA"] < errors["CorrAE"] < errors["CCA"] < errors["CorrNet"]


@pytest.mark.parametrize("name", ["table2", "table3"])
def test_corrnet_plus_has_the_budget_and_the_inputs_of_the_papers_baselines(name):
    table = results(name)
    budgets = {re.search(r"model=(\w+)", key)[1]: account["budget"] for key, account in table.searches.items()}
    assert budgets == dict.fromkeys(["cca", "nkcca", "dcca", "corrnet_plus"], 12)
    models = [record["config"]["model"] for records in table.runs.values() for record in records]
    assert not any(model.get("walk") or model.get("image_height") for model in models)


def test_the_mnist_lead_is_quoted_with_and_without_the_walk():
    ours, fair = (column(name, "MNIST transfer") for name in ("corrnet_plus_ablation", "leaderboard"))
    assert f"DCCA then averages {fair['DCCA']:.1f} and CorrNetPlus {fair[OURS]:.1f}." in text("README.md")
    assert f"{ours['All']:.1f} with the walk and {ours['No walk']:.1f} without" in text("docs/corrnet-plus.md")
    scores = [column("table3", label) for label in ("Left to Right", "Right to Left")]
    gap = fmean(each[f"{OURS} (ours)"] - each["KCCA"] for each in scores)
    assert f"leads KCCA by {gap:.1f} points" in text("docs/corrnet-plus.md")
    sums = column("table2", "Canonical sum")
    assert sums[f"{OURS} (ours)"] == pytest.approx(sums["DCCA"], abs=0.1)
    records = results("table3").runs["task=mnist_transfer model=corrnet_plus"]
    total = fmean(record["metrics"]["canonical_correlation"] for record in records)
    assert f"a canonical sum of {total:.1f}" in text("docs/corrnet-plus.md")


@pytest.mark.parametrize("name", ["dpcca_retrieval", "dpcca_retrieval_task2"])
@pytest.mark.parametrize("label", ["English to German, R@1", "German to English, R@1"])
def test_no_single_deep_model_of_the_dpcca_tables_retrieves_better_than_cca(name, label):
    scores = column(name, label)
    above = {row: score - scores["CCA"] for row, score in scores.items() if score > scores["CCA"] + 1e-6}
    assert above.keys() <= ({CONCATENATION} if name.endswith("task2") else {"PCCA", "PPCCA"})
    assert max(above.values(), default=0) < 0.61


def test_task_2s_best_rows_are_quoted():
    def score(row, rank):
        directions = ("English to German", "German to English")
        return fmean(column("dpcca_retrieval_task2", f"{each}, R@{rank}")[row] for each in directions)

    page = text("docs/reproduction.md")
    assert f"CCA gets {score('CCA', 1):.1f} and NOI {score('DCCA NOI', 1):.1f}." in page
    assert f"twice the dimensions, gets {score(CONCATENATION, 1):.1f}." in page
    assert f"B is {score('DCCA NOI', 1) - score('DPCCA Variant B', 1):.1f} points below NOI" in page
    assert all(score(row, rank) > score("CCA", rank) for row in ("DCCA NOI", "DPCCA Variant B") for rank in (5, 10))


def test_retrieval_with_all_descriptions_is_quoted():
    scores, page = column("leaderboard", "Multi30k task 2"), text("docs/reproduction.md")
    assert f"at {scores['DCCA']:.0f} against {scores['CCA']:.0f}" in page
    assert {row for row, score in scores.items() if score > scores["CCA"]} == {"InfoNCE", OURS}


def test_a_note_on_one_columns_data_names_that_column():
    assert any(note.startswith("Multi30k task 1: Every row trains") for note in results("leaderboard").notes)
    assert any(note.startswith("Every row trains") for note in results("dpcca_retrieval").notes)


def test_table_8s_note_gives_corrnets_departures():
    cells = [cell for cell in results("table8").cells() if cell.place.row == "CorrNet" and cell.records]
    models = {cell.place.column[:7]: cell.records[0]["config"]["model"] for cell in cells}
    assert {model["correlate"] for model in models.values()} == {"before"}
    to_german, (others,) = models.pop("EN → DE")["corr_weight"], {model["corr_weight"] for model in models.values()}
    for page in ("results/table8.md", "docs/reproduction.md"):
        assert "taken before the activation" in text(page)
        assert f"to {to_german} from English to German and to {others} in the other directions" in text(page)


def test_the_encoder_beside_the_words_is_quoted():
    both, frozen, words = map(
        column("pretrained_with_words", "R@1").get, ["Both", "Frozen encoder", f"{OURS} on words"]
    )
    figures = f"of {both:.1f}. The frozen multilingual MiniLM has {frozen:.1f}, and {OURS} on the words {words:.1f}."
    assert figures in text("docs/pretrained.md")


def test_the_frozen_encoder_is_quoted():
    page, frozen = text("docs/pretrained.md"), column("pretrained", "Documents")["Frozen encoder"]
    assert frozen > max(column("table8", "Mean, balanced").values())
    assert f"the frozen encoder scores {frozen:.1f}" in page
    gains = {}
    for label in {cell.place.column for cell in results("pretrained").cells()}:
        scores = column("pretrained", label)
        gains[label.partition(" (")[0]] = max(scores.values()) - scores["Frozen encoder"]
    assert f"{gains['Multi30k task 1']:.1f} points on Multi30k task 1, and up to {gains['Word retrieval']:.1f}" in page
    assert max(gains["Documents"], gains["Multi30k task 2"]) < 0.05
    assert max(column("pretrained", "Word retrieval").values()) < min(column("leaderboard", "Word retrieval").values())
