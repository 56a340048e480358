"""Hydra's launchers give up at the first job that dies. This carries on with the others."""

from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass
from typing import Any

from hydra.core.utils import JobReturn, JobStatus
from hydra.plugins.launcher import Launcher

from corrnet_lab.errors import CorrNetLabError

Batch = Sequence[Sequence[str]]
KILLED = "Its process was killed, most likely for lack of memory. Try a lower hydra.launcher.n_jobs."


@dataclass
class PatientLauncher:
    """Stands in for `launcher`. The result of a job that died is `on_death(number, overrides, reason)`."""

    launcher: Launcher
    on_death: Callable[[int, Sequence[str], str], Any]

    def launch(self, job_overrides: Batch, initial_job_idx: int) -> list[JobReturn]:
        launch = _on_a_queue if "submitit" in type(self.launcher).__module__ else _in_a_pool
        ends = launch(self.launcher, job_overrides, initial_job_idx)
        return [
            JobReturn(status=JobStatus.COMPLETED, _return_value=self.on_death(number, overrides, end))
            if isinstance(end, str)
            else end
            for number, (overrides, end) in enumerate(zip(job_overrides, ends, strict=True), initial_job_idx)
        ]


def _in_a_pool(launcher: Launcher, batch: Batch, first: int) -> Sequence[JobReturn | str]:
    """Each job's result, or why it died."""
    try:
        return launcher.launch(batch, first)
    except BrokenExecutor:
        if len(batch) == 1:
            return [KILLED]
    # A dead worker takes the others with it. One job at a time, only the culprit fails; finished runs are stored.
    return [_in_a_pool(launcher, [overrides], number)[0] for number, overrides in enumerate(batch, first)]


def _on_a_queue(launcher: Launcher, batch: Batch, first: int) -> Sequence[JobReturn | str]:
    """Each job's result, or why it died. The launcher keeps its jobs to itself, so their class has to be patched."""
    from unittest.mock import patch

    import submitit
    from submitit.core.utils import UncompletedJobError

    results = submitit.Job.results

    def results_or_reason(job: submitit.Job) -> list:
        try:
            return results(job)
        except UncompletedJobError:
            return [f"Its job died in the state {job.state}. The logs are {job.paths.stdout} and {job.paths.stderr}"]

    try:
        with patch.object(submitit.Job, "results", results_or_reason):
            return launcher.launch(batch, first)
    except RuntimeError as error:  # it holds what sbatch printed, or says that SLURM is missing
        remedy = "Check hydra/launcher and the hydra.launcher.NAME settings."
        raise CorrNetLabError(f"The jobs could not be submitted. {remedy} The reason:\n{error}") from error
