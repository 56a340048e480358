"""What the datasets of many plans hold and lack. Each is looked at once, and nothing is downloaded or built."""

from collections.abc import Iterable
from typing import Any

from corrnet_lab.data.needs import Need, needs_of
from corrnet_lab.runs.plan import Plan, build, checksums_of

# In place of the checksums, while a derived file is missing. No stored run has them.
UNBUILT = {"derived": "not built"}


class Inventory:
    def __init__(self) -> None:
        self._found: dict[str, tuple[list[Need], dict[str, str]]] = {}

    def checksums(self, dataset: dict[str, Any]) -> dict[str, str]:
        return self._of(dataset)[1]

    def needs(self, plans: Iterable[Plan]) -> list[Need]:
        return [need for plan in plans for need in self._of(plan.config["dataset"])[0]]

    def forget(self) -> None:
        self._found.clear()

    def _of(self, dataset: dict[str, Any]) -> tuple[list[Need], dict[str, str]]:
        if (key := repr(dataset)) not in self._found:
            needs = needs_of(build(dataset))
            self._found[key] = needs, UNBUILT if any(need.derived for need in needs) else checksums_of(dataset)
        return self._found[key]
