"""The paper's figures, on real MNIST, through the command line."""

import json

import numpy as np
import pytest

pytestmark = pytest.mark.usefixtures("real_mnist")


@pytest.fixture
def mean_metrics(cli, tmp_path):
    def run(*arguments):
        code, _, err = cli(*arguments)
        assert code == 0, err
        runs = [json.loads(path.read_text())["metrics"] for path in tmp_path.rglob("record.json")]
        return {name: np.mean([metrics[name] for metrics in runs]) for name in runs[0]}

    return run


def test_corrnet_reaches_the_published_transfer_accuracy(mean_metrics):
    metrics = mean_metrics("-m", "model=corrnet", "task=mnist_transfer", "seed=0,1,2")
    assert metrics["left_to_right"] == pytest.approx(77.05, abs=1.5)
    assert metrics["right_to_left"] == pytest.approx(78.81, abs=1.5)
    assert metrics["sum_correlation"] == pytest.approx(42.57, abs=0.5)  # from the README of the authors' code


def test_the_single_view_row_is_the_svm_on_raw_pixels(mean_metrics):
    metrics = mean_metrics("model=raw", "task=mnist_transfer")
    assert metrics["left_to_left"] == pytest.approx(81.62, abs=0.05)
    assert metrics["right_to_right"] == pytest.approx(80.06, abs=0.05)
