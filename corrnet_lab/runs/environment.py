"""The software and hardware that a result was computed on."""

import os
import platform
import re
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_info

LIBRARIES = ("torch", "numpy", "scipy", "scikit-learn", "hydra-core")


def library_versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES}


def hardware() -> dict[str, Any]:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    return {
        "system": f"{platform.system()} {platform.machine()}",
        "cpu": model[1] if model else platform.processor(),
        "cores": os.cpu_count(),
        "threads": max((pool["num_threads"] for pool in threadpool_info()), default=1),
        "gpu": _gpu_in_use(),
    }


def _gpu_in_use() -> str | None:
    if not ((torch := sys.modules.get("torch")) and torch.cuda.is_initialized()):
        return None
    from corrnet_lab.training.hardware import gpu_fault  # imports torch

    return None if gpu_fault() else torch.cuda.get_device_name()  # a GPU that failed its trial is initialised too
