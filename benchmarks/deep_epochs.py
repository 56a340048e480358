"""An epoch of DCCA, DCCAE and NOI against cca-zoo's: MNIST's halves, 800-800-50 networks, batches of 750."""

import logging
import time
import warnings
from argparse import Namespace
from itertools import pairwise
from typing import Any
from unittest import mock

import lightning
import numpy as np
import torch
from sklearn.base import clone
from torch import nn
from torch.utils.data import DataLoader

from benchmarks.measure import canonical_sum, show
from benchmarks.plain_deep import normalised
from benchmarks.zoo import zoo
from corrnet_lab import DCCA, DCCAE, NOI
from corrnet_lab.data.mnist import MNIST
from corrnet_lab.training import loop

deep = zoo("deep")

SIZES, BATCH, EPOCHS = [392, 800, 800, 50], 750, 5


def report(options: Namespace) -> None:
    logging.getLogger("lightning.pytorch").setLevel(logging.WARNING)
    data = MNIST().load()
    with warnings.catch_warnings(action="ignore"):  # Lightning's advice on workers and loggers
        show([race(kind, data.train.views, data.validation.views) for kind in (DCCA, DCCAE, NOI)])


def network(sizes: list[int]) -> nn.Module:
    """Ours, in torch's own layers. cca-zoo's losses centre the outputs themselves."""
    hidden = (nn.Sequential(normalised(*widths), nn.ReLU()) for widths in pairwise(sizes[:-1]))
    return nn.Sequential(*hidden, nn.Linear(sizes[-2], sizes[-1]))


def their_model(kind: type) -> Any:
    torch.manual_seed(0)
    encoders = [network(SIZES), network(SIZES)]
    if kind is DCCAE:
        return deep.DCCAE(SIZES[-1], encoders, [network(SIZES[::-1]), network(SIZES[::-1])])
    return (deep.DCCA if kind is DCCA else deep.DCCANOI)(SIZES[-1], encoders)


def race(kind: type, views: list[np.ndarray], new: list[np.ndarray]) -> dict[str, Any]:
    """One of their epochs runs after each of ours, so that both meet the same drift of the machine."""
    theirs, seconds = their_model(kind), []
    loader = DataLoader(deep.MultiviewDataset(list(views)), BATCH, shuffle=True, drop_last=True)
    quiet: dict[str, Any] = dict.fromkeys(
        ["logger", "enable_checkpointing", "enable_progress_bar", "enable_model_summary"], False
    )
    our_epoch, optimizer = loop._summed_loss, theirs.configure_optimizers()
    theirs.configure_optimizers = lambda: optimizer  # its state must outlast each one-epoch trainer

    def both_epochs(*arguments: Any) -> float:
        trainer, started = lightning.Trainer(accelerator="cpu", max_epochs=1, **quiet), time.perf_counter()
        loss, between = our_epoch(*arguments), time.perf_counter()
        trainer.fit(theirs, loader)
        seconds.append([between - started, time.perf_counter() - between])
        return loss

    with mock.patch.object(loop, "_summed_loss", both_epochs):
        ours = kind(SIZES[-1], SIZES[1:-1], EPOCHS, BATCH, device="cpu", random_state=0).fit(views)
    own, other = np.median(seconds, axis=0)

    @torch.no_grad()
    def their_codes(rows: list[np.ndarray]) -> list[np.ndarray]:
        return [code.numpy() for code in theirs.eval()(list(map(torch.from_numpy, rows)))]

    longer = clone(ours).set_params(epochs=int(EPOCHS * other / own)).fit(views)
    encoders = {"our sum": ours.transform, "ours in their time": longer.transform, "their sum": their_codes}
    sums = {name: canonical_sum(encode, views, new) for name, encode in encoders.items()}
    return {"job": kind.__name__, "ours": own, "theirs": other, "speed-up": other / own} | sums
