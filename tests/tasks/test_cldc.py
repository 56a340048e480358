"""Cross-language classification: its parts against their definitions, then whole runs on invented languages."""

import dataclasses
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from encoders import WORDS, stand_in_encoders, word_sum
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from texts import stories, write, write_europarl, write_reuters

from corrnet_lab import CLLSI, Corpus, RawFeatures
from corrnet_lab.data.documents.labelled import Documents
from corrnet_lab.data.documents.reuters import Reuters
from corrnet_lab.tasks.cldc import CLDC, draw
from corrnet_lab.tasks.documents import tf_idf
from corrnet_lab.tasks.perceptron import averaged_perceptrons

QUICK = ["dataset=reuters", "task.n_train=40", "task.n_splits=1"]


@given(st.integers(0, 999))
def test_each_perceptron_is_the_mean_of_its_weights_over_all_steps(seed):
    random = np.random.default_rng(seed)
    tables, labels = random.integers(-1, 3, size=(3, 12, 4)).astype(float), random.integers(3, size=(3, 12))
    expected = []
    for features, own in zip(tables, labels, strict=True):
        weights, history = np.zeros((3, 4)), []
        for row, label in list(zip(features, own, strict=True)) * 10:
            guess = np.argmax(weights @ row)
            weights[label] += row
            weights[guess] -= row
            history.append(weights.T.copy())
        expected.append(np.mean(history, axis=0))
    for features, scale in [(list(tables), 1), (list(map(sparse.csr_array, tables)), 1), (list(8 * tables), 8)]:
        np.testing.assert_allclose(averaged_perceptrons(features, labels), scale * np.array(expected), atol=1e-12)


def test_a_document_is_weighted_by_count_and_idf_over_the_idf_of_its_distinct_known_words():
    weights = tf_idf(Corpus.from_texts(["a a b unknown", "unknown"]), ["a", "b", "c"], np.array([1.0, 3, 5]))
    assert weights.toarray().tolist() == [[0.5, 0.75, 0], [0, 0, 0]]


def test_draws_follow_their_prior_and_any_published_training_set():
    labels = np.repeat([-1, 0, 1, 2, 3], [50, 70, 10, 10, 10])
    documents = Documents(None, labels, None, None, [np.arange(100, 120)])
    assert np.bincount(labels[draw(documents, 40, "balanced", 0)]).tolist() == [10] * 4
    assert sorted(draw(documents, 100, "natural", 0)) == list(range(50, 150))
    assert sorted(draw(documents, 20, "natural", 3)) == list(range(100, 120))
    assert set(draw(documents, 40, "natural", 0)) != set(draw(documents, 40, "natural", 1))


@pytest.fixture
def data(data_folder):
    write_reuters(data_folder)
    return Reuters(folder="reuters").load()


def relabelled(data, language, **labels):
    def documents(name):
        return dataclasses.replace(data.documents(name), **labels if name == language else {})

    return dataclasses.replace(data, documents=documents)


def test_only_source_labels_train_and_validate_and_only_target_test_labels_score(data):
    model, task = CLLSI(6).fit(data.train.views), CLDC("de", n_train=40, n_splits=2)
    metrics, english = task.evaluate(model, data), data.documents("en")
    assert min(metrics["accuracy"], metrics["balanced_accuracy"], metrics["val_accuracy"]) > 90
    assert task.evaluate(model, relabelled(data, "en", pool_labels=english.pool_labels[::-1])) == metrics
    for language, scored in [("en", "accuracy"), ("de", "source_accuracy")]:
        shifted = (data.documents(language).test_labels + 1) % 4
        wrong = task.evaluate(model, relabelled(data, language, test_labels=shifted))
        assert wrong[scored] < 10
        assert all(wrong[name] == metrics[name] for name in metrics if name.startswith("val_"))


def test_the_majority_class_is_that_of_the_training_documents(data):
    skewed = relabelled(data, "en", pool_labels=np.repeat([0, 1, 2, 3], [10, 10, 82, 10]))
    skewed = relabelled(skewed, "de", test_labels=np.repeat([0, 1, 2, 3], [30, 6, 6, 6]))
    metrics = CLDC(n_train=40, classifier="majority").evaluate(RawFeatures(), skewed)
    assert (metrics["accuracy"], metrics["balanced_accuracy"]) == (12.5, 25)


def record_of(out):
    folder = Path(out.rpartition("Run folder: ")[2].strip())
    return folder, json.loads((folder / "record.json").read_text())


@pytest.mark.usefixtures("data")
def test_corrnet_classifies_across_languages_and_its_fit_also_gives_the_words(cli, tmp_path):
    model = ["dataset=reuters", "dataset.merge=1", "dataset.monolingual=true"]
    metrics = record_of(cli("task=cldc", *model, *QUICK[1:])[1])[1]["metrics"]
    assert metrics["balanced_accuracy"] > 90
    code, out, _ = cli("task=words", "direction=de_en", *model, "task.queries=['DEü1x2']", "task.n_words=3")
    folder, record = record_of(out)
    assert (code, len(list(tmp_path.glob("outputs/fits/*")))) == (0, 1)
    assert record["examples"]["nearest"]["deü1x2"]["en"][0] == "en1x2"
    assert "deü1x2 (en)" in out
    assert (folder / "vectors_de.txt").read_text("utf-8").startswith("40 40\ndeü")


def word_for_word(texts, language, translator):
    return [text.replace("en", f"{language}ü") for text in texts]


@pytest.mark.parametrize("direction", ["en_de", "de_en"])
def test_a_translator_translates_the_english_side_whether_it_trains_or_tests(direction, cli, data_folder, monkeypatch):
    write_reuters(data_folder, ("de", "es"))
    arguments = ["task=cldc", f"direction={direction}", "model=gloss", *QUICK]
    for translator, revision, works in ((word_for_word, "1", True), (lambda texts, *_: texts, "2", False)):
        monkeypatch.setattr("corrnet_lab.data.documents.base.translate", translator)
        _, record = record_of(cli(*arguments, f"dataset.translator=t5@{revision * 40}")[1])
        assert (record["metrics"]["accuracy"] > 90, record["remark"]) == (works, None)
    assert "not into 'es'" in cli(*arguments, "direction=en_es", f"dataset.translator=t5@{'1' * 40}")[2]


def test_an_encoder_reads_whole_documents_and_a_model_aligns_its_languages(cli, data_folder, monkeypatch):
    write_reuters(data_folder, ("de",))
    stand_in_encoders(monkeypatch)
    monkeypatch.setattr(
        "encoders.word_sum", lambda text: word_sum(text.replace("deü", "en")) * (-1 if "de" in text else 1)
    )
    scores = {
        model: record_of(cli("task=cldc", f"model={model}", *QUICK, f"dataset.encoder={WORDS}", *tune)[1])[1]["metrics"]
        for model, *tune in (["raw"], ["cca", "tune=2", "workers=1"])
    }
    assert scores["raw"]["accuracy"] < 20 < 60 < min(scores["raw"]["source_accuracy"], scores["cca"]["accuracy"])


@pytest.mark.usefixtures("data")
def test_the_users_translations_replace_the_gloss(cli, tmp_path):
    _, glossed = record_of(cli("task=cldc", "model=gloss", *QUICK)[1])
    assert glossed["metrics"]["accuracy"] > 90
    assert "IBM Model 1" in glossed["remark"]

    folder, _ = record_of(cli("task=test_documents", "dataset=reuters")[1])
    german = (folder / "de.txt").read_text("utf-8")
    scores = []
    for text in (german.replace("deü", "en"), "".join(german.replace("deü", "en").splitlines(True)[::-1])):
        write(tmp_path / "mt/de_en.txt", text)
        _, record = record_of(cli("task=cldc", "model=gloss", *QUICK, "dataset.translations=mt")[1])
        scores.append(record["metrics"]["accuracy"])
    assert (record["remark"], scores[0] > 90, scores[1] < 50) == (None, True, True)
    assert record["fit"]["name"] == glossed["fit"]["name"]
    assert "en_de.txt" in cli("task=cldc", "direction=de_en", "model=gloss", *QUICK, "dataset.translations=mt")[2]
    write(tmp_path / "mt/de_en.txt", "one line\n")
    assert "1 lines, and there are 48" in cli("task=cldc", "model=gloss", *QUICK, "dataset.translations=mt")[2]


@pytest.mark.usefixtures("data")
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("task=cldc dataset=reuters", "n_train=1000 is too many for natural priors: the source language allows 112"),
        ("task=cldc dataset=reuters model=split_ae", "SplitAE has no word vectors"),
        ("task=cldc dataset=reuters direction=fr_en", "There is no 'reuters/RCV2_Multilingual_Corpus/french'"),
        ("task=cldc dataset=klementiev direction=fr_en", "has no documents in 'fr'"),
        ("task=cldc dataset=europarl", "has no documents"),
        ("task=cldc dataset=digits", "needs parallel text and documents"),
        ("task=transfer dataset=europarl", "needs labelled rows with two views"),
        ("task=words dataset=europarl task.queries=[oil]", "'oil' is not among the 40 words"),
        ("-m experiment=table8 direction=en_de", "direction is the axis"),
        ("-m experiment=table8 dataset=digits", "another kind of data than dataset=digits"),
    ],
)
def test_a_mistake_is_named_before_anything_is_fitted(cli, tmp_path, arguments, message):
    code, _, err = cli(*arguments.split())
    assert code == 1
    assert message in err
    assert not list(tmp_path.glob("outputs/fits/*"))


def test_one_override_switches_whole_experiments_to_the_papers_data(cli, data_folder, monkeypatch):
    monkeypatch.setattr("corrnet_lab.data.documents.base.translate", word_for_word)
    write_reuters(data_folder, ("de", "fr", "es"))
    small = ["seed=0", "workers=1", "model.epochs=1", "model.n_components=4", "task.queries=[en0x0]"]
    code, _, err = cli("-m", "experiment=table8,table9,figure5,cldc_monolingual", *QUICK, *small)
    assert code == 0, err
    table = pd.read_csv("results/table8.csv").set_index(["row", "column"])
    glossed = table.index.get_level_values("row").str.contains("gloss")
    assert (len(table), set(table["data"][~glossed].dropna()), set(table["data"][glossed])) == (
        8 * 13,
        {"paper"},
        {"stand-in"},
    )
    balanced = table.loc["CL-LSI", "mean"].filter(like="balanced")
    assert balanced["Mean, balanced"] == pytest.approx(balanced.iloc[:6].mean())
    assert table.loc[("MT (word-by-word gloss, IBM Model 1)", "DE → EN"), "paper"] == 67.4
    assert "stand-in data" not in Path("results/README.md").read_text("utf-8")

    curve = pd.read_csv("results/figure5.csv", keep_default_na=False).set_index("column")
    assert (set(curve.loc["EN → ES, 100", "n"]), set(curve.loc["EN → ES, 200", "mean"])) == ({1}, {"n/a"})
    words = pd.read_csv("results/table9.csv")
    assert words.loc[0, ["query", "language", "rank", "word"]].tolist() == ["en0x0", "en", 1, "en0x0"]
    runs = json.loads(Path("results/records/cldc_monolingual.json").read_text())["runs"].values()
    assert {record["config"]["dataset"]["max_pairs"] for (record,) in runs} == {500_000}


def test_a_language_that_the_data_lacks_is_not_available_in_a_table(cli, data_folder):
    write_europarl(data_folder)
    for language in ("en", "de"):
        for seed, part in enumerate([f"train/{language.upper()}80", f"test/{language}"]):
            for number, (text, topic) in enumerate(stories(language, 80, seed)):
                write(data_folder / "rcv-from-binod" / part / topic[0] / f"{number}.txt", text)
    code, _, err = cli(
        "-m", "experiment=table10", *QUICK, "dataset=klementiev", "seed=0", "workers=1", "model.epochs=1"
    )
    assert code == 0, err
    table = pd.read_csv("results/table10.csv", keep_default_na=False)
    assert (table["mean"] != "n/a").tolist() == table["column"].str.contains("DE").tolist()


@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        ("dataset.language=fr", "dataset.language is the axis"),
        ("dataset.parallel=[a.en,a.de]", "dataset.parallel is the axis"),
        ("dataset.merge=25", "states dataset.merge"),
    ],
)
def test_a_setting_that_would_make_a_tables_labels_false_is_refused(cli, setting, reason):
    code, _, err = cli("-m", "experiment=table10", setting)
    assert (code, reason in err) == (1, True)
