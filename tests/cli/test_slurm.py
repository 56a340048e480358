"""Sweeps and experiments under a fake SLURM, whose jobs are processes on this machine."""

import os
import sys
from pathlib import Path

import pandas as pd
import pytest
import submitit
from submitit.slurm.slurm import SlurmInfoWatcher, SlurmJob

SLURM = "hydra/launcher=submitit_slurm"
EXPERIMENT = """
title: Ridges
dataset: Digits
overrides: [model=cca]
columns: {Sum: sum_correlation}
rows:
  Dies: {overrides: [model.reg=1]}
  Lives: {overrides: [model.reg=2]}
"""
COMMANDS = {"sweep": ["-m", "model=cca", "model.reg=1,2"], "experiment": ["-m", "experiment=ridges.yaml"]}
# The array's first job is dead at once. The second starts only after sacct has said so.
SBATCH = """
(
  for _ in $(seq 600); do [ -e asked ] && break || sleep 0.1; done
  SLURM_JOB_ID=8 SLURM_ARRAY_JOB_ID=7 SLURM_ARRAY_TASK_ID=1 bash "$(readlink -f $(find . -name '7_submission.sh'))"
  touch ended
) >job.log 2>&1 &
echo Submitted batch job 7
"""
SRUN = f'while [ "$1" != "{sys.executable}" ]; do shift || exit; done; exec "$@"'
SACCT = """
touch asked
echo 'JobID|State|NodeList'
echo '7_0|OUT_OF_MEMORY|node'
[ -e ended ] && echo '7_1|COMPLETED|node' || echo '7_1|RUNNING|node'
"""


@pytest.fixture
def install(cli, tmp_path, monkeypatch):
    """Puts shell scripts first on the PATH."""
    (folder := tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(SlurmJob, "watcher", SlurmInfoWatcher())
    monkeypatch.setattr(submitit.Job, "_results_timeout_s", 0)
    Path("ridges.yaml").write_text(EXPERIMENT)

    def write(**scripts):
        for name, text in scripts.items():
            (folder / name).write_text(f"#!/usr/bin/env bash\n{text}\n")
            (folder / name).chmod(0o755)

    return write


@pytest.mark.parametrize("kind", COMMANDS)
def test_a_rejected_job_shows_the_reason_that_sbatch_gave(kind, cli, install):
    reason = "sbatch: error: " + "QOS limit. " * 30 + "Invalid partition name specified"
    install(srun="", sbatch=f"echo '{reason}' >&2; exit 1")
    code, _, err = cli(*COMMANDS[kind], SLURM)
    assert code == 1
    assert reason in err.partition("error: The jobs could not be submitted.")[2]


def test_a_machine_without_slurm_is_a_short_error(cli, install, monkeypatch):
    monkeypatch.setenv("PATH", "bin")
    code, _, err = cli(*COMMANDS["sweep"], SLURM)
    assert (code, "could not be submitted" in err, "srun" in err) == (1, True, True)


@pytest.mark.parametrize("kind", COMMANDS)
def test_a_dead_job_does_not_end_the_wait_for_the_others(kind, cli, install):
    install(sbatch=SBATCH, srun=SRUN, sacct=SACCT)
    code, _, err = cli(*COMMANDS[kind], SLURM)
    assert (code, err.count("died in the state OUT_OF_MEMORY")) == (1, 1), err
    if kind == "sweep":
        table = pd.read_csv(next(Path().glob("outputs/sweeps/*/summary.csv")))
        assert table[["model.reg", "n", "failed"]].values.tolist() == [[2, 1, 0], [1, 0, 1]]
    else:
        assert pd.read_csv("results/ridges.csv")["n"].tolist() == [0, 1]
