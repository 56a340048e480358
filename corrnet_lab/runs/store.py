"""Where fits and records lie under `out`, and who may write them."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from corrnet_lab.runs.plan import Plan
from corrnet_lab.runs.records import Record, read_record

log = logging.getLogger(__name__)

# The files of a fit.
MODEL, ACCOUNT = "model.safetensors", "fit.json"


def run_folder(plan: Plan) -> Path:
    return plan.out / plan.run_name


def fit_folder(plan: Plan) -> Path:
    return plan.out / "fits" / plan.fit_name


def has_fit(plan: Plan) -> bool:
    return all((fit_folder(plan) / name).exists() for name in (ACCOUNT, MODEL))


def record_path(plan: Plan) -> Path:
    return run_folder(plan) / "record.json"


def stored_record(plan: Plan) -> Record | None:
    """A record is written last and in one step, so reading one needs no lock. It must have its files, whole."""
    if not record_path(plan).exists():
        return None
    record = read_record(record_path(plan))
    sizes = {run_folder(plan) / name: size for name, size in record.get("file_sizes", {}).items()}
    return record if all(path.is_file() and path.stat().st_size >= size for path, size in sizes.items()) else None


@contextmanager
def sole_writer(plan: Plan, folder: Path) -> Iterator[None]:
    """Wait until no other process works on `folder`. The system frees the lock of a killed process."""
    locks = plan.out / ".locks"
    locks.mkdir(parents=True, exist_ok=True)
    lock = FileLock(locks / folder.name)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        log.info("Waiting for another process, which is computing %s.", folder.name)
        lock.acquire()
    try:
        for leftover in folder.rglob(".*.partial"):
            leftover.unlink()
        yield
    finally:
        lock.release()
