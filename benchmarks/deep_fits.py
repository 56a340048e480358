"""Whole DCCA and CorrNetPlus fits on MNIST's halves, with default settings, against plain eager loops."""

from argparse import Namespace
from collections.abc import Callable
from typing import Any

import numpy as np

from benchmarks.measure import canonical_sum, in_turns, show
from benchmarks.plain_deep import fit_plain_corrnet_plus, fit_plain_dcca
from corrnet_lab import DCCA, CorrNetPlus
from corrnet_lab.data.mnist import MNIST

EPOCHS, N_TURNS = 20, 3
PLAIN = {DCCA: fit_plain_dcca, CorrNetPlus: fit_plain_corrnet_plus}


def report(options: Namespace) -> None:
    data = MNIST().load()
    show([race(kind, plain, data.train.views, data.validation.views, options.device) for kind, plain in PLAIN.items()])


def race(kind: Any, plain: Callable, views: list[np.ndarray], new: list[np.ndarray], device: str) -> dict[str, Any]:
    """The median leaves out the first turn's start of the libraries."""
    jobs = {
        "ours": lambda: kind(epochs=EPOCHS, device=device, random_state=0).fit(views).transform,
        "plain": lambda: plain(views, EPOCHS, device),
    }
    seconds, encoders = in_turns(jobs, N_TURNS)
    sums = {f"sum, {name}": canonical_sum(encode, views, new) for name, encode in encoders.items()}
    return {"job": kind.__name__, **seconds, "speed-up": seconds["plain"] / seconds["ours"]} | sums
