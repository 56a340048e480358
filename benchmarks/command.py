"""The time and the peak memory of one whole command."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from corrnet_lab.runs.records import read_record

RUN = Path(__file__).parents[1] / "run.py"
# The kernel's high-water mark misses no spike, as sampling would. But it starts at the parent's, so that must be small.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@contextmanager
def measured_run(arguments: list[str], folder: Path) -> Iterator[tuple[Path, dict[str, float]]]:
    """The run's own folder, and its figures. It runs in `folder`, with an empty store and an empty data cache."""
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-c", LAUNCHER, sys.executable, str(RUN), *arguments, "device=cpu", f"out={out}"]
        started = time.perf_counter()
        run = subprocess.run(command, cwd=folder, env=os.environ | {"CORRNET_CACHE": out}, stdout=subprocess.PIPE)
        seconds = time.perf_counter() - started
        if run.returncode:
            sys.exit("error: the timed run failed")
        (path,) = Path(out).glob("*/record.json")
        fit = read_record(path)["seconds"]["fit"]
        yield path.parent, {"seconds": seconds, "of which fit": fit, "peak GB": gigabytes(int(run.stdout))}


def gigabytes(maxrss: int) -> float:
    return maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
