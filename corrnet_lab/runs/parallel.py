"""Running many plans over the cores."""

import logging
import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from itertools import filterfalse

import joblib

from corrnet_lab import checks
from corrnet_lab.plugins import use_plugins
from corrnet_lab.runs.plan import Plan
from corrnet_lab.runs.records import Record
from corrnet_lab.runs.runner import fit_together, run

Finished = list[tuple[Plan, Record]]
DIED: Record = {"error": "Its process was killed, most likely for lack of memory. Try fewer workers=."}


def run_all(
    plans: Sequence[Plan], workers: int | None, describe: Callable[[Exception], str]
) -> Iterator[tuple[Plan, Record]]:
    """Each plan with its record, or with {"error": describe(exception)}, as soon as it is known.

    A worker has one thread: small products gain less from a second thread than from a second run.
    With `workers` None, the CPU's runs get a worker for each core, and then the GPU's take turns in this process.
    """
    on_cpu, on_gpu = _by_device(plans)
    if workers:
        yield from _outlasting_workers(plans, workers, describe)
        return
    if on_cpu:
        # Asked for one worker, joblib would use this process, which a run's death would then end.
        yield from _outlasting_workers(on_cpu, max(2, n_workers(on_cpu, None)), describe)
    for group in by_fit(on_gpu).values():
        yield from run_group(group, describe)


def n_workers(plans: Sequence[Plan], workers: int | None) -> int:
    """How many of `plans` `run_all` computes at once. Where some are for the GPU, it is the number for those."""
    most = workers or (1 if _by_device(plans)[1] else joblib.cpu_count())
    return max(1, min(most, len(by_fit(plans))))


def by_fit(plans: Sequence[Plan]) -> dict[str, list[Plan]]:
    """Plans that share a fit, or work on one, go to one worker; a second would only wait for its lock."""
    groups: dict[str, list[Plan]] = {}
    for plan in plans:
        groups.setdefault(plan.family, []).append(plan)
    return groups


def _by_device(plans: Sequence[Plan]) -> tuple[list[Plan], list[Plan]]:
    """Those that will run on the CPU, and those that will run on the GPU."""
    if any(map(_wants_gpu, plans)):
        from corrnet_lab.training.hardware import choose_device  # imports torch

        if choose_device(checks.AUTO).type != "cpu":
            return list(filterfalse(_wants_gpu, plans)), list(filter(_wants_gpu, plans))
    return list(plans), []


def _wants_gpu(plan: Plan) -> bool:
    return plan.config["model"].get("device", "cpu") != "cpu" or any(map(_wants_gpu, plan.inner_plans()))


def _outlasting_workers(plans: Sequence[Plan], n_jobs: int, describe: Callable) -> Iterator[tuple[Plan, Record]]:
    groups = by_fit(plans)
    try:
        for finished in _in_workers(list(groups.values()), n_jobs, describe):
            del groups[finished[0][0].family]
            yield from finished
    except BrokenExecutor:
        # A dead worker takes the others with it. One group at a time, only the culprit fails.
        for group in groups.values():
            try:
                (finished,) = _in_workers([group], 2, describe)
            except BrokenExecutor:
                finished = [(plan, DIED) for plan in group]
            yield from finished


def _in_workers(groups: list[list[Plan]], n_jobs: int, describe: Callable) -> Iterator[Finished]:
    with warnings.catch_warnings(), joblib.parallel_config("loky", inner_max_num_threads=1):
        warnings.filterwarnings("ignore", "A worker stopped")  # loky renews a worker whose memory has grown
        parallel = joblib.Parallel(n_jobs, return_as="generator_unordered", batch_size=1)
        yield from parallel(joblib.delayed(_work)(group, describe, os.getpid()) for group in groups)


def _work(plans: list[Plan], describe: Callable, parent: int) -> Finished:
    if os.getpid() != parent:  # which has already said if the GPU is unusable
        logging.getLogger("corrnet_lab.training.hardware").disabled = True
    return run_group(plans, describe)


def run_group(plans: list[Plan], describe: Callable[[Exception], str]) -> Finished:
    os.environ["TQDM_DISABLE"] = "1"  # the terminal belongs to the parent's bar
    finished: Finished = []
    if len(plans) > 1 and plans[0].shared_setting:
        with suppress(Exception):  # each run then meets the failure by itself, and reports it
            use_plugins(plans[0].plugins)
            fit_together(plans)
    for plan in plans:
        try:
            use_plugins(plan.plugins)
            finished.append((plan, run(plan)))
        except Exception as error:
            finished.append((plan, {"error": describe(error)}))
    return finished
