"""Readers of parallel text and labelled documents, on small files in their documented formats."""

import io
import lzma
import shutil
import tarfile
import zipfile

import numpy as np
import pytest
from texts import NAMES, TOPICS, newsml, stories, write, write_europarl, write_reuters

from corrnet_lab import CorrNetLabError
from corrnet_lab.data.documents.europarl import Europarl
from corrnet_lab.data.documents.labelled import Stories, Story
from corrnet_lab.data.documents.parallel import LineFiles, OpenText
from corrnet_lab.data.documents.reuters import Reuters, read_newsml
from corrnet_lab.data.documents.reuters_splits import KlementievFolders, MLDoc, read_mldoc
from corrnet_lab.data.documents.wikinews import Wikinews, without_markup
from corrnet_lab.data.sources import sha256
from corrnet_lab.text.tokens import words_of

ENGLISH, GERMAN = "a b\nb a\nlost\n\nb\u0085a\n", "ä x\nx\n...\nlost\nx\rä\n"


def lines(corpus):
    return [" ".join(corpus.words[token] for token in part) for part in np.split(corpus.tokens, corpus.starts[1:-1])]


def own_text(folder, english=ENGLISH, german=GERMAN, **settings):
    return Europarl(parallel=[str(write(folder / "en", english)), str(write(folder / "de", german))], **settings)


@pytest.mark.parametrize(
    "resave",
    [
        str,
        str.upper,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        str.rstrip,
        lambda text: text + "\n \n",
        lambda text: text.encode("cp1252"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\r", " ").replace("\n", "\r"),
    ],
)
def test_pairs_stay_aligned_and_one_with_an_empty_side_is_dropped(data_folder, resave):
    views = own_text(data_folder, german=resave(GERMAN), merge=2).load().train.views
    assert list(map(lines, views)) == [["a b", "b a", "b a"], ["ä x", "x", "x ä"]]
    assert views[1].bags().toarray().tolist() == [[1, 1], [1, 1]]
    assert lines(own_text(data_folder, max_pairs=2).load().train.views[1]) == ["x", "x"]


@pytest.mark.parametrize(
    ("german", "message"),
    [
        ("title\n" + GERMAN, "5 lines in en and 6 lines in de"),
        (GERMAN.encode() + b"\xe4", "not UTF-8"),
        ("", "0 lines"),
    ],
)
def test_parallel_text_that_cannot_be_aligned_is_refused(data_folder, german, message):
    with pytest.raises(CorrNetLabError, match=message):
        own_text(data_folder, german=german).load()


def test_text_is_tokenised_once_and_again_when_it_changes(data_folder, monkeypatch):
    first = own_text(data_folder).load().train.views
    with monkeypatch.context() as patch:
        patch.setattr(LineFiles, "sentences", lambda *arguments: pytest.fail("read again"))
        assert lines(own_text(data_folder, merge=25).load().train.views[0]) == lines(first[0])
    assert lines(own_text(data_folder, english=ENGLISH.replace("a", "c")).load().train.views[0])[0] == "c b"


def tar_of(members):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:gz") as archive:
        for name, text in members.items():
            (member := tarfile.TarInfo(name)).size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return content.getvalue()


def test_europarl_is_downloaded_and_read_from_its_archive(data_folder, mirror, pin):
    members = {"training/europarl-v7.fr-en.en": "other\n", "training/europarl-v7.de-en.de": GERMAN}
    archive = write(mirror.folder / "v7.tgz", tar_of(members | {"training/europarl-v7.de-en.en": ENGLISH}))
    pin({"europarl/v7.tgz": (f"{mirror.url}v7.tgz", sha256(archive), "")})
    assert lines(Europarl().load().train.views[1]) == ["ä x", "x", "x ä"]


def test_the_stand_in_text_is_downloaded_from_archives_and_single_files(data_folder, mirror, pin):
    articles = {"b-c": "it&apos;s \n", "c": "left out\n", "b": "first\n"}
    write(
        mirror.folder / "nc.tar.gz", tar_of({f"Coref/es-en/{name}.es-en.en": text for name, text in articles.items()})
    )
    comtrans = "Öl\r\noil\r\n0-0\r\nja\r\nyes\r\n0-0\r\n".encode("latin-1")
    with zipfile.ZipFile(mirror.folder / "c.zip", "w") as archive:
        archive.writestr("comtrans/de-en.txt", comtrans)
    chunks = "<D><ParallelChunk/><S><ParallelChunk><en>a <C>b</C>\n c</en><fr>d</fr></ParallelChunk></S></D>"
    files = {
        "newscommentary_es-en/nc.en": ("nc.tar.gz#*/es-en/*.es-en.en", "first\nit&apos;s \n", "2"),
        "europarl_de-en/pairs.txt": ("c.zip#comtrans/de-en.txt", comtrans, "1"),
        "europarl_wmt/test.de": (write(mirror.folder / "test.de", "nein\n").name, "nein\n", ""),
        "europarl_fr-en/ep.xml": (write(mirror.folder / "ep.xml", chunks).name, chunks, ""),
    }
    expected = mirror.folder / "expected"
    pin(
        {f"cldc/{path}": (mirror.url + url, sha256(write(expected, text)), n) for path, (url, text, n) in files.items()}
    )
    assert list(OpenText("es").sentences("en")) == ["first", "it's "]
    assert list(OpenText("de").sentences("de")) == ["Öl", "ja", "nein"]
    assert list(OpenText("fr").sentences("en")) == ["", "a b c"]


def test_a_file_may_be_kept_compressed(data_folder, pin):
    pin({"cldc/newscommentary_es-en/nc.en": ("unused", sha256(write(data_folder / "plain", "text\n")), "")})
    write(data_folder / "cldc/newscommentary_es-en/nc.en.xz", lzma.compress(b"text\n"))
    assert list(OpenText("es").sentences("en")) == ["text"]


@pytest.mark.parametrize(("topics", "label"), [(["ECAT"], "ECAT"), (["ECAT", "GCAT"], None), ([], None)])
@pytest.mark.parametrize("encoding", ["utf-8", "iso-8859-1"])
def test_a_newsml_story_is_labelled_only_with_exactly_one_top_topic(tmp_path, topics, label, encoding):
    path = write(tmp_path / "1.xml", newsml("Öl steigt &amp; fällt", topics, encoding))
    assert read_newsml(path.read_bytes(), path.name) == Story("Öl steigt & fällt", label)


def test_reuters_is_the_same_zipped_and_tolerates_only_a_few_broken_files(data_folder, caplog):
    write_reuters(data_folder)
    dataset, batch = Reuters(folder="reuters"), data_folder / "reuters/RCV2_Multilingual_Corpus/german/FDG1"
    loose, checksums = dataset.stories("de"), dataset.checksums()
    assert sorted(loose.pool + loose.test) == sorted(stories("de", 160))
    assert len(Reuters(folder="reuters", max_stories=20).files("de")) == 20
    shutil.make_archive(batch, "zip", batch)
    shutil.rmtree(batch)
    dataset = Reuters(folder="reuters")
    assert (dataset.stories("de"), dataset.checksums()) == (loose, checksums)
    write(batch / "broken.xml", "<newsitem>")
    assert Reuters(folder="reuters").stories("de") == loose
    assert "1 of 161 stories cannot be read" in caplog.text
    write(batch.with_name("FDG2") / "broken.xml", "<html/>")
    with pytest.raises(CorrNetLabError, match="2 of 162 stories"):
        Reuters(folder="reuters").stories("de")
    zipped = batch.with_suffix(".zip")
    write(zipped, zipped.read_bytes()[:60] + bytes(10) + zipped.read_bytes()[70:])
    with pytest.raises(CorrNetLabError, match=r"FDG1\.zip' is damaged"):
        Reuters(folder="reuters").stories("de")


def test_the_split_is_fixed_stratified_and_free_of_duplicates():
    given = [Story(*story) for story in stories("en", 80)]
    split = Stories.split([*given, Story(given[0].text.upper() + "!", "CCAT"), Story("no topic", None)])
    assert sorted(story.label for story in split.test) == sorted(TOPICS * 6)
    assert {*split.pool, *split.test} == {*given, Story("no topic", None)}
    assert len(split.pool) == 57
    assert set(Stories.split(given[::-1]).test) == set(split.test)


def write_klementiev(folder, language, sets):
    for name, each in {
        **{f"train/{language.upper()}{len(s)}": s for s in sets[:-1]},
        f"test/{language}": sets[-1],
    }.items():
        for number, (text, topic) in enumerate(each):
            write(folder / name / topic[0] / f"{number}.txt", text.replace(" ", "\n", 1) + "\n")
    write(folder / f"train/{language.upper()}1000_train_valid/C/0.txt", "ignored")


def write_mldoc(folder, language, sets):
    for name, each in {**{f"train.{len(s)}": s for s in sets[:-1]}, "test": sets[-1]}.items():
        write(folder / f"{NAMES[language]}.{name}", "".join(f"{topic}\t{text.encode()}\n" for text, topic in each))


@pytest.mark.parametrize(("kind", "write_sets"), [(KlementievFolders, write_klementiev), (MLDoc, write_mldoc)])
def test_a_published_split_is_kept(data_folder, kind, write_sets):
    write_europarl(data_folder)
    for language in ("en", "de"):
        sets = [stories(language, 40)[:20], stories(language, 40), stories(language, 20, seed=1)]
        write_sets(data_folder / "mine", language, sets)
    documents = kind(folder="mine").load().documents("de")

    def labelled(corpus, labels):
        return [(text, TOPICS[label]) for text, label in zip(lines(corpus), labels, strict=True)]

    pool, test = labelled(documents.pool, documents.pool_labels), labelled(documents.test, documents.test_labels)
    found = [*([pool[row] for row in rows] for rows in documents.official), test]
    assert list(map(sorted, found)) == list(map(sorted, sets))
    assert len(pool) == 40


def test_mldoc_lines_may_be_plain_or_bytes_literals(tmp_path):
    path = write(tmp_path / "file", "CCAT\tb'\\xc3\\xa4 b'\n\rmcat;ä b\r\n")
    assert read_mldoc(path) == [Story("ä b", "CCAT"), Story("ä b", "MCAT")]
    assert read_mldoc(write(path, '"CCAT","b\'a, ""b""\'"')) == [Story('a, "b"', "CCAT")]
    for text, message in [
        ("CCAT\ta\nlabel\ttext", "line 2, starts 'label"),
        ("CCAT\tb'cut", "cut off"),
        ("CCAT\ta\tchecked", "third column"),
    ]:
        with pytest.raises(CorrNetLabError, match=message):
            read_mldoc(write(path, text))


@pytest.mark.parametrize(
    "markup", ["Catégorie:Sport", "[[category:Sports]]", "== Fútbol == goles", "de:Kategorie:Sport"]
)
def test_markup_that_gives_the_label_away_is_cut(markup):
    assert {"sport", "sports", "fútbol", "b"}.isdisjoint(words := words_of(without_markup(f"<b>Le</b> match.{markup}")))
    assert words[:2] == ["le", "match"]


@pytest.mark.usefixtures("real_documents")
def test_the_real_stand_in_has_its_known_size_and_no_test_document_is_learnt_from():
    data = Wikinews("de", monolingual=True).load()
    assert [view.shape for view in data.train.views] == [(14_705, 20_000)] * 2
    sizes = (7293 - 70, 5246)  # the labelled stories, less the near copies
    for language, unpaired, n_labelled in zip(data.languages, data.unpaired, sizes, strict=True):
        documents = data.documents(language)
        assert (documents.pool_labels >= 0).sum() + len(documents.test_labels) == n_labelled
        assert set(lines(documents.test)).isdisjoint(lines(unpaired))
