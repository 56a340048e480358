"""What follows each epoch: the loss on validation rows, early stopping, and the user's callbacks."""

import copy
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

import numpy as np
import torch

from corrnet_lab.errors import DivergenceError
from corrnet_lab.training.batches import Pool, interleave
from corrnet_lab.training.callbacks import Epoch
from corrnet_lab.training.layers import calibrate
from corrnet_lab.training.network import Network, arrays_of, load_arrays

type Epochs = list[dict[str, Any]]


@dataclass
class Watch:
    """`best` has the weights of the current stage's best epoch."""

    validation: Sequence[Pool] = ()
    patience: float = math.inf
    callbacks: Sequence[Callable[[Epoch], Any]] = ()
    best: dict[str, np.ndarray] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for pool in self.validation:  # so that hardly a row is left out
            pool.n_batches = min(-(-pool.n_rows // pool.batch_size), max(1, pool.n_rows // 2))
            pool.batch_size = pool.n_rows // pool.n_batches

    def after_epoch(self, network: Network, training: Pool, history: Epochs) -> None:
        latest = history[-1]
        if self.validation:
            latest["val_loss"] = self._held_out_loss(network, training)
            if _best(history) == len(history):
                self.best = copy.deepcopy(arrays_of(network))
        epoch = Epoch(len(history), latest["loss"], latest.get("val_loss"), network)
        answers = [callback(epoch) for callback in self.callbacks]
        latest["stopped"] = any(isinstance(answer, bool | np.bool_) and answer for answer in answers)

    def stops(self, history: Epochs, stage: int) -> bool:
        if not of_stage(history, stage):
            return False
        return history[-1]["stopped"] or (bool(self.validation) and len(history) - _best(history) >= self.patience)

    def keep_best(self, network: Network, history: Epochs) -> int | None:
        """Ends a stage. It returns the number of the epoch whose weights the network has again."""
        if not self.validation:
            return None
        load_arrays(network, self.best)
        return _best(history)

    @torch.no_grad()
    def _held_out_loss(self, network: Network, training: Pool) -> float:
        """On a copy, since a loss may keep running averages. The batches are the same every time."""
        calibrate(twin := copy.deepcopy(network), training)
        batches = interleave(self.validation, np.random.default_rng(0))
        loss = fmean(float(sum(twin.eval().losses(batch))) for _, batch in batches)
        if not math.isfinite(loss):
            raise DivergenceError(f"The loss on the validation rows is {loss}. Are they in the training rows' units?")
        return loss


def of_stage(history: Epochs, stage: int) -> Epochs:
    return [epoch for epoch in history if epoch["stage"] == stage]


def _best(history: Epochs) -> int:
    """The number of the latest stage's best epoch, from 1."""
    losses = [epoch["val_loss"] for epoch in of_stage(history, history[-1]["stage"])]
    return len(history) - len(losses) + 1 + int(np.argmin(losses))
