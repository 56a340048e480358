"""The training loop of every neural model."""

import logging
import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from tqdm import tqdm

from corrnet_lab.checks import AUTO
from corrnet_lab.errors import DivergenceError
from corrnet_lab.seeding import seed_all
from corrnet_lab.training.batches import Pool, interleave
from corrnet_lab.training.checkpoint import Checkpoint
from corrnet_lab.training.compiler import Update, can_be_replayed, compile_step, compiling_pays
from corrnet_lab.training.cuda_graph import graphed
from corrnet_lab.training.hardware import flushing_denormals, has_fast_bfloat16
from corrnet_lab.training.network import Batch, Network, arrays_of, load_arrays
from corrnet_lab.training.step import Step
from corrnet_lab.training.watching import Epochs, Watch, of_stage

log = logging.getLogger(__name__)

# Inputs are scaled to about 1, so no useful weight comes near this. Sigmoid units can run away
# like that and keep the loss finite.
RUNAWAY_WEIGHT = 1e3
# Starting the compiler costs more than a further graph, so the pools with this share of the steps repay it together.
LARGE_POOL_SHARE = 0.1


@dataclass(frozen=True)
class Schedule:
    epochs: int
    optimizer: str
    learning_rate: float
    seed: int
    compile: bool | str = AUTO
    precision: str = AUTO


@dataclass(frozen=True)
class Trained:
    """Each epoch's `stage`, `loss` and any `val_loss`, and how the steps on the first pool really ran."""

    history: Epochs
    best_epoch: int | None
    compiled: bool
    precision: str


def train(
    stages: Sequence[Network],
    pools: Sequence[Pool],
    schedule: Schedule,
    checkpoint: Checkpoint | None = None,
    watch: Watch | None = None,
) -> Trained:
    """Train each network in place for up to `schedule.epochs`, on the device that holds it and the pools.

    Most models have one stage. A later one first inherits from the one before it.
    """
    watch = watch or Watch()
    state, history = (checkpoint.restore() if checkpoint else None) or (None, [])
    total, precision = schedule.epochs * len(stages), _precision(schedule, pools[0].device)
    if history:
        log.info("Resuming after epoch %d of %d.", len(history), total)
    with tqdm(total=total, initial=len(history), unit="epoch", leave=False, **_bar_options()) as bar:
        for stage in range(history[-1]["stage"] if history else 0, len(stages)):
            step = Step(network := stages[stage], schedule.optimizer, schedule.learning_rate)
            if state is not None:
                load_arrays(step, state["step"])
                watch.best, state = state["best"], None
            elif stage:
                network.inherit(stages[stage - 1])
            step.compilable &= not network.foreign or can_be_replayed(network, pools[0].first_batch())
            chosen = [
                _compiled(step, pool, precision) if _wants_compiling(step, pool, pools, schedule) else step
                for pool in pools
            ]
            updates = [_replayed(update, step, pool) for update, pool in zip(chosen, pools, strict=True)]
            while (done := len(of_stage(history, stage))) < schedule.epochs and not watch.stops(history, stage):
                history.append({"stage": stage, "loss": _epoch(step, updates, pools, schedule, len(history), done)})
                _check_divergence(network, history, schedule)
                watch.after_epoch(network, pools[0], history)
                if checkpoint and checkpoint.is_due():
                    checkpoint.save({"step": arrays_of(step), "best": watch.best}, history)
                bar.set_postfix(loss=f"{history[-1]['loss']:.4g}", refresh=False)
                bar.update()
            best_epoch = watch.keep_best(network, history)
    compiled = chosen[0] is not step
    return Trained(history, best_epoch, compiled, precision if compiled else "float32")


def _epoch(
    step: Step, updates: list[Update], pools: Sequence[Pool], schedule: Schedule, number: int, in_stage: int
) -> float:
    """Its mean loss. All that it draws depends on the seed and its number alone, so a resumed fit repeats it."""
    seed_all([schedule.seed, number])
    batches, n_batches = (
        interleave(pools, np.random.default_rng([schedule.seed, number])),
        sum(pool.n_batches for pool in pools),
    )
    if step.network.anneals:
        batches = _annealed(batches, step, schedule, in_stage, n_batches)
    return _summed_loss(step, updates, batches) / n_batches


def _annealed(
    batches: Iterable[tuple[int, Batch]], step: Step, schedule: Schedule, epoch: int, n_batches: int
) -> Iterator[tuple[int, Batch]]:
    for number, batch in enumerate(batches):
        step.learning_rate.fill_(schedule.learning_rate * (1 - (epoch + number / n_batches) / schedule.epochs))
        yield batch


def _summed_loss(step: Step, updates: list[Update], batches: Iterable[tuple[int, Batch]]) -> float:
    step.loss_total.zero_()
    try:
        with flushing_denormals():
            for pool, batch in batches:
                updates[pool](batch)
    except torch.linalg.LinAlgError:  # a decomposition met a NaN
        return math.nan
    return step.loss_total.item()


def _bar_options() -> dict[str, bool]:
    # On a terminal `disable` stays unset, so that TQDM_DISABLE=1 can set it.
    return {} if sys.stderr.isatty() else {"disable": True}


def _precision(schedule: Schedule, device: torch.device) -> str:
    return "bfloat16" if schedule.precision == AUTO and has_fast_bfloat16(device) else "float32"


def _wants_compiling(step: Step, pool: Pool, pools: Sequence[Pool], schedule: Schedule) -> bool:
    if schedule.compile != AUTO:
        return bool(schedule.compile) and step.compilable
    total = sum(each.n_batches for each in pools)
    n_batches = total if pool.n_batches >= LARGE_POOL_SHARE * total else pool.n_batches
    work = step.network.work_per_row(pool.batch_size)
    return step.compilable and compiling_pays(schedule.epochs * n_batches, pool.batch_size, work)


def _compiled(step: Step, pool: Pool, precision: str) -> Update:
    log.info("Compiling the training step, or loading it from the cache.")
    try:
        return compile_step(step, pool.first_batch(), getattr(torch, precision))
    except Exception as error:  # most often there is no C++ compiler; the plain step needs none
        log.warning("Training uncompiled, which is slower: %s", str(error).partition("\n")[0])
        return step


def _replayed(update: Update, step: Step, pool: Pool) -> Update:
    return graphed(update, step, pool.first_batch()) if pool.device.type == "cuda" and step.compilable else update


def _check_divergence(network: Network, history: Epochs, schedule: Schedule) -> None:
    largest = torch.stack([weight.detach().abs().max() for weight in network.parameters()]).max().item()
    if not (math.isfinite(loss := history[-1]["loss"]) and largest < RUNAWAY_WEIGHT):
        raise DivergenceError(
            f"Training diverged in epoch {len(history)} (loss {loss:.3g}, largest weight {largest:.3g}). "
            f"Lower learning_rate={schedule.learning_rate:g}, or the weights of the loss terms."
        )
