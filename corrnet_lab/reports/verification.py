"""Whether an experiment that was run again agrees with its records. docs/verifying.md gives the bounds."""

import math
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean, median, variance
from typing import NamedTuple

from scipy import stats

from corrnet_lab.reports.publish import write_tables
from corrnet_lab.reports.results import FIT_SECONDS, Cell, Results
from corrnet_lab.runs.records import Record

# Shares of a recorded value.
ROUNDING, REBUILT_INPUT, SINGLE_SEED = 0.0005, 0.02, 0.05
# For a whole table, on a machine whose rounding acts like other seeds.
LEVEL = 0.01
SHARED_WORDS = 0.5


class Verification(NamedTuple):
    """`faults` is empty if all `n_cells` compared cells agree, and so do the table's files."""

    name: str
    n_cells: int
    faults: list[str]
    notes: list[str]


def compare(recorded: Results, rerun: Results) -> Verification:
    pairs = [pair for pair in zip(recorded.all_cells, rerun.all_cells, strict=True) if _is_compared(*pair)]
    changed = sorted(set(_changed_inputs(_records(recorded), _records(rerun))))
    faults = [f"The data file {name!r} is not the recorded one." for name in changed if not _is_derived(name)]
    rebuilt = ", ".join(name.removeprefix("derived ") for name in changed if _is_derived(name))
    n_random = sum(len(old.values) > 1 for old, _ in pairs)
    for old, new in pairs:
        column = [cell for pair in pairs for cell in pair if cell.place.measure == old.place.measure]
        if fault := _fault(old, new, _least_bound(old, new, recorded, rerun), _typical_variance(column), n_random):
            faults.append(f"{old.place.row}, {old.place.column}: {fault}")
    if recorded.experiment.nearest and not faults and (share := _shared_words(*pairs[0])) < SHARED_WORDS:
        faults.append(f"Only {share:.0%} of the recorded nearest words are among the rerun's.")
    note = f"These rebuilt inputs have other checksums: {rebuilt}. Their cells may be {REBUILT_INPUT:.0%} off."
    return Verification(recorded.name, len(pairs), faults, [note] * bool(rebuilt))


def stale_tables(recorded: Results, folder: Path) -> list[str]:
    """A fault for each of the table's files in `folder` that its records do not give."""
    with tempfile.TemporaryDirectory() as scratch:
        write_tables(recorded, Path(scratch))
        files = {folder / path.name: path.read_bytes().splitlines() for path in sorted(Path(scratch).iterdir())}
    return [
        f"'{path}' {'differs from its records' if path.exists() else 'is missing'}."
        for path, lines in files.items()
        if not path.exists() or path.read_bytes().splitlines() != lines
    ]


def _is_compared(old: Cell, new: Cell) -> bool:
    return old.place.metric != FIT_SECONDS and any(cell.values or cell.problem for cell in (old, new))


def _fault(old: Cell, new: Cell, least: float, typical: float, n_random: int) -> str | None:
    if not (old.values and new.values):
        return f"recorded {_shown(old)}, rerun {_shown(new)}."
    if (count := len(old.values)) != len(new.values):
        return f"recorded for {count} seeds, rerun for {len(new.values)}."
    bound = least
    if count > 1:
        # The typical variance as a floor is worth about as many degrees of freedom as the cell's own.
        factor = stats.t.isf(LEVEL / 2 / n_random, 4 * (count - 1))
        spread = max(fmean([variance(old.values), variance(new.values)]), typical)
        bound = max(least, factor * math.sqrt(2 * spread / count))
    if abs(old.mean - new.mean) > bound:
        return f"recorded {_shown(old)}, rerun {_shown(new)}, allowed ±{bound:.3g}."
    # A rank can flip in one metric while all the others repeat, so rounding alone would be too tight.
    if_repeated = max(least, new.std or 0)
    for before, after, ours, theirs in zip(old.records, new.records, old.values, new.values, strict=False):
        if abs(ours - theirs) > if_repeated and _is_repeated(before, after):
            seed = after["config"]["seed"]
            return f"seed {seed} is recorded as {ours:.5g} and gives {theirs:.5g}, though its other metrics repeat."
    return None


def _is_repeated(before: Record, after: Record) -> bool:
    """Whether this machine made the same fit, or very nearly."""
    same = [math.isclose(value, before["metrics"].get(name, math.nan)) for name, value in after["metrics"].items()]
    return fmean(same) > 0.5


def _typical_variance(column: list[Cell]) -> float:
    """A few seeds often lie close together by chance. The median is not moved by one false record."""
    variances = [variance(cell.values) for cell in column if len(cell.values) > 1]
    return median(variances) if len(variances) > 2 else min(variances, default=0)


def _least_bound(old: Cell, new: Cell, recorded: Results, rerun: Results) -> float:
    # A cell that is computed from others has no records of its own.
    before, after = (cell.records or _records(whole) for cell, whole in ((old, recorded), (new, rerun)))
    share = REBUILT_INPUT if any(map(_is_derived, _changed_inputs(before, after))) else ROUNDING
    finished = [record for record in after if "config" in record]
    if len({record["config"]["seed"] for record in _records(rerun) if "config" in record}) == 1:
        share = SINGLE_SEED if any("random_state" in repr(record["config"]) for record in finished) else share
    last_digit = 10.0 ** -recorded.experiment.decimals.get(old.place.measure, 2)
    return max(last_digit / 2, share * abs(new.mean) if new.values else 0)


def _records(results: Results) -> list[Record]:
    return [record for seeds in results.runs.values() for record in seeds]


def _changed_inputs(before: list[Record], after: list[Record]) -> Iterator[str]:
    old, new = ({item for record in records for item in record.get("data", {}).items()} for records in (before, after))
    return (name for name, _ in new - old if old)


def _is_derived(name: str) -> bool:
    return name.startswith("derived ")


def _shared_words(old: Cell, new: Cell) -> float:
    ours, theirs = (
        {(query, language, word) for query, lists in nearest.items() for language in lists for word in lists[language]}
        for nearest in (cell.records[0]["examples"]["nearest"] for cell in (old, new))
    )
    return len(ours & theirs) / len(ours) if ours else 1


def _shown(cell: Cell) -> str:
    return f"{cell.mean:.5g}" if cell.values else cell.blank
