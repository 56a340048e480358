"""A whole CorrNet fit on MNIST against the plain eager loop, with a cold and a warm compile cache."""

import os
import sys
import tempfile
import time
from argparse import Namespace

import pandas as pd
import torch

from benchmarks.turns import Timed, take_turns
from corrnet_lab.data.mnist import SOURCE
from corrnet_lab.training.hardware import has_fast_bfloat16

PLAIN = "plain eager loop"
# Per image and weight: 2 products for the encoder and 3 for each of 3 codes in the decoder, of 2 operations each.
OPERATIONS_PER_EPOCH = 50_000 * 784 * 50 * (2 + 3 * 3) * 2


def report(options: Namespace) -> None:
    SOURCE.fetch()
    rows = [row for seed in range(options.seeds) for row in race(options.epochs, seed, options.device)]
    jobs = pd.DataFrame(rows).groupby("job", sort=False)
    table = jobs[["seconds", "left_to_right", "right_to_left", "sum_correlation"]].mean()
    table.insert(1, "speed-up", table["seconds"][PLAIN] / table["seconds"])
    table["peak GB"] = jobs["own_bytes"].max() / 1e9
    table["with compiler"] = jobs["tree_bytes"].max() / 1e9
    print(table.round(2).to_string(index_names=False))
    if options.device == "cpu":
        limit = options.epochs * OPERATIONS_PER_EPOCH / peak_operations_per_second()
        print(f"The products alone, at this CPU's best rate: {limit:.1f} s, {table['seconds'][PLAIN] / limit:.1f}x.")


def race(epochs: int, seed: int, device: str) -> list[dict]:
    with tempfile.TemporaryDirectory() as cold, tempfile.TemporaryDirectory() as warm:
        print(f"Seed {seed}: filling the warm cache with another seed, then timing.", file=sys.stderr)
        take_turns([contender("prime", 1, seed + 1, device, warm, turn=1)])
        # Turns are in proportion to the expected times, so that all three end at about the same moment.
        jobs = {
            PLAIN: contender("plain", epochs, seed, device, warm, turn=4),
            "fit, cold cache": contender("corrnet", epochs, seed, device, cold, turn=2),
            "fit, warm cache": contender("corrnet", epochs, seed, device, warm, turn=1.2),
        }
        take_turns(list(jobs.values()))
    return [{"job": label} | job.result() for label, job in jobs.items()]


def contender(name: str, epochs: int, seed: int, device: str, cache: str, turn: float) -> Timed:
    # Inductor keeps precompiled headers under TMPDIR, so a cold cache needs a new one of those too.
    environment = os.environ | {"TMPDIR": cache, "TORCHINDUCTOR_CACHE_DIR": cache}
    return Timed(
        [sys.executable, "-m", "benchmarks.contender", name, str(epochs), str(seed), device], environment, turn
    )


def peak_operations_per_second(size: int = 2048) -> float:
    matrix = torch.rand(size, size).to(torch.bfloat16 if has_fast_bfloat16(torch.device("cpu")) else torch.float32)
    seconds = []
    for _ in range(10):
        started = time.perf_counter()
        torch.mm(matrix, matrix)
        seconds.append(time.perf_counter() - started)
    return 2 * size**3 / min(seconds)
