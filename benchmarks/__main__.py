"""Speed and memory against plain PyTorch and pandas. Use a quiet machine."""

import argparse
import sys

import torch

from benchmarks import bag_epoch, bag_step, corrnet_fit, own_files
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.runs.environment import hardware

JOBS = {"mnist": corrnet_fit, "bag_step": bag_step, "bag_epoch": bag_epoch, "own_files": own_files}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=JOBS, default=list(JOBS), help="the jobs to run")
    parser.add_argument("--epochs", type=int, default=50, help="of mnist")
    parser.add_argument("--seeds", type=int, default=1, help="repeat mnist with this many seeds, and average")
    parser.add_argument("--pairs", type=int, default=2_000_000, help="sentence pairs of bag_epoch")
    options = parser.parse_args()
    print(f"torch {torch.__version__}, {hardware()}")
    for name in options.only:
        print(f"\n{JOBS[name].__doc__}", flush=True)
        try:
            JOBS[name].report(options)
        except CorrNetLabError as error:
            sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
