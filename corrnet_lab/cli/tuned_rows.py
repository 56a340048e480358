"""The searches that an experiment's rows need before they can run."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from corrnet_lab.cli.configs import is_users_config
from corrnet_lab.cli.expansion import Expansion
from corrnet_lab.cli.planning import by_key
from corrnet_lab.cli.searching import Account, Request, searched
from corrnet_lab.data.needs import provide
from corrnet_lab.errors import LanguageMissingError
from corrnet_lab.reports.experiment import Experiment
from corrnet_lab.reports.results import key_of
from corrnet_lab.runs.plan import Plan
from corrnet_lab.tuning.benchmarks import bundled_winners


class Searches:
    """For each row that is tuned, by its overrides: its `accounts`, or else the search that is still `wanted`."""

    def __init__(self, experiments: Iterable[Experiment], expansion: Expansion) -> None:
        self.expansion = expansion
        self.accounts: dict[str, Account] = {}
        self.wanted: dict[str, Request] = {}
        for experiment in experiments:
            if n_trials := expansion.n_trials or experiment.tune:
                for row in experiment.runs():
                    with expansion.naming_row(row):
                        self._consider(row, experiment, n_trials)

    def _consider(self, row: Sequence[str], experiment: Experiment, n_trials: int) -> None:
        shared = self.expansion.shared
        if (named := by_key([*row, *shared]).get("tuned")) == "off" or not self.expansion.has_validation(row):
            return

        def on_its_own_data(overrides: Sequence[str]) -> list[str]:
            """A row that names its winner borrows it from that benchmark, whatever data the row is on."""
            of_data = (
                each
                for each in overrides
                if each.startswith("dataset.") or (each.startswith("dataset=") and each in shared)
            )
            left_out = set(of_data) if named else set()
            return [each for each in overrides if each not in left_out]

        request = Request.of(on_its_own_data([*row, *shared]), n_trials)
        if not request.search.space or is_users_config(f"tuned/{request.name}"):
            return
        bundled = bundled_winners().get(request.name)
        if bundled and request.is_met_by(bundled) and not self.expansion.n_trials:
            self.accounts[key_of(row)] = {"name": request.name} | {k: v for k, v in bundled.items() if k != "trials"}
        elif bundled or experiment.tune or experiment.is_extra(row):  # any other is a paper's own recipe
            self.wanted[key_of(row)] = Request.of(on_its_own_data(self.expansion.changed(row)), n_trials)

    def first_trials(self) -> dict[str, Plan]:
        plans = {}
        for row, request in self.wanted.items():
            try:
                plan = request.first_trial(self.expansion.inventory.checksums)
            except LanguageMissingError:
                continue
            plans[row] = replace(plan, out=self.expansion.out or plan.out)
        return plans

    def run(self) -> list[tuple[Request, Account]]:
        """Those that were wanted. Their winners then apply to their rows."""
        provide(self.expansion.inventory.needs(self.first_trials().values()))
        self.expansion.inventory.forget()
        plans = self.first_trials()
        requests = [self.wanted.pop(row) for row in plans]
        accounts = searched(requests, list(plans.values()), self.expansion.workers)
        for row, request, account in zip(plans, requests, accounts, strict=True):
            self.accounts[row] = self.expansion.found[row] = {"name": request.name} | account
        return list(zip(requests, accounts, strict=True))
