import dataclasses
import gzip
import hashlib
import os
import struct

import numpy as np
import pytest

from corrnet_lab import CorrNetLabError
from corrnet_lab.data import mnist
from corrnet_lab.data.digits import Digits
from corrnet_lab.data.sources import Source

CONTENT = {"toy/a": b"first", "toy/b": b"second"}


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CORRNET_DATA", "")
    monkeypatch.setenv("CORRNET_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def put(folder, content=CONTENT):
    for name, data in content.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def checksums(content):
    return {name: hashlib.sha256(data).hexdigest() for name, data in content.items()}


def toy(download=lambda folder: pytest.fail("must not download")):
    return Source("Toy", checksums(CONTENT), download)


def data_files(folder):
    return [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"]


def test_named_folders_come_first_and_then_the_cache(cache, tmp_path, monkeypatch):
    put(cache)
    put(tmp_path / "mine", {"toy/b": b"second"})
    monkeypatch.setenv("CORRNET_DATA", f"{tmp_path / 'absent'}{os.pathsep}{tmp_path / 'mine'}")
    assert toy().fetch() == [cache / "toy/a", tmp_path / "mine/toy/b"]


def test_a_download_happens_once(cache):
    assert toy(put).fetch() == toy().fetch() == sorted(data_files(cache))


def test_a_wrong_file_is_refused_and_neither_replaced_nor_passed_over(cache, tmp_path, monkeypatch):
    put(cache)
    put(tmp_path / "mine", {"toy/a": b"edited"})
    monkeypatch.setenv("CORRNET_DATA", str(tmp_path / "mine"))
    with pytest.raises(CorrNetLabError, match=r"mine.toy.a' is not the original"):
        toy().fetch()
    assert (tmp_path / "mine/toy/a").read_bytes() == b"edited"


@pytest.mark.parametrize(
    ("stop", "raised"),
    [(KeyboardInterrupt, KeyboardInterrupt), (TimeoutError, CorrNetLabError), (None, CorrNetLabError)],
)
def test_an_interrupted_or_wrong_download_leaves_nothing(cache, stop, raised):
    def download(folder):
        put(folder, CONTENT | {"toy/b": b"sec"})
        if stop:
            raise stop

    with pytest.raises(raised):
        toy(download).fetch()
    assert data_files(cache) == []


def test_what_a_killed_download_left_is_discarded(cache):
    put(cache / ".Toy.partial", {"toy/a": b"fi", "toy/junk": b""})
    assert toy(put).fetch() == sorted(data_files(cache))


@pytest.fixture
def mirror(mirror, monkeypatch):
    """The folder of torchvision's only MNIST mirror."""
    monkeypatch.setattr("torchvision.datasets.MNIST.mirrors", [mirror.url])
    return mirror.folder


def test_mnist_downloads_through_torchvision(cache, mirror, monkeypatch, capsys):
    images = struct.pack(">4i", 0x803, 2, 28, 28) + bytes(2 * 784)
    labels = struct.pack(">2i", 0x801, 2) + bytes(2)
    content = {name: images if "images" in name else labels for name in mnist.SOURCE.checksums}
    archives = {f"{name.split('/')[-1]}.gz": gzip.compress(data) for name, data in content.items()}
    put(mirror, archives)
    resources = [(name, hashlib.md5(data).hexdigest()) for name, data in archives.items()]
    monkeypatch.setattr("torchvision.datasets.MNIST.resources", resources)
    paths = dataclasses.replace(mnist.SOURCE, checksums=checksums(content)).fetch()
    assert [path.read_bytes() for path in paths] == list(content.values())
    assert sorted(paths) == sorted(data_files(cache))
    assert "%" not in capsys.readouterr().err


def test_a_failed_download_says_what_to_put_where_and_what_works_now(cache, mirror, cli):
    code, out, err = cli("task=mnist_transfer")
    assert (code, out) == (1, "")
    for part in ("MNIST/raw/t10k-images-idx3-ubyte", str(cache), "CORRNET_DATA", "dataset=digits works now"):
        assert part in err
    assert cli("task=mnist_transfer", "dataset=digits", "model=cca")[0] == 0


@pytest.mark.usefixtures("real_mnist")
def test_mnist_is_split_as_in_the_paper_and_read_as_torchvision_reads_it():
    from torchvision.datasets.mnist import read_image_file, read_label_file

    data, paths = mnist.MNIST(n_train=10_000).load(), mnist.SOURCE.fetch()
    for split, file, rows in [
        (data.train, 0, slice(10_000)),
        (data.validation, 0, slice(50_000, None)),
        (data.test, 2, slice(None)),
    ]:
        whole = np.concatenate([view.reshape(-1, 28, 14) for view in split.views], axis=2)
        np.testing.assert_array_equal(whole, read_image_file(paths[file])[rows] / 255)
        np.testing.assert_array_equal(split.labels, read_label_file(paths[file + 1])[rows])


def test_training_images_cannot_reach_into_the_validation_set():
    with pytest.raises(CorrNetLabError, match="n_train=60000"):
        mnist.MNIST(n_train=60_000)


def test_the_splits_of_the_digits_share_no_image():
    data = Digits().load()
    splits = [data.train, data.validation, data.test]
    assert [len(split.labels) for split in splits] == [1000, 300, 497]
    assert len(np.unique(np.vstack([np.hstack(split.views) for split in splits]), axis=0)) == 1797
