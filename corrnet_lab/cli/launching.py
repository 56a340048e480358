"""An experiment's runs, as the jobs of one of Hydra's launchers."""

from collections.abc import Sequence
from functools import partial

from hydra import compose
from hydra._internal.callbacks import Callbacks
from hydra.core.global_hydra import GlobalHydra
from hydra.core.hydra_config import HydraConfig
from hydra.core.plugins import Plugins
from hydra.types import HydraContext
from omegaconf import DictConfig

from corrnet_lab.cli.dead_jobs import PatientLauncher
from corrnet_lab.cli.explain import describe
from corrnet_lab.runs import store
from corrnet_lab.runs.parallel import Finished, by_fit, run_group
from corrnet_lab.runs.plan import Plan


def launch_all(plans: Sequence[Plan], overrides: list[str]) -> Finished:
    """One job for each fit. `overrides` choose the launcher and set it up. Hydra must be initialised."""
    groups, config = list(by_fit(plans).values()), compose("config", overrides, return_hydra_config=True)
    config.hydra.sweep.dir = str(config.hydra.sweep.dir)  # resolved once, for all jobs
    launcher = Plugins.instance().instantiate_launcher(
        hydra_context=HydraContext(GlobalHydra.instance().config_loader(), Callbacks()),
        task_function=partial(_job, groups),
        config=config,
    )
    shared = [override for override in overrides if not override.startswith("hydra")]
    jobs = PatientLauncher(launcher, partial(_dead_job, groups)).launch([shared] * len(groups), 0)
    return [each for job in jobs for each in job.return_value]


def _job(groups: list[list[Plan]], config: DictConfig) -> Finished:
    return run_group(groups[HydraConfig.get().job.num], describe)


def _dead_job(groups: list[list[Plan]], number: int, overrides: Sequence[str], reason: str) -> Finished:
    """The runs that it finished first stand."""
    return [(plan, store.stored_record(plan) or {"error": reason}) for plan in groups[number]]
