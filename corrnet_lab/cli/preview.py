"""`dry_run=true`: what a command would download and run, and about how long that takes."""

from collections.abc import Container, Iterator, Sequence
from pathlib import Path

from hydra import compose
from hydra._internal.core_plugins.basic_sweeper import BasicSweeper
from hydra.core.override_parser.overrides_parser import OverridesParser

from corrnet_lab.bundled import RESULTS
from corrnet_lab.cli.configs import composing
from corrnet_lab.cli.expansion import NEUTRAL
from corrnet_lab.cli.planning import plan_of
from corrnet_lab.data.needs import described
from corrnet_lab.errors import CorrNetLabError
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
    parsed = OverridesParser.create().parse_overrides(list(overrides))
    for override in parsed:
        if override.is_interval_sweep() or override.key_or_group.startswith("hydra/sweeper"):
            raise CorrNetLabError("dry_run cannot list a search, which chooses its runs as it goes.")
        if override.is_sweep_override() and not sweep:
            raise CorrNetLabError(f"{override.input_line!r} is a sweep. Add -m.")
    inventory, groups = Inventory(), {}
    with composing():
        for job in BasicSweeper.split_arguments(parsed, None)[0]:
            plan = plan_of(compose("config", job), job, inventory.checksums)
            label = " ".join(each for each in job if not each.startswith((*NEUTRAL, "hydra")))
            groups[label or "The default run"] = [plan]
    return preview(groups, inventory, workers=1)


def _on_one_core(cost: Cost) -> str:
    known = [_duration(sum(cost.seconds))] * bool(cost.seconds)
    unknown = [f"{cost.n_unknown} with no recorded time"] * bool(cost.n_unknown)
    return ", and ".join(known + unknown) or "-"


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 3 * 3600 else f"{seconds / 3600:.1f} h"
