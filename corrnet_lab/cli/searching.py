"""`tune=N`: searches whose trials are stored runs. Hydra must be initialised."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from hydra import compose
from omegaconf import DictConfig, OmegaConf

from corrnet_lab.cli.planning import by_key, plan_of
from corrnet_lab.cli.running import Workers
from corrnet_lab.errors import CorrNetLabError, suggest
from corrnet_lab.registry import known_class
from corrnet_lab.runs.plan import Checksums, Plan, checksums_of
from corrnet_lab.runs.records import ERRORS, PARTS, Record
from corrnet_lab.tuning.benchmarks import Benchmark, benchmark_of
from corrnet_lab.tuning.search import VALID_TRIALS, Score, Search, Settings, finished
from corrnet_lab.tuning.space import Space, described, hard_ends, space_of

# All seeds of a run share one search.
SEARCH_SEED = 0
UNTUNED = "tuned=off"

type Account = dict[str, Any]


@dataclass(frozen=True)
class Request:
    """The search for a run's settings, which have their full names here, as in model.reg.

    Attributes:
        name: What `tuned=` calls its winner.
        overrides: Those of its first trial, but for what is `fixed` by the benchmark.
        given: The overrides that set a single setting, which is then not searched.
    """

    name: str
    benchmark: Benchmark
    overrides: tuple[str, ...]
    given: list[str]
    fixed: Settings
    search: Search
    rank_by: str

    @classmethod
    def of(cls, overrides: Sequence[str], n_trials: int) -> Self:
        VALID_TRIALS.require("tune", n_trials)
        named = by_key(overrides).get("tuned", "off")
        kept = [each for each in overrides if _key(each) not in ("tuned", "tune", "seed")]
        kept = [each for each in kept if not _key(each).startswith("hydra")]
        config = compose("config", [*kept, UNTUNED], return_hydra_config=True)
        choices = config.hydra.runtime.choices
        if not config.rank_by and choices.get("tuned_as"):  # it has no validation data, and takes another's winners
            others = [each for each in kept if not _key(each).startswith("task")]
            return cls.of([*others, f"task={choices.tuned_as}", f"tuned={named}"], n_trials)
        if not str(config.rank_by).startswith("val_"):
            raise CorrNetLabError("A search needs a validation metric. Name one of the task's as rank_by=val_NAME.")
        task = choices.get("direction") or choices.get("tuned_as") or choices.task
        benchmark, given = benchmark_of(task, choices.dataset), sorted(filter(_is_setting, kept))
        open_ = {name: to for name, to in _settings(config).items() if name not in by_key(given)}
        fixed = {name: value for name, value in benchmark.fixed.items() if name in open_}
        model: Any = known_class(config.model._target_) or object
        declared = {f"model.{name}": each for name, each in space_of(model, config.model).items()}
        # What is offered comes first, so that all models meet it in the same order.
        ranges = benchmark.offered | declared | benchmark.offered
        space: Space = {name: each for name, each in ranges.items() if name in open_ and name not in fixed}
        # The first trial too must keep to what is offered, or it could have more dimensions than the others.
        fixed |= {name: to[0] for name, to in benchmark.offered.items() if name in space and open_[name] not in to}
        effort = f"model.{model.effort}" if getattr(model, "effort", None) else None
        search = Search(
            space,
            _settings(config) | fixed,
            n_trials,
            effort,
            keeps_effort=effort not in open_,
            lower_is_better=config.rank_by.endswith(ERRORS),
            hard_ends={name: hard_ends(model, name.removeprefix("model.")) for name in declared},
        )
        name = f"{task}/{choices.dataset}/{choices.model}" if named == "off" else named
        return cls(name, benchmark, (*kept, UNTUNED), given, fixed, search, config.rank_by)

    @property
    def terms(self) -> Account:
        """What an account must say to be that of this search."""
        budget, space = self.search.n_trials, described(self.search.space)
        return {"budget": budget, "ranked_by": self.rank_by, "given": self.given, "fixed": self.fixed, "space": space}

    def is_met_by(self, account: Mapping[str, Any]) -> bool:
        return all(account.get(name) == value for name, value in self.terms.items())

    def first_trial(self, checksums: Checksums = checksums_of) -> Plan:
        config = with_settings(compose("config", [*self.overrides, f"seed={SEARCH_SEED}"]), self.fixed)
        return replace(plan_of(config, self.overrides, checksums), trial=True)


def searched(requests: Sequence[Request], first_trials: Sequence[Plan], workers: Workers) -> list[Account]:
    """The account of each search. The trials of all of them share the workers, round by round.

    One is `incomplete` if a trial left no record. Its process may have been killed, so the next command tries it again.
    """
    lost: set[int] = set()

    def scores(trials: list[tuple[int, Settings]]) -> list[Score]:
        plans = [(requests[place], first_trials[place].with_settings(settings)) for place, settings in trials]
        records = workers.records([(request.name, plan) for request, plan in plans], "trials")
        lost.update(
            place for (place, _), (_, plan) in zip(trials, plans, strict=True) if "error" in records[plan.run_name]
        )
        return [_score(records[plan.run_name], request) for request, plan in plans]

    accounts = finished([request.search for request in requests], scores)
    return [
        request.terms | accounts[place] | ({"incomplete": True} if place in lost else {})
        for place, request in enumerate(requests)
    ]


def settings_in(account: Account, overrides: Sequence[str]) -> Settings:
    """Those of the winner's that a run's overrides leave open."""
    return {name: to for name, to in (account["fixed"] | account["winner"]).items() if name not in by_key(overrides)}


def with_settings(config: DictConfig, settings: Settings) -> DictConfig:
    config = config.copy()
    for name, value in settings.items():
        OmegaConf.update(config, name, value, merge=False)
    return config


def _score(record: Record, request: Request) -> Score:
    if "error" in record or (record["notes"] and not record["metrics"]):
        return Score(None, error=record.get("error") or record["notes"][-1])
    if request.rank_by not in record["metrics"]:
        remedy = suggest(request.rank_by, record["metrics"])
        raise CorrNetLabError(f"This task's trials have no metric rank_by={request.rank_by!r}. {remedy}")
    effort = (record["fit"].get("settings") or {}).get(str(request.search.effort).removeprefix("model."))
    return Score(round(record["metrics"][request.rank_by], 6), effort)


def _settings(config: DictConfig) -> Settings:
    sections = {part: OmegaConf.to_container(config[part]) for part in PARTS}
    return {
        f"{part}.{name!s}": to for part, each in sections.items() if isinstance(each, dict) for name, to in each.items()
    }


def _is_setting(override: str) -> bool:
    return _key(override).startswith(tuple(f"{part}." for part in PARTS))


def _key(override: str) -> str:
    return next(iter(by_key([override])))
