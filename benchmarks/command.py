"""The time and the peak memory of one whole command."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

RUN = Path(__file__).parents[1] / "run.py"
# The kernel's high-water mark misses no spike, as sampling would. But it starts at the parent's, so that must be small.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def measured_run(arguments: list[str], folder: Path) -> tuple[dict[str, Any], dict[str, float]]:
    """The run's record, and its figures. It runs in `folder`, with an empty store and an empty data cache."""
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-c", LAUNCHER, sys.executable, str(RUN), *arguments, "device=cpu", f"out={out}"]
        started = time.perf_counter()
        run = subprocess.run(command, cwd=folder, env=os.environ | {"CORRNET_CACHE": out}, stdout=subprocess.PIPE)
        seconds = time.perf_counter() - started
        if run.returncode:
            sys.exit("error: the timed run failed")
        (path,) = Path(out).glob("*/record.json")
        record = json.loads(path.read_text(encoding="utf-8"))
    return record, {"seconds": seconds, "of which fit": record["seconds"]["fit"], "peak GB": gigabytes(int(run.stdout))}


def gigabytes(maxrss: int) -> float:
    return maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
