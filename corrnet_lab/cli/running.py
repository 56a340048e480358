"""Getting the record of each of many plans: from the store, from workers, or from a launcher's jobs."""

import sys
from collections.abc import Sequence
from typing import NamedTuple

from corrnet_lab.cli.explain import describe
from corrnet_lab.runs import store
from corrnet_lab.runs.plan import Plan
from corrnet_lab.runs.records import Record


class Workers(NamedTuple):
    """`at_once` is None for one on each core. With a `launcher`, which is all of its overrides, that runs the plans."""

    at_once: int | None
    launcher: Sequence[str] = ()

    def records(self, labelled: Sequence[tuple[str, Plan]], kind: str = "runs") -> dict[str, Record]:
        """A record or an error for each plan, by the name of its run."""
        labels = {plan.run_name: label for label, plan in labelled}
        plans = {plan.run_name: plan for _, plan in labelled}
        records = {name: record for name, plan in plans.items() if (record := store.stored_record(plan))}
        # One seed of everything comes first: it meets any failure early, and compiles each step only once.
        missing = sorted((plans[name] for name in plans if name not in records), key=lambda plan: plan.config["seed"])
        print(f"{len(records)} {kind} are in the store and {len(missing)} are missing.", file=sys.stderr)
        if not missing:
            return records
        # Every command imports this module, and a single run needs none of these.
        from tqdm import tqdm

        from corrnet_lab.cli.launching import launch_all
        from corrnet_lab.runs.parallel import run_all

        finished = (
            launch_all(missing, list(self.launcher)) if self.launcher else run_all(missing, self.at_once, describe)
        )
        for plan, record in tqdm(finished, total=len(missing), unit="run", smoothing=0, disable=None):
            records[plan.run_name] = record
            if "error" in record:
                label = f"{labels[plan.run_name]} seed={plan.config['seed']}"
                tqdm.write(
                    f"{'A trial failed' if plan.trial else 'error'}: {label}: {record['error']}", file=sys.stderr
                )
        return records
