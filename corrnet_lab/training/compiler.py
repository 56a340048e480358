"""Compiling a whole step into one graph.

The step is traced once and handed straight to Inductor. `torch.compile` would check its guards at every
call, which costs a fifth of a small step, and would stop compiling after eight shapes.
"""

import copy
import logging
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor
from torch.utils._pytree import tree_map_only

from corrnet_lab.seeding import host_states, seeded
from corrnet_lab.training.network import Batch, Network, arrays_of, load_arrays, tensors_in
from corrnet_lab.training.products import FastProducts
from corrnet_lab.training.step import Step

type Update = Callable[[Batch], object]

# What a compiled step saves on a CPU: fixed overhead, plus a share of the work on each row and weight.
SAVED_SECONDS_PER_STEP = 7e-4
SAVED_SECONDS_PER_ROW_AND_WEIGHT = 5e-10
# Between the cost of loading a cached graph and that of building a new one.
COMPILE_SECONDS = 10.0

INDUCTOR = {
    # Trust the processor's own list of vector instructions: probing each takes longer than compiling.
    "cpp.vec_isa_ok": True,
    # A step has few kernels, and each further C++ compiler takes half a gigabyte.
    "compile_threads": 1,
}


def compiling_pays(n_steps: int, batch_size: int, n_weights: float) -> bool:
    """Decided from sizes, never from a clock or the cache, so that a fit repeats exactly."""
    saved = SAVED_SECONDS_PER_STEP + SAVED_SECONDS_PER_ROW_AND_WEIGHT * batch_size * n_weights
    return n_steps * saved > COMPILE_SECONDS


def can_be_replayed(network: Network, example: Batch) -> bool:
    """False for a loss that draws from Python's or NumPy's generator, or that changes with each call, as a schedule
    does. A graph would keep the first call's values for good.
    """
    twin, arrays, losses = copy.deepcopy(network), arrays_of(network), []
    with seeded(0):
        untouched = host_states()
    for _ in range(2):
        load_arrays(twin, arrays)
        with seeded(0):
            losses.append(twin.loss(example).item())
            if host_states() != untouched:
                return False
    return math.isclose(*losses, rel_tol=1e-6) and twin.counters() == network.counters()


def compile_step(step: Step, example: Batch, products: torch.dtype) -> Update:
    """A function that updates `step` in place, as `step(batch)` does, for batches shaped like `example`.

    Every weight and buffer is an input of the graph, so Inductor's cache serves any seed, rate or weight
    of a loss term. Nothing is updated here, so the caller can carry on uncompiled if this raises.
    """
    # These take seconds to import, which an uncompiled fit should not pay.
    from torch import _inductor
    from torch.fx.experimental.proxy_tensor import make_fx

    state = step.state_dict()
    trained = {name for name, weight in step.named_parameters() if weight.requires_grad}

    def flat_step(*tensors: Tensor) -> tuple[()]:
        inputs = iter(tensors)
        named = {name: next(inputs).detach().requires_grad_(name in trained) for name in state}
        batch = tree_map_only(Tensor, lambda _: next(inputs), example)
        with FastProducts(products):
            torch.func.functional_call(step, named, (batch,))
        return ()

    def flatten(batch: Batch) -> list[Any]:
        return [*state.values(), *tensors_in(batch)]

    with _without_idle_warnings():
        graph = make_fx(flat_step, tracing_mode="fake")(*flatten(example))
        compiled = _inductor.standalone_compile(
            graph, flatten(example), dynamic_shapes="from_example_inputs", options={"config_patches": INDUCTOR}
        )
    return lambda batch: compiled(*flatten(batch))


@contextmanager
def _without_idle_warnings() -> Iterator[None]:
    """A CUDA build warns of a missing GPU even for the CPU, and Inductor that it cannot export what we never do."""
    loggers = [logging.getLogger(f"torch.{name}") for name in ("utils.cpp_extension", "_inductor.standalone_compile")]
    before = [logger.disabled for logger in loggers]
    for logger in loggers:
        logger.disabled = True
    try:
        yield
    finally:
        for logger, disabled in zip(loggers, before, strict=True):
            logger.disabled = disabled
