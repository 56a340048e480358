"""Replaying a step on a GPU as one CUDA graph, where launching its small kernels would take longer than they run."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor
from torch.utils._pytree import tree_map_only

from corrnet_lab.training.compiler import Update
from corrnet_lab.training.network import Batch, tensors_in
from corrnet_lab.training.step import Step

log = logging.getLogger(__name__)

WARM_UP_STEPS = 3


def graphed(update: Update, step: Step, example: Batch) -> Update:
    """`update` for batches shaped like `example`, as a graph unless it waits for the GPU, as decompositions do."""
    batch, before = tree_map_only(Tensor, Tensor.clone, example), tree_map_only(Tensor, Tensor.clone, step.state_dict())
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    stream.wait_stream(torch.cuda.current_stream())
    try:
        with torch.cuda.stream(stream):
            for _ in range(WARM_UP_STEPS):  # libraries choose their kernels and allocate in the first calls
                update(batch)
            with refusing_to_wait():
                update(batch)
            # Inside the stream's own context, which restores the default stream even if the capture fails.
            with torch.cuda.graph(graph, stream=stream):
                update(batch)
    except RuntimeError as error:
        log.debug("This step runs without a CUDA graph: %s", error)
        return update
    finally:
        torch.cuda.synchronize()
        step.load_state_dict(before)

    def replay(new: Batch) -> None:
        for fixed, given in zip(tensors_in(batch), tensors_in(new), strict=True):
            fixed.copy_(given)
        graph.replay()

    return replay


@contextmanager
def refusing_to_wait() -> Iterator[None]:
    """Anything that synchronises with the GPU raises RuntimeError."""
    mode = torch.cuda.get_sync_debug_mode()
    with warnings.catch_warnings(action="ignore"):  # that it is a prototype
        torch.cuda.set_sync_debug_mode("error")
    try:
        yield
    finally:
        torch.cuda.set_sync_debug_mode(mode)
