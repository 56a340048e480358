"""`dry_run=true`: what a command would download and run, and about how long that takes."""

from collections.abc import Container, Iterator, Sequence
from pathlib import Path

from hydra import compose

from corrnet_lab.bundled import RESULTS
from corrnet_lab.cli.configs import composing
from corrnet_lab.cli.expansion import NEUTRAL
from corrnet_lab.cli.planning import jobs_of, plan_of
from corrnet_lab.cli.searching import Request
from corrnet_lab.cli.tuned_runs import is_searched
from corrnet_lab.data.needs import described
from corrnet_lab.runs import store
from corrnet_lab.runs.history import Cost, History
from corrnet_lab.runs.inventory import Inventory
from corrnet_lab.runs.parallel import n_workers
from corrnet_lab.runs.plan import Plan


def preview(
    groups: dict[str, list[Plan]],
    inventory: Inventory,
    workers: int | None,
    records: Path = RESULTS,
    kept: Container[str] = (),
) -> Iterator[str]:
    """The lines for labelled groups of plans. Groups may share runs, which the total counts once."""
    history = History(records)
    distinct = {label: {plan.run_name: plan for plan in plans} for label, plans in groups.items()}
    everything = {name: plan for plans in distinct.values() for name, plan in plans.items()}
    missing = {name: plan for name, plan in everything.items() if not (name in kept or store.stored_record(plan))}
    yield from described(inventory.needs(missing.values())) or ["Nothing would be downloaded."]
    width = max(map(len, ["Total", *groups]))
    yield f"\n{'':<{width}}  Stored  To run  On one core"
    for label, plans in [*distinct.items(), *[("Total", everything)] * (len(groups) > 1)]:
        to_run = [plan for name, plan in plans.items() if name in missing]
        yield f"{label:<{width}}  {len(plans) - len(to_run):>6}  {len(to_run):>6}  {_on_one_core(history.cost(to_run))}"
    cost, at_once = history.cost(list(missing.values())), n_workers(list(missing.values()), workers)
    if cost.seconds:
        yield (
            f"\n{'More than' if cost.n_unknown else 'About'} {_duration(cost.wall_seconds(at_once))} with {at_once} at "
            "a time, as recorded on a CPU. Downloads and builds come on top."
        )


def preview_runs(overrides: Sequence[str], sweep: bool) -> Iterator[str]:
    """For a single run, or for the jobs of a sweep, which run in turn."""
    inventory, groups = Inventory(), {}
    with composing():
        for job in jobs_of(overrides, sweep):
            config = compose("config", job)
            label = " ".join(each for each in job if not each.startswith((*NEUTRAL, "hydra")))
            groups[label or "The default run"] = (
                trials_of(request := Request.of(job, config.tune), request.first_trial(inventory.checksums))
                if is_searched(config)
                else [plan_of(config, job, inventory.checksums)]
            )
    return preview(groups, inventory, workers=1)


def trials_of(request: Request, first: Plan) -> list[Plan]:
    """The first round of a search. Which fits follow depends on its scores."""
    return [first.with_settings(settings) for settings in next(request.search.rounds())]


def _on_one_core(cost: Cost) -> str:
    known = [_duration(sum(cost.seconds))] * bool(cost.seconds)
    unknown = [f"{cost.n_unknown} with no recorded time"] * bool(cost.n_unknown)
    return ", and ".join(known + unknown) or "-"


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 3 * 3600 else f"{seconds / 3600:.1f} h"
