"""Whether an experiment reproduces, worked out from its cells."""

from typing import NamedTuple

from corrnet_lab.reports.experiment import Claim
from corrnet_lab.reports.results import Cell, Results


class Verdict(NamedTuple):
    answer: str
    reasons: list[str]


def verdict(results: Results) -> Verdict:
    cells, tolerance = results.cells(), results.experiment.tolerance
    if problems := [cell for cell in cells if cell.problem]:
        return Verdict("incomplete", [f"{len(problems)} of {len(cells)} cells failed or are missing."])
    allows = results.experiment.paper_data.allows
    altered = any(not (change.startswith("seed=") or allows(change)) for change in results.changes)
    if altered or any(cell.stand_in for cell in cells):
        return Verdict("not compared", ["The data or the settings are not those of the published values."])

    rows = results.experiment.rows
    unlike = [name for name, row in rows.items() if not row.like_for_like or results.remarks(name)]
    cells = [cell for cell in cells if cell.values and cell.place.row not in unlike]
    gaps = [(cell.place.row, cell.mean - cell.place.paper) for cell in cells if cell.place.paper is not None]
    close = [abs(gap) <= tolerance for _, gap in gaps]
    reasons = [f"{sum(close)} of {len(close)} published values are matched within {tolerance:g}."] if gaps else []
    for direction, sign in (("higher", 1), ("lower", -1)):
        if off := dict.fromkeys(row.replace(" | ", ", ") for row, gap in gaps if sign * gap > tolerance):
            reasons.append(f"Ours is {direction} for: {'; '.join(off)}.")
    if unlike:
        reasons.append(f"Not the published method, so not compared: {'; '.join(unlike)}.")
    holds = [_holds(claim, cells) for claim in results.experiment.claims]
    for claim, true in zip(results.experiment.claims, holds, strict=True):
        reasons.append(f"The claim that {claim.says} {'holds' if true else 'does not hold'}.")
    if not (checks := close + holds):
        return Verdict("not compared", ["There is no published value or claim."])
    return Verdict("yes" if all(checks) else "partly" if any(checks) else "no", reasons)


def _holds(claim: Claim, cells: list[Cell]) -> bool:
    means = {(cell.place.row, cell.place.column): cell.mean for cell in cells}
    columns = {cell.place.column for cell in cells if not claim.columns or cell.place.measure in claim.columns}
    pairs = [((higher, column), (lower, column)) for higher, lower in claim.above for column in columns]
    return all(means[higher] > means[lower] for higher, lower in pairs if higher in means and lower in means)
