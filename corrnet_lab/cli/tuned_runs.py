"""A single run or a sweep with `tune=N`."""

from collections.abc import Sequence

from hydra import compose
from omegaconf import DictConfig

from corrnet_lab.cli.configs import composing
from corrnet_lab.cli.planning import LAUNCHER_KEYS, by_key, jobs_of, plan_of, workers_of
from corrnet_lab.cli.running import Workers
from corrnet_lab.cli.searching import UNTUNED, Account, Request, searched, settings_in, with_settings
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.runs.plan import Plan


def is_searched(config: DictConfig) -> bool:
    """A task that has the setting `tune` searches by itself, inside each of its folds."""
    return config.tune is not None and "tune" not in config.task


def tuned_plan(config: DictConfig, overrides: Sequence[str], workers: Workers) -> tuple[Plan, Account | None]:
    """The plan of a run and, with `tune=N`, the account of the search that this makes first."""
    if not is_searched(config):
        return plan_of(config, overrides), None
    request = _request(config, overrides)
    (account,) = searched([request], [request.first_trial()], workers)
    if account["score"] is None:
        raise CorrNetLabError(f"Every trial failed. The first: {account['trials'][0]['error']}")
    untuned = [*(each for each in overrides if "tuned" not in by_key([each])), UNTUNED]
    return plan_of(with_settings(compose("config", untuned), settings_in(account, overrides)), untuned), account


def search_ahead(arguments: Sequence[str]) -> None:
    """Make the searches of all jobs of a sweep at once, under its launcher. Each job then finds its trials stored."""
    launcher = [each for each in arguments if each.startswith(LAUNCHER_KEYS)]
    shared = [each for each in arguments if each.startswith(("out=", "workers="))]
    with composing():
        configs = [(compose("config", job), job) for job in jobs_of([e for e in arguments if e not in launcher], True)]
        requests = [_request(config, job) for config, job in configs if is_searched(config)]
        workers = Workers(workers_of(configs[0][0]), launcher and shared + launcher)
        searched(requests, [request.first_trial() for request in requests], workers)


def _request(config: DictConfig, overrides: Sequence[str]) -> Request:
    if "checkpoint" in config:
        raise CorrNetLabError("A saved model has its own settings, so tune= cannot apply.")
    if not (request := Request.of(overrides, config.tune)).search.space:
        raise CorrNetLabError(
            "There is nothing to tune: each setting that declares a search range was given, or none does."
        )
    return request
