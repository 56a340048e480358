"""Running many plans over the cores."""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor

import joblib

from corrnet_lab.runs.plan import Plan
from corrnet_lab.runs.records import Record
from corrnet_lab.runs.runner import run

Finished = list[tuple[Plan, Record]]
DIED = {"error": "Its process was killed, most likely for lack of memory. Try fewer workers=."}


def run_all(
    plans: Sequence[Plan], workers: int | None, describe: Callable[[Exception], str]
) -> Iterator[tuple[Plan, Record]]:
    """Each plan with its record, or with {"error": describe(exception)}, as soon as it is known.

    A worker has one thread: small products gain less from a second thread than from a second run.
    """
    groups = by_fit(plans)
    try:
        for finished in _in_workers(list(groups.values()), workers, describe):
            del groups[finished[0][0].fit_name]
            yield from finished
    except BrokenExecutor:
        # A dead worker takes the others with it. One group at a time, only the culprit fails.
        for group in groups.values():
            try:
                (finished,) = _in_workers([group], 2, describe)
            except BrokenExecutor:
                finished = [(plan, DIED) for plan in group]
            yield from finished


def by_fit(plans: Sequence[Plan]) -> dict[str, list[Plan]]:
    """Plans that share a fit go to one worker; a second one would only wait for its lock."""
    groups: dict[str, list[Plan]] = {}
    for plan in plans:
        groups.setdefault(plan.fit_name, []).append(plan)
    return groups


def _in_workers(groups: list[list[Plan]], workers: int | None, describe: Callable) -> Iterator[Finished]:
    n_jobs = workers or max(2, min(joblib.cpu_count(), len(groups)))
    with warnings.catch_warnings(), joblib.parallel_config("loky", inner_max_num_threads=1):
        warnings.filterwarnings("ignore", "A worker stopped")  # loky renews a worker whose memory has grown
        parallel = joblib.Parallel(n_jobs, return_as="generator_unordered", batch_size=1)
        yield from parallel(joblib.delayed(run_group)(group, describe) for group in groups)


def run_group(plans: list[Plan], describe: Callable[[Exception], str]) -> Finished:
    os.environ["TQDM_DISABLE"] = "1"  # the terminal belongs to the parent's bar
    finished: Finished = []
    for plan in plans:
        try:
            finished.append((plan, run(plan)))
        except Exception as error:
            finished.append((plan, {"error": describe(error)}))
    return finished
