"""Time, extra memory and quality of calls in this process."""

import gc
import time
import tracemalloc
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from corrnet_lab import CCA


def in_turns(jobs: dict[str, Callable[[], Any]], n_turns: int) -> tuple[dict[str, float], dict[str, Any]]:
    """Each job's median seconds, and its result. They alternate, so that all meet the same drift of the machine."""
    seconds: dict[str, list[float]] = {name: [] for name in jobs}
    results = {}
    for _ in range(n_turns):
        for name, job in jobs.items():
            gc.collect()
            started = time.perf_counter()
            results[name] = job()
            seconds[name].append(time.perf_counter() - started)
    return {name: float(np.median(own)) for name, own in seconds.items()}, results


def extra_megabytes(job: Callable[[], Any]) -> float:
    """The peak of what NumPy allocates during the call."""
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def canonical_sum(encode: Callable, views: list[np.ndarray], new: list[np.ndarray]) -> float:
    """On the `new` rows, along the canonical directions of the codes of `views`."""
    codes = encode(views)
    return CCA(codes[0].shape[1], reg=0).fit(codes).score(encode(new))


def show(lines: list[dict[str, Any]]) -> None:
    print(pd.DataFrame(lines).round(3).to_string(index=False, na_rep=""), flush=True)
