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


def measured_run(arguments: list[str], folder: Path) -> tuple[dict[str, Any], dict[str, float]]:
    """The run's record, and its figures. It runs in `folder`, with an empty store and an empty data cache."""
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, str(RUN), *arguments, "device=cpu", f"out={out}"]
        started = time.perf_counter()
        run = subprocess.Popen(command, cwd=folder, env=os.environ | {"CORRNET_CACHE": out}, stdout=subprocess.DEVNULL)
        # The kernel's own high-water mark misses no spike, as sampling would.
        _, status, usage = os.wait4(run.pid, 0)
        seconds = time.perf_counter() - started
        if status:
            sys.exit("error: the timed run failed")
        (path,) = Path(out).glob("*/record.json")
        record = json.loads(path.read_text(encoding="utf-8"))
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return record, {"seconds": seconds, "of which fit": record["seconds"]["fit"], "peak GB": peak / 1e9}
