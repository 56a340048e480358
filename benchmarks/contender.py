"""One timed fit, in its own process: `python -m benchmarks.contender plain|corrnet|prime EPOCHS SEED DEVICE`."""

import json
import sys
import time
from collections.abc import Callable

import torch

from benchmarks.plain_loop import fit_plain
from corrnet_lab import CorrNet
from corrnet_lab.data.mnist import MNIST
from corrnet_lab.numerics.columns import unit_correlations
from corrnet_lab.tasks.transfer import TEST_FOLDS, transfer_accuracies


def measure(name: str, epochs: int, seed: int, device: str) -> dict[str, float]:
    data = MNIST().load()
    encode: Callable
    if name == "plain":
        torch.optim.SGD([torch.zeros(1)])  # the first optimiser imports for seconds; spare the baseline that
    started = time.monotonic()
    if name == "plain":
        encode = fit_plain(data.train.views, epochs, seed, device)
    else:
        model = CorrNet(epochs=epochs, compile=name == "prime" or "auto", device=device, random_state=seed)
        encode = model.fit(data.train.views).transform
    ended = time.monotonic()
    codes = encode(data.test.views)
    scores = transfer_accuracies(codes, data.test.labels, TEST_FOLDS)
    return scores | {"started": started, "ended": ended, "sum_correlation": unit_correlations(*codes).sum()}


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), sys.argv[4])))
