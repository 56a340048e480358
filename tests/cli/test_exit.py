import subprocess
import sys

# Handlers run last to first, so these two follow the command's own.
SCRIPT = """
import atexit, gc, os, sys
atexit.register(os.write, 2, b"nanobind: leaked 64 types!")
atexit.register(lambda: print("frozen:", gc.get_freeze_count() > 1000, file=sys.stderr))
from corrnet_lab.cli.garbage import collect_rarely
collect_rarely()
collect_rarely()
sys.exit("error: ours")
"""


def test_the_exit_skips_the_collection_and_shows_pythons_messages_but_no_list_of_leaks():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "error: ours\nfrozen: True\n")
