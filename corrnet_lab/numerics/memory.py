"""How much more memory this process may take."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from corrnet_lab.errors import CorrNetLabError

# A smaller job is not worth the time that asking takes.
NEGLIGIBLE = 50e6
# For the threads, buffers and modules that libraries bring in as they work.
RESERVE = 200e6
TORCH_SHORTAGES = ("can't allocate memory", "out of memory", "bad_alloc")
OWN_GROUPS, GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# By controller, for cgroups of version 2 and 1: the files of the limit and the use, and the entries for cached files.
GROUP_FILES = {
    "": ("memory.max", "memory.current", ("active_file", "inactive_file")),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", ("total_active_file", "total_inactive_file")),
}


def require(n_bytes: float, job: str, remedy: str) -> None:
    if n_bytes > NEGLIGIBLE and (needed := n_bytes + RESERVE) > (free := available()):
        raise CorrNetLabError(
            f"{job} needs about {needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is available. {remedy}"
        )


@contextmanager
def named_shortage(job: str, remedy: str) -> Iterator[None]:
    """For what no estimate foresaw, and for a GPU. torch has no error class for a CPU's memory."""
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, RuntimeError) and not any(words in str(error) for words in TORCH_SHORTAGES):
            raise
        raise CorrNetLabError(f"{job} ran out of memory. {remedy}") from error


def available() -> int:
    """The least that the machine, the process's own limits and those of a container or a cluster job leave."""
    return max(0, min([psutil.virtual_memory().available, *_left_by_limits(), *_left_by_groups()]))


def _left_by_limits() -> Iterator[int]:
    if psutil.LINUX:
        process = psutil.Process()
        used = process.memory_info()
        for resource, taken in ((psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data)):
            if (limit := process.rlimit(resource)[0]) != psutil.RLIM_INFINITY:
                yield limit - taken


def _left_by_groups() -> Iterator[int]:
    """The limit of any enclosing group applies too. A container sees its own group at the top."""
    for line in OWN_GROUPS.read_text().splitlines() if OWN_GROUPS.exists() else ():
        _, controller, path = line.split(":", 2)
        if controller in GROUP_FILES:
            limit, use, cached = GROUP_FILES[controller]
            group_path = Path(path.lstrip("/"))
            for folder in (GROUPS / controller / group for group in (group_path, *group_path.parents)):
                with suppress(OSError, ValueError):  # the group is out of sight, or its limit is "max"
                    left = int((folder / limit).read_text()) - int((folder / use).read_text())
                    entries = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                    yield left + sum(int(entries.get(name, 0)) for name in cached)
