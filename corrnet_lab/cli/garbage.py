"""Searching the objects of torch and scikit-learn for garbage, on import and at exit, takes seconds."""

import atexit
import gc
import os
import sys
from functools import cache

OBJECTS_BETWEEN_COLLECTIONS = 50_000
STDERR = 2


@cache
def collect_rarely() -> None:
    """For a process that ends with its command: collects seldom while it runs, and not at all at exit."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(_leave_objects_to_the_system)


def _leave_objects_to_the_system() -> None:
    gc.freeze()
    # As they unload, extensions built with nanobind, such as triton, list those objects as leaks. So from here on only
    # Python's own messages reach the terminal.
    sys.stderr.flush()
    sys.stderr = os.fdopen(os.dup(STDERR), "w", buffering=1, errors="backslashreplace", closefd=False)
    os.dup2(os.open(os.devnull, os.O_WRONLY), STDERR)
