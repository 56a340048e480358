"""Retrieval's measures, the choice of a weighting, and the intervals of differences."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import paired, small
from sklearn.metrics import top_k_accuracy_score
from sklearn.metrics.pairwise import cosine_similarity

from corrnet_lab import CCA, GCCA, PCCA, PLS, BridgeCorrNet, CorrNetLabError, CorrNetPlus, SplitAE
from corrnet_lab.analysis.ranking import retrieve
from corrnet_lab.data.dataset import Split
from corrnet_lab.data.multimodal.kinds import Matching, Pairs
from corrnet_lab.tasks.retrieval import CaptionRetrieval, bleu_plus_one


def matching(test_seed=0):
    views = paired(500, (12, 12), n_shared=4, noise=1)
    order = np.random.default_rng(test_seed).permutation(100) if test_seed else np.arange(100)
    texts = [[f"a picture of item {row} in {language}" for row in range(100)] for language in "xy"]
    validation, test = [view[300:400] for view in views], [views[0][400:], views[1][400:][order]]
    return Matching(
        Split([view[:300] for view in views]), ["en", "de"], [Pairs(validation, texts)], [Pairs(test, texts)]
    )


class Toy:
    gives = Matching

    def __init__(self, **others):
        pass

    def checksums(self):
        return {}

    def load(self):
        return matching()


@pytest.mark.parametrize(
    ("returned", "true", "score"),
    [
        ("A dog runs.", "a dog runs .", 100),
        ("a b c d", "a b x d", 50),
        ("x y", "a b", 0),
        ("a b", "a b c d", 100 * np.exp(-1)),
    ],
)
def test_bleu_plus_one_by_hand(returned, true, score):
    assert bleu_plus_one(returned, true) == pytest.approx(score)


@given(st.integers(0, 1000))
def test_recall_is_scikit_learns_top_k_accuracy(seed):
    queries, noise = np.random.default_rng(seed).normal(size=(2, 30, 4))
    found, cosines = (
        retrieve(queries, queries + noise, list(map(str, range(30)))),
        cosine_similarity(queries, queries + noise),
    )
    for k in (1, 5):
        assert np.mean(found.rivals < k) == pytest.approx(top_k_accuracy_score(range(30), cosines, k=k))
    np.testing.assert_equal(found.returned, cosines.argmax(axis=1))


def test_a_tie_is_a_miss_unless_the_texts_are_the_same():
    np.testing.assert_equal(retrieve(np.ones((3, 2)), np.ones((3, 2)), ["a", "b", "c"]).rivals, [2, 2, 2])
    codes = np.array([[1.0, 0], [1, 0], [0, 1]])
    np.testing.assert_equal(retrieve(codes, codes, ["Bank", "bank", "c"]).rivals, [0, 0, 0])


def test_the_weighting_is_chosen_on_validation_pairs_alone():
    data, task = matching(), CaptionRetrieval()
    model = CCA(12).fit(data.train.views)
    metrics, _, tuned, *_ = task.grade(model, data)
    assert tuned["weighting"] == task.grade(model, matching(test_seed=1)).chosen["weighting"] != "auto"
    chosen, plain = (task.evaluate(CCA(12, weighting=p).fit(data.train.views), data) for p in (tuned["weighting"], 0))
    assert (metrics["r1"], metrics["plain_r1"]) == (chosen["r1"], plain["r1"])
    assert metrics["val_r1"] > plain["val_r1"]
    assert metrics["en_de_bleu"] > metrics["en_de_r1"]


def test_a_model_of_one_language_is_refused_before_its_fit():
    with pytest.raises(CorrNetLabError, match="cannot retrieve"):
        CaptionRetrieval().check(small(SplitAE))


def test_only_the_models_that_ask_for_the_images_get_them():
    data = Matching(Split(paired(20, (4, 3, 5))), ["en", "de"], [], [])
    counts = [len(data.fit_arguments(cls())[0]) for cls in (CCA, CorrNetPlus, PLS, GCCA, BridgeCorrNet, PCCA)]
    assert counts == [2, 2, 2, 3, 3, 3]


def test_a_row_of_differences_has_intervals_in_every_format(cli):
    Path("mine.yaml").write_text("""
title: Mine
dataset: []
overrides: [task=caption_retrieval, dataset._target_=test_retrieval.Toy, model=cca, tuned=off]
columns: {R@1: en_de_r1, BLEU: en_de_bleu}
rows:
  Wide: {overrides: [model.n_components=4]}
  Narrow: {overrides: [model.n_components=1]}
  Gain: {less: [Wide, Narrow]}
  None: {less: [Wide, Wide]}
""")
    code, out, err = cli("-m", "experiment=mine.yaml", "workers=1")
    assert code == 0, err
    table = pd.read_csv("results/mine.csv", keep_default_na=False, na_values="").set_index(["column", "row"])
    recall = table.loc["R@1"]
    assert recall.loc["Gain", "mean"] == recall.loc["Wide", "mean"] - recall.loc["Narrow", "mean"]
    assert 0 < recall.loc["Gain", "low"] < recall.loc["Gain", "mean"] < recall.loc["Gain", "high"]
    assert table["low"].count() == 2
    assert set(table["data"]) == {"stand-in"}
    assert r"| None | 0.00 \[0.00, 0.00\] | 0.00 |" in out


def test_a_column_may_run_only_some_rows_and_show_the_fit_time(cli):
    Path("mine.yaml").write_text("""
title: Mine
dataset: Digits
columns: {Time: {metric: fit_seconds, only: [CCA]}}
rows: {CCA: {overrides: [model=cca]}, Other: {overrides: [model=kcca]}}
""")
    _, out, err = cli("-m", "experiment=mine.yaml", "workers=1")
    (record,) = Path("outputs").glob("*/record.json")
    assert "| Other | n/a |" in out, err
    assert float(pd.read_csv("results/mine.csv")["mean"][0]) == round(
        json.loads(record.read_text())["seconds"]["fit"], 6
    )


def test_the_parts_of_a_concatenation_differ_in_seed_and_share_their_fits(cli, tmp_path):
    common = ["task=caption_retrieval", "dataset._target_=test_retrieval.Toy", "tuned=off"]
    assert cli(*common, "model=concatenation", "model.first=nkcca", "model.second=nkcca")[0] == 0
    assert len(list(tmp_path.glob("outputs/fits/nkcca-*"))) == 2
    assert cli(*common, "model=nkcca")[0] == 0
    assert len(list(tmp_path.glob("outputs/fits/nkcca-*"))) == 2
    assert "needs a third view" in cli(*common, "model=pcca")[2]


def test_a_bank_of_queries_ranks_by_csls():
    queries, candidates, bank = np.random.default_rng(0).normal(1, 1, size=(3, 60, 5))
    csls = 2 * cosine_similarity(queries, candidates) - np.sort(cosine_similarity(candidates, bank))[:, -10:].mean(1)
    found = retrieve(queries, candidates, bank=bank)
    assert found.returned.tolist() == csls.argmax(axis=1).tolist() != retrieve(queries, candidates).returned.tolist()
