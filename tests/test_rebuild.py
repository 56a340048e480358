"""`rebuild=`, from small archives on a local server."""

import json
import tarfile

import numpy as np
import pytest
from texts import write

from corrnet_lab.data.derived import derived
from corrnet_lab.data.multimodal import rebuilding
from corrnet_lab.data.sources import sha256

SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><rect width="{}" height="2" fill="red"/></svg>'


def pack(folder, path):
    with tarfile.open(path, "w:gz") as tar:
        tar.add(folder, "top")
    return path


@pytest.mark.usefixtures("mean_colour_network", "data_folder")
def test_symbols_are_downloaded_drawn_and_stored_where_datasets_look(cli, mirror, pin, monkeypatch, tmp_path):
    widths = {"half": 1, "blank": 0}
    listed = [{"id": f"symbol.shapes.{name}", "src": f"/symbols/{name}.svg"} for name in widths]
    files = {"mulberry": listed} | {
        code: {each["id"]: each["id"] for each in listed} for code in ("en", "de", "it", "ru")
    }
    paths = {name: write(mirror.folder / name, json.dumps(content)) for name, content in files.items()}
    pin({f"wiw/mulberry/upstream/{name}": (mirror.url + name, sha256(path), "") for name, path in paths.items()})
    for name, width in widths.items():
        write(tmp_path / "repository/public/symbols/mulberry" / f"{name}.svg", SVG.format(width))
    pack(tmp_path / "repository", mirror.folder / "archive")
    monkeypatch.setattr(rebuilding, "ARCHIVE", mirror.url + "archive")

    assert "python run.py rebuild=mulberry_images" in cli("task=word_retrieval", "model=cca")[2]
    assert cli("rebuild=mulberry_images")[0] == 0
    stored = np.load(derived("mulberry_images"))
    assert stored["image_ids"].tolist() == ["half.svg"]
    np.testing.assert_allclose(stored["features"], [[1, 0, 0]], atol=0.01)


@pytest.mark.usefixtures("data_folder")
def test_a_spacy_word_that_shares_an_earlier_words_row_has_no_vector_of_its_own(mirror, pin, tmp_path):
    from spacy.vocab import Vocab

    vocabulary = Vocab()
    for number, word in enumerate(["Haus", "haus", "Baum"]):
        vocabulary.set_vector(word, np.full(2, number, np.float32))
    vocabulary.vectors.add(vocabulary.strings.add("Bäumchen"), row=2)
    (tmp_path / "model").mkdir()
    vocabulary.to_disk(tmp_path / "model" / "vocab")
    pin({"spacy/de_small.tar.gz": (mirror.url + "de", sha256(pack(tmp_path / "model", mirror.folder / "de")), "")})
    rows, own, table = rebuilding._spacy_vectors.__wrapped__("de")
    assert {word: table[row, 0] for word, row in rows.items()} == {"haus": 0, "baum": 2, "bäumchen": 2}
    assert own == {"haus", "baum"}


def test_an_unknown_file_is_named(cli):
    assert "no derived file 'vector_en'" in cli("rebuild=vector_en")[2]
