"""What datasets say that they lack is what they read."""

from contextlib import suppress
from itertools import count, islice
from pathlib import Path

import pytest
from encoders import WORDS, stand_in_encoders
from hydra import compose
from omegaconf import OmegaConf
from texts import sentences, write

from corrnet_lab import CorrNetLabError
from corrnet_lab.bundled import CONF
from corrnet_lab.cli.configs import composing
from corrnet_lab.data import pinned, reading
from corrnet_lab.data.derived import Derived
from corrnet_lab.data.documents.base import Bilingual
from corrnet_lab.data.documents.wikinews import TOPICS, Wikinews
from corrnet_lab.data.multimodal.multi30k import Multi30k
from corrnet_lab.data.multimodal.wiw import WIW
from corrnet_lab.data.needs import Need, described, needs_of, provide
from corrnet_lab.data.sources import Source, sha256
from corrnet_lab.runs.plan import build

DATASETS = sorted(path.stem for path in (CONF / "dataset").glob("*.yaml"))
VARIANTS = ["dictionary without_simlex=true", "emoji language=ru without_simlex=true", "wikititles train=dakshina"]
# No tests have these files, so loading ends at the first of them.
UNAVAILABLE = ("europarl", "klementiev", "mldoc", "news", "reuters", "wiw")
SMALL = {"n_pairs": 10, "image_size": 2}


def dataset_of(words):
    name, *changes = words.split()
    with composing():
        config = compose("config", [f"dataset={name}", *(f"dataset.{change}" for change in changes)])
        section = OmegaConf.to_container(config.dataset, resolve=True)
    section |= {"encoder": WORDS} if section.get("encoder") else {}
    return build(section | {key: value for key, value in SMALL.items() if key in section})


@pytest.fixture
def empty_machine(tmp_path, monkeypatch):
    monkeypatch.setenv("CORRNET_DATA", "")
    monkeypatch.setenv("CORRNET_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("CORRNET_MIRROR")
    monkeypatch.setattr(Source, "download", lambda *_, **__: pytest.fail("must not download"))
    return tmp_path / "cache"


@pytest.mark.usefixtures("real_mnist", "real_documents", "real_transliterations", "real_words_and_images")
@pytest.mark.parametrize("words", [name for name in DATASETS if name != "files"] + VARIANTS)
def test_a_dataset_states_all_that_it_reads_and_nothing_else(words, monkeypatch):
    stand_in_encoders(monkeypatch)
    dataset, fetched, built = dataset_of(words), set(), set()
    fetch, path, lines_of = Source.fetch, Derived.path, reading.lines_of
    monkeypatch.setattr(Source, "fetch", lambda self: fetched.add(self.name) or fetch(self))
    monkeypatch.setattr(Derived, "path", lambda self: built.add(self.name) or path(self))
    monkeypatch.setattr(reading, "lines_of", lambda *arguments: islice(lines_of(*arguments), 1500))
    failures = [CorrNetLabError] * (words in UNAVAILABLE)
    with suppress(*failures):
        dataset.checksums()
    assert not fetched
    with suppress(*failures):
        data = dataset.load()
    loaded = set(fetched)
    if words not in UNAVAILABLE and isinstance(data, Bilingual):
        assert all(map(data.test_texts, data.languages))

    monkeypatch.setenv("CORRNET_DATA", "")
    needs = needs_of(dataset)
    assert {need.name for need in needs if need.derived} == built
    assert fetched <= {need.name for need in needs}
    for_building = {need.name for name in built for need in Derived(name).needs()}
    assert {need.name for need in needs if not need.optional} == loaded | for_building


def test_needs_are_listed_with_their_sizes_and_nothing_is_written(empty_machine):
    needs = needs_of(Wikinews("es")) + needs_of(Wikinews("es", merge=1)) + needs_of(WIW())
    assert Need("News Commentary", 588_000_000, approximate=True) in set(needs)
    assert Need("WIW en-de", None) in set(needs)
    lines = described(needs)
    assert lines[0].startswith(f"To download into {empty_machine}: about 59")
    assert lines[0].endswith(" MB, plus files of unknown size")
    assert lines[1:3] == ["  News Commentary: about 588 MB", "  WIW en-de: size unknown"]
    assert len(lines) == len(set(needs)) + 1
    lines = described(needs_of(Multi30k()))
    assert "  spaCy de: about 567 MB" in lines
    assert lines[-1] == "To build, with the extra [sources]: multi30k_images, vectors_en, vectors_de"
    assert not empty_machine.exists()


@pytest.mark.usefixtures("empty_machine")
def test_your_own_files_and_a_class_that_states_nothing_need_nothing(tmp_path):
    assert needs_of(object()) == described([]) == []
    files = [str(write(tmp_path / name, "")) for name in ("en", "de")]
    assert all(need.optional for need in needs_of(Wikinews(parallel=files)))
    assert not any(need.derived for need in needs_of(Multi30k(vectors=files, images=None)))


def test_only_the_archives_of_pictures_have_no_checksum():
    assert {Path(file.path).parent.name for file in pinned._table() if not file.checksum} == {"pictures"}


@pytest.fixture
def wikinews(data_folder, mirror, pin, monkeypatch):
    """A small English and German Wikinews, on a server that is named in CORRNET_MIRROR."""
    for language in ("en", "de"):
        stories = sentences(language, 200, seed=len(TOPICS[language][0]))
        files = {
            f"mewsc16/{language}_1_sentences.txt": [text for text, _ in stories],
            f"mewsc16/{language}_2_categories.txt": [TOPICS[language][topic] for _, topic in stories],
            f"europarl_wmt/text.{language}": [text for text, _ in sentences(language, 400)],
        }
        for name, lines in files.items():
            write(mirror.folder / "cldc" / name, "\n".join(lines))
    write(mirror.folder / "cldc/europarl_de-en/none.txt", "")
    paths = sorted(path for path in mirror.folder.rglob("*") if path.is_file())
    pin({path.relative_to(mirror.folder).as_posix(): ("", sha256(path)) for path in paths})
    monkeypatch.setenv("CORRNET_MIRROR", mirror.url)
    return paths


def test_needs_are_announced_before_they_are_met(wikinews, mirror, caplog):
    lines = described(needs := needs_of(dataset := Wikinews()))
    provide(needs)
    assert caplog.messages == lines
    assert needs_of(dataset) == []
    assert len(dataset.load().documents("de").test_labels)
    assert len(mirror.requested) == len(wikinews)


@pytest.mark.usefixtures("wikinews")
def test_a_file_that_only_some_tasks_read_does_not_stop_the_others(mirror, caplog):
    (mirror.folder / "cldc/mewsc16/de_1_sentences.txt").unlink()
    provide(needs_of(Wikinews()))
    assert "Wikinews de is not on this machine" in caplog.messages[-1]
    with pytest.raises(CorrNetLabError, match="404"):
        Wikinews().load().documents("de")


def test_a_text_run_finishes_from_a_mirror_that_fails_one_request_in_five(wikinews, mirror, cli):
    mirror.faults = (None if number % 5 else (429, "cut")[number % 2] for number in count())
    code, out, err = cli("task=cldc", "dataset=wikinews", "model=cl_lsi", "model.n_components=4", "task.n_train=40")
    assert code == 0, err
    assert "accuracy" in out
    assert "429" in err
    assert "cut off" in err
    assert len(mirror.requested) == len(wikinews) + 2
