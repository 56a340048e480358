"""Commands that should answer at once."""

import subprocess
import sys
import tempfile
from argparse import Namespace
from functools import partial

from benchmarks.command import RUN
from benchmarks.measure import in_turns, show

COMMANDS = {
    "--help": ["--help"],
    "a config error": ["model=typo"],
    "a bad value": ["model.epochs=-1"],
    "a stored run": [],
}


def report(options: Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        run = partial(subprocess.run, cwd=folder, capture_output=True)
        jobs = {name: partial(run, [sys.executable, RUN, *words]) for name, words in COMMANDS.items()}
        first, _ = in_turns({"the default job": jobs["a stored run"]}, 1)
        seconds, _ = in_turns(dict(jobs), 5)
    show([{"command": name, "seconds": own} for name, own in (first | seconds).items()])
