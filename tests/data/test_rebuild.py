"""Derived files, from small archives on a local server."""

import json
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import numpy as np
import pytest
from PIL import Image
from texts import write

from corrnet_lab import CorrNetLabError
from corrnet_lab.data import reading
from corrnet_lab.data.derived import DERIVED, Derived
from corrnet_lab.data.multimodal import multi30k, rebuilding
from corrnet_lab.data.multimodal.symbols import Mulberry
from corrnet_lab.data.needs import needs_of, provide
from corrnet_lab.data.sources import Source, find, sha256

SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><rect width="{}" height="2" fill="red"/></svg>'


def pack(folder, path):
    with tarfile.open(path, "w:gz") as tar:
        tar.add(folder, "top")
    return path


@pytest.fixture
def symbols(mean_colour_network, data_folder, mirror, pin, tmp_path):
    """Serves all that mulberry_images is made from."""
    widths = {"half": 1, "blank": 0}
    listed = [{"id": f"symbol.shapes.{name}", "src": f"/symbols/{name}.svg"} for name in widths]
    files = {"mulberry": listed} | {
        code: {each["id"]: each["id"] for each in listed} for code in ("en", "de", "it", "ru")
    }
    paths = {f"wiw/mulberry/upstream/{name}": write(mirror.folder / name, json.dumps(files[name])) for name in files}
    paths["networks/resnet18.a1_in1k.safetensors"] = write(mirror.folder / "weights", "unused")
    for name, width in widths.items():
        write(tmp_path / "repository/public/symbols/mulberry" / f"{name}.svg", SVG.format(width))
    pack(tmp_path / "repository", mirror.folder / "archive")
    table = {name: (mirror.url + path.name, sha256(path)) for name, path in paths.items()}
    pin(table | {"pictures/mulberry.tar.gz": (mirror.url + "archive", "")})


@pytest.mark.usefixtures("symbols")
def test_symbols_are_downloaded_drawn_and_stored_where_datasets_look(cli, mirror):
    assert cli("rebuild=mulberry_images")[0] == 0
    stored = np.load(find(DERIVED["mulberry_images"]))
    assert stored["image_ids"].tolist() == ["half.svg"]
    np.testing.assert_allclose(stored["features"], [[1, 0, 0]], atol=0.01)
    assert not find("pictures/mulberry.tar.gz")
    mirror.requested.clear()
    assert cli("rebuild=mulberry_images")[0] == 0
    assert mirror.requested == ["archive"]


@pytest.mark.usefixtures("symbols")
def test_datasets_build_a_missing_file_once_and_announce_it(mirror, caplog, tmp_path):
    vectors = [str(write(tmp_path / "vectors.txt", "half 1 2"))] * 2
    stale = needs_of(Mulberry(vectors=vectors))
    with ThreadPoolExecutor(3) as pool:
        checksums = list(pool.map(Mulberry.checksums, [Mulberry(vectors=vectors)] * 3))
    provide(stale)
    assert {each["derived mulberry_images"] for each in checksums} == {sha256(find(DERIVED["mulberry_images"]))}
    assert caplog.messages[0].startswith("To download into")
    assert caplog.messages.count("Building mulberry_images.") == mirror.requested.count("archive") == 1
    assert needs_of(Mulberry(vectors=vectors)) == []


@pytest.mark.usefixtures("symbols")
@pytest.mark.parametrize("command", ["task=word_retrieval model=cca", "rebuild=all"])
def test_a_missing_package_stops_the_command_before_any_download(cli, mirror, monkeypatch, command):
    monkeypatch.setitem(sys.modules, "spacy.vocab", None)
    code, _, err = cli(*command.split())
    assert (code, mirror.requested) == (1, [])
    assert "error: This needs spacy. Install corrnet-lab with its extra [sources]." in err


@pytest.mark.usefixtures("symbols")
def test_an_archive_without_the_pictures_is_named(mirror, tmp_path):
    pack(write(tmp_path / "other/file", "").parent, mirror.folder / "archive")
    with pytest.raises(CorrNetLabError, match=r"mulberry.tar.gz': the archive has no folder public/symbols/mulberry"):
        Derived("mulberry_images").path()


@pytest.fixture
def spacy_model(tmp_path):
    from spacy.vocab import Vocab

    vocabulary = Vocab()
    for number, word in enumerate(["Haus", "haus", "Baum"]):
        vocabulary.set_vector(word, np.full(2, number, np.float32))
    vocabulary.vectors.add(vocabulary.strings.add("Bäumchen"), row=2)
    (tmp_path / "model").mkdir()
    vocabulary.to_disk(tmp_path / "model" / "vocab")
    return pack(tmp_path / "model", tmp_path / "model.tar.gz")


@pytest.mark.usefixtures("data_folder")
def test_a_spacy_word_that_shares_an_earlier_words_row_has_no_vector_of_its_own(mirror, pin, spacy_model):
    pin({"spacy/de_small.tar.gz": (mirror.url + "de", sha256(spacy_model.rename(mirror.folder / "de")), "")})
    rows, own, table = rebuilding._spacy_vectors("de")
    assert {word: table[row, 0] for word, row in rows.items()} == {"haus": 0, "baum": 2, "bäumchen": 2}
    assert own == {"haus", "baum"}


@pytest.mark.usefixtures("real_words_and_images", "mean_colour_network")
@pytest.mark.parametrize("name", DERIVED)
def test_a_derived_file_states_the_sources_that_it_is_made_from(name, spacy_model, monkeypatch, tmp_path):
    picture = Image.linear_gradient("L")
    picture.save(write(tmp_path / "pictures/data/images" / multi30k.photo_names("val")[0], ""))
    picture.save(write(tmp_path / "pictures/png/128/emoji_u1f600.png", ""))
    write(tmp_path / "pictures/public/symbols/mulberry/apple.svg", SVG.format(1))
    stand_ins = {"spacy": spacy_model, "networks": tmp_path, "pictures": pack(tmp_path / "pictures", tmp_path / "p")}
    fetch, lines_of, fetched = Source.fetch, reading.lines_of, set()

    def recorded(source):
        fetched.add(source)
        folder = source.files[0].path.partition("/")[0]
        return [stand_ins[folder]] if folder in stand_ins else fetch(source)

    monkeypatch.setattr(Source, "fetch", recorded)
    monkeypatch.setattr(reading, "lines_of", lambda *arguments: islice(lines_of(*arguments), 10))
    (steps := rebuilding.derivation(name)).make()
    assert fetched == {*steps.sources, steps.pictures} - {None}


def test_an_unknown_file_is_named(cli):
    assert "no derived file 'vector_en'" in cli("rebuild=vector_en")[2]
