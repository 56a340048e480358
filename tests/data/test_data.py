import gzip
import hashlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from texts import write

from corrnet_lab import CorrNetLabError
from corrnet_lab.data import mnist
from corrnet_lab.data.digits import Digits


@pytest.fixture
def cache(data_folder):
    return data_folder.with_name("cache")


def test_mnist_is_downloaded_compressed_and_kept_uncompressed(cache, mirror):
    assert str(mnist.SOURCE.missing_size()) == "12 MB"
    files = []
    for file in mnist.SOURCE.files:
        served = write(mirror.folder / Path(file.url).name, gzip.compress(content := file.path.encode()))
        files.append(replace(file, url=mirror.url + served.name, checksum=hashlib.sha256(content).hexdigest()))
    paths = replace(mnist.SOURCE, files=tuple(files)).fetch()
    assert [path.read_text() for path in paths] == list(mnist.SOURCE.checksums)
    assert sorted(paths) == sorted(path for path in cache.rglob("*") if path.is_file() and path.suffix != ".lock")


def test_a_failed_download_says_what_to_put_where_and_what_works_now(cache, mirror, cli, monkeypatch):
    monkeypatch.setenv("CORRNET_MIRROR", mirror.url)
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
