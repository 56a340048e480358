"""Timing processes in alternating turns.

A shared machine's speed drifts by a factor of two within minutes. Jobs that take turns of a few seconds,
each with the whole machine, all meet the same drift, so their ratios hold. It needs POSIX signals.
"""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time

import psutil

SAMPLE_SECONDS = 0.2


class Timed:
    """A command that prints JSON with `started` and `ended`, read from `time.monotonic` around its work."""

    def __init__(self, command: list[str], environment: dict[str, str], turn: float) -> None:
        self.process = psutil.Popen(command, env=environment, stdout=subprocess.PIPE, start_new_session=True)
        self.turn, self.own_bytes, self.tree_bytes = turn, 0, 0
        self.turns: list[tuple[float, float]] = []
        self.send(signal.SIGSTOP)

    def send(self, number: int) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)

    def run_a_turn(self) -> None:
        start = time.monotonic()
        self.send(signal.SIGCONT)
        while time.monotonic() < start + self.turn and self.process.poll() is None:
            with contextlib.suppress(psutil.NoSuchProcess):
                tree = [each.memory_info().rss for each in [self.process, *self.process.children(recursive=True)]]
                self.own_bytes, self.tree_bytes = max(self.own_bytes, tree[0]), max(self.tree_bytes, sum(tree))
            time.sleep(SAMPLE_SECONDS)
        self.send(signal.SIGSTOP)
        self.turns.append((start, time.monotonic()))

    def result(self) -> dict[str, float]:
        """What it printed, the seconds of its work that fell in its turns, and its peak resident memory."""
        printed = json.load(self.process.stdout)
        overlaps = (min(end, printed["ended"]) - max(start, printed["started"]) for start, end in self.turns)
        seconds = sum(overlap for overlap in overlaps if overlap > 0)
        return printed | {"seconds": seconds, "own_bytes": self.own_bytes, "tree_bytes": self.tree_bytes}


def take_turns(jobs: list[Timed]) -> None:
    try:
        while running := [job for job in jobs if job.process.poll() is None]:
            for job in running:
                job.run_a_turn()
    finally:
        for job in jobs:
            job.send(signal.SIGKILL)
    if any(job.process.returncode for job in jobs):
        sys.exit("error: a timed job failed")
