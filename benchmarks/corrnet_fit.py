"""A whole CorrNet fit on MNIST against the plain eager loop, with a cold and a warm compile cache."""

import argparse
import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time

import pandas as pd
import psutil
import torch

from corrnet_lab.data.mnist import SOURCE
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.runs.environment import hardware
from corrnet_lab.training.hardware import has_fast_bfloat16

PLAIN = "plain eager loop"
CONTENDERS = {PLAIN: "plain", "fit, cold cache": "corrnet", "fit, warm cache": "corrnet"}
# Per image and weight: 2 products for the encoder and 3 for each of 3 codes in the decoder, of 2 operations each.
OPERATIONS_PER_EPOCH = 50_000 * 784 * 50 * (2 + 3 * 3) * 2


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--epochs", type=int, default=50)
    parser.add_argument("--seeds", type=int, default=1, help="repeat with this many seeds, and average")
    options = parser.parse_args()
    try:
        SOURCE.fetch()
    except CorrNetLabError as error:
        sys.exit(f"error: {error}")

    rows = []
    for seed in range(options.seeds):
        # Inductor keeps precompiled headers under TMPDIR, so a cold cache needs a new one of those too.
        with tempfile.TemporaryDirectory() as cache:
            environment = os.environ | {"TMPDIR": cache, "TORCHINDUCTOR_CACHE_DIR": cache}
            for label, name in CONTENDERS.items():
                rows.append(
                    {"job": label} | run_contender([name, str(options.epochs), str(seed)], environment)
                )
                print(f"seed {seed}, {label}: {rows[-1]['seconds']:.1f} s", file=sys.stderr)

    jobs = pd.DataFrame(rows).groupby("job", sort=False)
    table = jobs[["seconds", "left_to_right", "right_to_left", "sum_correlation"]].mean()
    table.insert(1, "speed-up", table["seconds"][PLAIN] / table["seconds"])
    table["peak GB"] = jobs["bytes"].max() / 1e9
    print(table.round(2).to_string(index_names=False))
    limit = options.epochs * OPERATIONS_PER_EPOCH / peak_operations_per_second()
    print(
        f"The products alone, at this machine's best rate: {limit:.1f} s, {table['seconds'][PLAIN] / limit:.1f}x."
    )
    print(f"torch {torch.__version__}, {hardware()}")


def run_contender(arguments: list[str], environment: dict[str, str]) -> dict[str, float]:
    """Its measurements, and the peak resident memory of its process and the compilers that it starts."""
    command = [sys.executable, "-m", "benchmarks.contender", *arguments]
    process, peak = psutil.Popen(command, env=environment, stdout=subprocess.PIPE), 0
    while process.poll() is None:
        with contextlib.suppress(psutil.NoSuchProcess):
            peak = max(
                peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)])
            )
        time.sleep(0.25)
    if process.returncode:
        sys.exit(process.returncode)
    return json.load(process.stdout) | {"bytes": peak}


def peak_operations_per_second(size: int = 2048) -> float:
    matrix = torch.rand(size, size).to(
        torch.bfloat16 if has_fast_bfloat16(torch.device("cpu")) else torch.float32
    )
    seconds = []
    for _ in range(10):
        started = time.perf_counter()
        torch.mm(matrix, matrix)
        seconds.append(time.perf_counter() - started)
    return 2 * size**3 / min(seconds)


if __name__ == "__main__":
    main()
