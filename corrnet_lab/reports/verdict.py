"""How many of an experiment's published values and claims its cells bear out."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from corrnet_lab.reports.experiment import Claim
from corrnet_lab.reports.results import Cell, Results

INCOMPLETE, NOT_COMPARED = "incomplete", "not compared"


class Count(NamedTuple):
    passed: int = 0
    total: int = 0

    @classmethod
    def of(cls, checks: Iterable[bool]) -> Self:
        checks = list(checks)
        return cls(sum(checks), len(checks))

    def __str__(self) -> str:
        return f"{self.passed} of {self.total}" if self.total else "none to count"


class Verdict(NamedTuple):
    """`withheld` is INCOMPLETE or NOT_COMPARED where there are no counts. Fitted values are not among `values`."""

    reasons: list[str]
    withheld: str | None = None
    values: Count = Count()
    claims: Count = Count()
    n_fitted: int = 0

    def __str__(self) -> str:
        if self.withheld:
            return f"Against the paper: {self.withheld}."
        return f"Published values matched: {self.values}. Claims that hold: {self.claims}."


def verdict(results: Results) -> Verdict:
    if withheld := _withheld(results):
        return withheld
    cells, tolerance = _comparable(results), results.experiment.tolerance
    published = published_cells(results)
    counted = [cell for cell in published if not cell.place.fitted]
    claims = [(claim, count) for claim in results.experiment.claims if (count := _comparisons(claim, cells)).total]
    if not (published or claims):
        return Verdict(["There is no published value or claim."], NOT_COMPARED)

    reasons = [f"A value matches within {tolerance:g}."] if counted else []
    for direction, sign in (("higher", 1), ("lower", -1)):
        if off := dict.fromkeys(cell.place.row for cell in counted if sign * _gap(cell) > tolerance):
            reasons.append(f"Ours is {direction} for: {'; '.join(off).replace(' | ', ', ')}.")
    if fitted := dict.fromkeys(cell.place.row for cell in published if cell.place.fitted):
        reasons.append(f"Fitted, so not counted: {'; '.join(fitted)}.")
    if unlike := _unlike(results):
        reasons.append(f"Not the published method, so not compared: {'; '.join(unlike)}.")
    for claim, count in claims:
        outcome = "holds" if count.passed == count.total else f"does not hold: it is true in {count} comparisons"
        reasons.append(f"The claim that {claim.says} {outcome}.")
    return Verdict(
        reasons,
        values=Count.of(matches(results, cell) for cell in counted),
        claims=Count.of(count.passed == count.total for _, count in claims),
        n_fitted=len(published) - len(counted),
    )


def published_cells(results: Results) -> list[Cell]:
    """The cells that may be set against a published value, the fitted ones included."""
    return [] if _withheld(results) else [cell for cell in _comparable(results) if cell.place.paper is not None]


def matches(results: Results, cell: Cell) -> bool:
    return abs(_gap(cell)) <= results.experiment.tolerance


def _gap(cell: Cell) -> float:
    assert cell.place.paper is not None
    return cell.mean - cell.place.paper


def _withheld(results: Results) -> Verdict | None:
    cells, allows = results.cells(), results.experiment.paper_data.allows
    if problems := [cell for cell in cells if cell.problem]:
        return Verdict([f"{len(problems)} of {len(cells)} cells failed or are missing."], INCOMPLETE)
    altered = any(not (change.startswith("seed=") or allows(change)) for change in results.changes)
    if altered or any(cell.stand_in for cell in cells):
        return Verdict(["The data or the settings are not those of the published values."], NOT_COMPARED)
    return None


def _unlike(results: Results) -> list[str]:
    return [name for name, row in results.experiment.rows.items() if not row.like_for_like or results.remarks(name)]


def _comparable(results: Results) -> list[Cell]:
    unlike = _unlike(results)
    return [cell for cell in results.cells() if cell.values and cell.place.row not in unlike]


def _comparisons(claim: Claim, cells: list[Cell]) -> Count:
    means = {(cell.place.row, cell.place.column): cell.mean for cell in cells}
    columns = {cell.place.column for cell in cells if not claim.columns or cell.place.measure in claim.columns}
    pairs = [((higher, column), (lower, column)) for higher, lower in claim.above for column in columns]
    return Count.of(means[higher] > means[lower] for higher, lower in pairs if higher in means and lower in means)
