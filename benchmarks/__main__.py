"""Speed and memory against cca-zoo, scikit-learn, pandas and plain PyTorch, and the tests' error rates."""

import argparse
import sys
from importlib import import_module

import torch

from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.runs.environment import hardware

# Each job is the module of its name, imported only when it runs.
JOBS = [
    "mnist",
    "bag_step",
    "solvers",
    "deep_epochs",
    "deep_fits",
    "commands",
    "survey",
    "bag_epoch",
    "own_files",
    "small_tables",
    "omics",
    "encoders",
    "calibration",
]


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=JOBS, default=JOBS, help="the jobs to run")
    parser.add_argument("--epochs", type=int, default=50, help="of mnist")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu", help="of mnist and deep_fits")
    parser.add_argument("--seeds", type=int, default=1, help="repeat mnist with this many seeds, and average")
    parser.add_argument("--pairs", type=int, default=2_000_000, help="sentence pairs of bag_epoch")
    parser.add_argument("--names", nargs="+", help="the models and tasks of survey, if not all")
    parser.add_argument("--draws", type=int, default=200, help="of each unrelated kind in calibration")
    options = parser.parse_args()
    print(f"torch {torch.__version__}, {hardware()}")
    for name in options.only:
        job = import_module(f"benchmarks.{name}")
        print(f"\n{job.__doc__}", flush=True)
        try:
            job.report(options)
        except CorrNetLabError as error:
            sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
