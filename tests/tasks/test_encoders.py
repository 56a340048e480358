"""Raw texts and pictures, from the command line to a report and on to new rows."""

import re
from pathlib import Path

import pandas as pd
import pytest
from encoders import COLOURS, PIXELS, WORDS, draw_scenes, real

from corrnet_lab import load

MINI_LM, RESNET = "sentence-transformers/all-MiniLM-L6-v2", "timm/resnet18.a1_in1k"


def with_captions(**columns):
    captions = pd.Series(draw_scenes("photos"), name="caption").rename_axis("file")
    captions.to_frame().assign(**columns).to_csv("captions.csv")
    return captions


def partners(folder, name):
    return pd.read_csv(folder / f"partners_{name}.csv", index_col=0)


def test_real_encoders_take_pictures_and_captions_to_a_report_and_a_caption_to_its_picture(run, monkeypatch):
    monkeypatch.setenv("CORRNET_CACHE", str(Path("cache").resolve()))
    revisions, captions = [real(name).name for name in (RESNET, MINI_LM)], with_captions()
    folder, record = run("dataset.views=[photos,captions.csv]", f"dataset.encoders=[{RESNET},{MINI_LM}]", "model=auto")
    assert load(folder / "model.safetensors").encoders_ == [f"{RESNET}@{revisions[0]}", f"{MINI_LM}@{revisions[1]}"]
    assert record["metrics"]["r1_2_to_1"] > 3 * record["metrics"]["r1_chance"]
    assert (folder / "report.html").read_text().count("data:image/jpeg") >= 10

    Path("query.txt").write_text("A yellow triangle, on a pink background")
    found = run(f"checkpoint={folder}", "dataset.views=[null,query.txt]", task="apply")[0]
    assert "yellow triangle" in captions[partners(found, "query")["partner"].iloc[0]]
    draw_scenes("new", [("blue", "square", "white")], shift=3)
    found = run(f"checkpoint={folder}", "dataset.views=[new/scene00.png,null]", task="apply")[0]
    assert "blue square" in partners(found, "scene00")["text"].iloc[0]


def test_the_report_shows_held_out_pairs_as_they_were_found_and_counts_cut_texts(run, encoded):
    captions = with_captions()
    captions = (captions + " <b>&").mask(captions.index < "scene03", captions + " and" * 9)
    captions[::-1].to_csv("captions.csv")
    folder, record = run("dataset.views=[captions.csv,photos]", f"dataset.encoders=[{WORDS},{PIXELS}]")
    page = (folder / "report.html").read_text()
    assert "has 3 of 54 texts cut short, to 12 tokens" in page
    assert ("&lt;b&gt;&amp;" in page, "<b>" in page) == (True, False)
    assert "the features of words (revision 11111111)" in (folder / "methods.txt").read_text()
    rows = record["examples"]["pairs"][0]["rows"]
    assert [row["query"]["text"] for row in rows] == [captions[row["query"]["id"]] for row in rows]
    assert [row["right"] for row in rows] == [row["query"]["id"] == row["found"]["id"] for row in rows]


@pytest.mark.parametrize("query", ["1984", "see the file photo.jpg for details", "=a red circle"])
def test_any_line_may_be_a_query(query, run, encoded):
    with_captions()
    folder = run("dataset.views=[photos,captions.csv]", f"dataset.encoders=[{PIXELS},{WORDS}]")[0]
    Path("query.txt").write_text(query)
    found = run(f"checkpoint={folder}", "dataset.views=[photos,query.txt]", task="apply")[0]
    assert encoded[-1] == query
    assert set(partners(found, "photos")["text"].astype(str)) == {query.replace("=", "'=")}


def test_a_run_is_named_by_its_pictures_and_a_second_encodes_nothing(run, encoded):
    with_captions()
    arguments = "dataset.views=[photos,captions.csv]", f"dataset.encoders=[{PIXELS},{WORDS}]"
    first = run(*arguments)[0]
    encoded.clear()
    assert (run(*arguments, "model=pls")[0] != first, encoded) == (True, [])
    draw_scenes("photos", [("orange", "circle", "white")])
    assert (run(*arguments)[0] != first, len(encoded)) == (True, 1)


def test_new_pictures_get_labels_with_a_condition_and_other_encoders_are_refused(run, cli, encoded):
    with_captions(colour=lambda table: table["caption"].str.split().str[1], batch=["x", "y"] * 27)
    views = "dataset.views=[photos,captions.csv]"
    folder, _ = run(views, f"dataset.encoders=[{PIXELS},{WORDS}]", "dataset.labels=colour", "dataset.condition=[batch]")
    found = run(f"checkpoint={folder}", views.replace("csv", "csv:caption"), "dataset.condition=[batch]", task="apply")[
        0
    ]
    labels = pd.read_csv(found / "labels.csv", index_col=0)["label"]
    assert labels.tolist() == [colour for colour in COLOURS for _ in range(9)]
    pd.testing.assert_frame_equal(*(pd.read_csv(each / "embedding_photos.csv") for each in (folder, found)))
    other = f"dataset.encoders=[{PIXELS.replace('2', '3')},null]"
    err = cli("task=apply", f"checkpoint={folder}", views, other, "dataset.condition=[batch]")[2]
    assert re.search(f"view 1 needs {PIXELS}", err)


@pytest.mark.parametrize("model", ["auto", "tied_cca"])
def test_one_encoder_for_both_views_starts_from_its_features(model, run, encoded):
    for name, filler in (("a", "the"), ("b", "der")):
        Path(f"{name}.txt").write_text("".join(f"w{n} x{n} y{n} {filler}{n % 3}\n" for n in range(60)))
    folder, record = run("dataset.views=[a.txt,b.txt]", f"dataset.encoders=[{WORDS},{WORDS}]", f"model={model}")
    assert record["metrics"]["r1_1_to_2"] > 90
    assert pd.read_csv(folder / "embedding_a.csv").shape == (60, 17)
