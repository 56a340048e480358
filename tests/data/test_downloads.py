"""Downloads, from a local server that throttles, cuts off and redirects."""

import gzip
import hashlib
import io
import os
import sys
import tarfile
import time
import tracemalloc
import zipfile
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pooch
import pytest
from serving import Mirror
from texts import write

from corrnet_lab import CorrNetLabError
from corrnet_lab.data import pinned, transfer
from corrnet_lab.data.sizes import DownloadSize
from corrnet_lab.data.sources import PinnedFile, Source, find

CONTENT = {"toy/a": b"first", "toy/b": b"second", "toy/c": b"third"}


def digest(content):
    return hashlib.sha256(content).hexdigest()


def kept(cache):
    files = (path for path in cache.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(cache).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def cache(data_folder):
    return data_folder.with_name("cache")


@pytest.fixture
def toy(cache, mirror):
    for name, content in CONTENT.items():
        write(mirror.folder / name, content)
    files = (PinnedFile(name, mirror.url + name, digest(data), size=str(len(data))) for name, data in CONTENT.items())
    return Source("Toy", tuple(files))


@pytest.fixture
def archived(cache, mirror):
    """Makes a source of two files that come from one archive."""

    def make(ending, members):
        if ending == "zip":
            with zipfile.ZipFile(mirror.folder / "all.zip", "w") as archive:
                for name, content in members.items():
                    archive.writestr(name, content)
        else:
            with tarfile.open(mirror.folder / "all.tar.gz", "w:gz", compresslevel=0) as archive:
                for name, content in members.items():
                    (member := tarfile.TarInfo(name)).size = len(content)
                    archive.addfile(member, io.BytesIO(content))
        files = (
            PinnedFile(name, f"{mirror.url}all.{ending}#{name}", digest(content), "1", str(len(content)), "~2000")
            for name, content in members.items()
        )
        return Source("Archived", tuple(files))

    return make


def test_named_folders_come_first_and_then_the_cache(toy, cache, data_folder, mirror, monkeypatch):
    write(data_folder / "toy/b", b"second")
    monkeypatch.setenv("CORRNET_DATA", f"{data_folder / 'absent'}{os.pathsep}{data_folder}")
    assert toy.fetch() == [cache / "toy/a", data_folder / "toy/b", cache / "toy/c"]
    write(cache / "toy/b", b"second")
    assert toy.fetch()[1] == data_folder / "toy/b"
    assert mirror.requested == ["toy/a", "toy/c"]


def test_a_wrong_file_is_refused_and_neither_replaced_nor_passed_over(toy, data_folder):
    toy.fetch()
    edited = write(data_folder / "toy/a", b"edited")
    with pytest.raises(CorrNetLabError, match=r"data.toy.a' is not the original"):
        toy.fetch()
    assert edited.read_bytes() == b"edited"


def test_several_readers_download_each_file_once(toy, cache, mirror):
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(Source.fetch, [toy] * 4))
    assert found == [[cache / name for name in CONTENT]] * 4
    assert mirror.requested == list(CONTENT)


@pytest.mark.parametrize(
    "fault", [408, 429, 500, 503, "cut", "cut, with no length", "hang up", "stall", "silence", "wrong", "redirect"]
)
def test_only_the_file_that_met_a_passing_fault_is_asked_for_again(toy, cache, mirror, monkeypatch, fault):
    if fault in ("stall", "silence"):
        monkeypatch.setattr(transfer, "STALLED_SECONDS", 0.5)
    mirror.faults = iter([None, fault])
    toy.fetch()
    assert kept(cache) == CONTENT
    assert mirror.requested == ["toy/a", "toy/b", "toy/b", "toy/c"]


@pytest.mark.parametrize(
    ("fault", "expected", "reason"),
    [
        (429, [1, 2, 4, 8, 16, 32, 64], "429 Too Many Requests, after 8 tries"),
        ((503, 5), [5, 5, 5, 8, 16, 32, 64], "503 Service Unavailable"),
        ((503, "soon"), [1, 2, 4, 8, 16, 32, 64], "503"),
        ((429, 3600), [], "asks to wait 60 minutes"),
        ("cut", [1, 2, 4, 8, 16, 32, 64], "was cut off"),
        ("wrong", [1, 2], "not the original b: its SHA-256 is"),
        (404, [], "toy/b: the server answered 404 Not Found"),
        (403, [], "403"),
    ],
)
def test_a_lasting_fault_costs_no_finished_file(toy, cache, mirror, waits, fault, expected, reason):
    mirror.faults = iter([None, *[fault] * (len(expected) + 1)])
    with pytest.raises(CorrNetLabError, match=reason):
        toy.fetch()
    assert waits == expected
    assert kept(cache) == {"toy/a": b"first"}
    mirror.requested.clear()
    toy.fetch()
    assert mirror.requested == ["toy/b", "toy/c"]


def test_retry_after_may_be_a_date(toy, mirror, waits):
    mirror.faults = iter([(429, formatdate(time.time() + 100, usegmt=True))])
    toy.fetch()
    assert waits == [pytest.approx(60, abs=40)]


def test_a_server_that_is_not_there_is_soon_given_up(cache, mirror, waits):
    with Mirror(mirror.folder) as closed:
        source = Source("Toy", (PinnedFile("a", closed.url + "a", digest(b"")),))
    with pytest.raises(CorrNetLabError, match="cannot be reached, after 3 tries"):
        source.fetch()
    assert waits == [1, 2]


def test_an_interrupt_leaves_the_finished_files_and_nothing_else(toy, cache, mirror, monkeypatch):
    def interrupt(seconds):
        raise KeyboardInterrupt

    monkeypatch.setattr(transfer, "sleep", interrupt)
    mirror.faults = iter([None, "cut"])
    with pytest.raises(KeyboardInterrupt):
        toy.fetch()
    assert kept(cache) == {"toy/a": b"first"}


def test_what_a_killed_download_left_is_discarded(toy, cache):
    write(cache / ".Toy.partial/download", b"fi")
    write(cache / ".Toy.partial/junk", b"")
    toy.fetch()
    assert kept(cache) == CONTENT


def test_a_git_blob_id_is_checked(cache, mirror):
    source = Source("Blob", (PinnedFile("a", mirror.url + "a", "ce013625030ba8dba906f756967f9e9ca394464a"),))
    write(mirror.folder / "a", b"hullo\n")
    with pytest.raises(CorrNetLabError, match="its git blob id is"):
        source.fetch()
    write(mirror.folder / "a", b"hello\n")
    assert source.fetch() == [cache / "a"]


def test_an_archive_without_a_checksum_must_be_whole(cache, mirror):
    content = write(mirror.folder / "a.tar.gz", gzip.compress(bytes(1000))).read_bytes()
    mirror.faults = iter(["cut, with no length", "wrong"])
    Source("Pictures", (PinnedFile("a.tar.gz", mirror.url + "a.tar.gz", ""),)).fetch()
    assert kept(cache) == {"a.tar.gz": content}


@pytest.mark.parametrize("ending", ["zip", "tar.gz"])
def test_an_archive_is_downloaded_once_for_all_its_members_and_then_removed(archived, cache, mirror, ending):
    source = archived(ending, CONTENT)
    assert str(source.missing_size()) == "about 2.0 kB"
    mirror.faults = iter(["wrong", "cut"])
    source.fetch()
    assert mirror.requested == [f"all.{ending}"] * 3
    assert kept(cache) == CONTENT


@pytest.mark.parametrize("ending", ["zip", "tar.gz"])
def test_neither_an_archive_nor_its_member_is_held_in_memory(archived, cache, mirror, monkeypatch, ending):
    source = archived(ending, {"large": bytes(size := 20_000_000)})
    served = (mirror.folder / f"all.{ending}").read_bytes()
    monkeypatch.setattr(mirror, "content", lambda name: served)
    tracemalloc.start()
    try:
        (path,) = source.fetch()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert path.stat().st_size == size
    assert peak < size / 4


def test_a_mirror_serves_the_files_themselves_in_the_layout_of_a_data_folder(archived, toy, cache, mirror, monkeypatch):
    source = archived("zip", CONTENT)
    monkeypatch.setenv("CORRNET_MIRROR", "my-mirror")
    with pytest.raises(CorrNetLabError, match="CORRNET_MIRROR must start with http"):
        source.fetch()
    monkeypatch.setenv("CORRNET_MIRROR", mirror.url)
    assert str(source.missing_size()) == "16 bytes"
    source.fetch()
    assert mirror.requested == list(CONTENT)
    assert kept(cache) == CONTENT


def test_a_mirrors_password_is_not_shown(toy, mirror, monkeypatch):
    monkeypatch.setenv("CORRNET_MIRROR", mirror.url.replace("//", "//me:secret@") + "absent")
    with pytest.raises(CorrNetLabError, match=f"failed .{mirror.url}absent/toy/a: the server answered 404") as raised:
        toy.fetch()
    assert "secret" not in str(raised.value)


def test_the_size_is_announced_first_and_pooch_says_nothing(toy, cache, mirror, caplog, capsys, monkeypatch):
    monkeypatch.setattr(pooch.get_logger().handlers[0], "stream", sys.stderr)
    write(cache / "toy/a", b"first")
    mirror.faults = iter([429])
    toy.fetch()
    assert caplog.messages == [
        f"Downloading Toy (11 bytes) to {cache}.",
        "Toy, file 1 of 2: the server answered 429 Too Many Requests. Trying again in 1 s.",
    ]
    assert [line for line in capsys.readouterr().err.splitlines() if line not in caplog.messages] == []
    assert not pooch.get_logger().disabled


def test_a_terminal_gets_a_progress_bar(toy, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    toy.fetch()
    assert "Toy, file 3 of 3:   0%" in terminal.getvalue()


def test_a_download_is_as_readable_as_any_new_file(toy, tmp_path):
    assert toy.fetch()[0].stat().st_mode == write(tmp_path / "new", b"").stat().st_mode


@pytest.mark.parametrize(
    ("sizes", "text"),
    [
        (["657632379"], "658 MB"),
        (["~588000000", "1000"], "about 588 MB"),
        (["1500000000", ""], "1.5 GB, plus files of unknown size"),
        ([""], "size unknown"),
    ],
)
def test_a_size_says_how_well_it_is_known(sizes, text):
    assert str(DownloadSize.total(map(DownloadSize.parse, sizes))) == text


def test_the_stated_sizes_are_those_of_the_real_files():
    if not (found := {file: path for file in pinned._table() if (path := find(file.path)) and path.suffix != ".xz"}):
        pytest.skip("needs some of the pinned files under CORRNET_DATA")
    for file, path in found.items():
        assert not file.size.isdecimal() or path.stat().st_size == int(file.size), file.path
