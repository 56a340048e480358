"""How the rows depend on each other, as the user states it and as the data shows it."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from corrnet_lab.inference.gaps import gap_strata
from corrnet_lab.inference.ordering import Arrangement, arrangement_of, order_within_groups
from corrnet_lab.inference.repeats import exact_repeats, linked, near_repeats
from corrnet_lab.inference.study import Study
from corrnet_lab.inference.tables import gap_shares, table_of, without_gaps
from corrnet_lab.models.preparing.confounds import effect_of, removed
from corrnet_lab.numerics.blocks import Matrix
from corrnet_lab.numerics.columns import standardized

MIN_ROWS_PER_CONFOUND = 4


@dataclass(frozen=True)
class Design:
    """The study's `rows` in the order of the analysis, with the group and any stratum of each.

    A row that has no group is one by itself. In a `series`, each group resembles the one before it. With
    `series_within`, each row resembles the one before it in its group. `stretches` keeps neighbours in one fold.
    A series may have a `cycle` of so many groups.
    """

    rows: np.ndarray
    groups: np.ndarray
    strata: np.ndarray | None = None
    series: bool = False
    series_within: bool = False
    stretches: bool = False
    cycle: int = 1
    notes: list[str] = field(default_factory=list)

    @property
    def in_order(self) -> bool:
        return self.series or self.series_within

    def part(self, places: np.ndarray) -> Self:
        strata = None if self.strata is None else self.strata[places]
        return replace(self, rows=self.rows[places], groups=self.groups[places], strata=strata)

    def given(self, condition: Matrix | None) -> np.ndarray:
        """The places whose condition is known. A filled one would leave its effect in all views."""
        return np.flatnonzero(np.ones(len(self.rows)) if condition is None else gap_shares(condition[self.rows]) == 0)


def design_of(study: Study) -> Design:
    groups, notes = _groups(study)
    strata, study = gap_strata(study.matrices), _without_condition(study)
    order, found = _arranged(study, groups)
    notes += [found.note] if found.note else []
    if has_runs := found.runs is not None:
        groups = linked([groups, found.runs])
        found = arrangement_of(study.matrices, order, groups, study.labels)
    within = None
    if study.serial is not False and (study.groups is not None or has_runs):
        within = order_within_groups(study.matrices, [order] if found.series or has_runs else study.orders, groups)
        within = order if within is None and study.states_a_series else within
    stretches = found.series and (study.states_a_series or not found.faint)
    if found.series or within is not None:
        notes.append(_series_note(study, found, stretches))
    if strata is not None:
        notes.append("Several views have missing values, so the tests compare only rows that have like gaps.")
    order = order if within is None else within
    return Design(
        order,
        pd.factorize(groups[order])[0],
        None if strata is None else strata[order],
        found.series,
        within is not None,
        stretches,
        found.cycle,
        (notes or ["The rows are taken as independent: no order, repeats or shared gaps were found."])
        + ([] if study.condition is None else _condition_notes(study.condition)),
    )


def _without_condition(study: Study) -> Study:
    """For judging the rows' order. Batches in turn would look like subjects, and a confound would hide a series."""
    if study.condition is None or MIN_ROWS_PER_CONFOUND * study.condition.shape[1] > study.n_rows:
        return study
    rows = np.arange(study.n_rows)
    given = standardized(without_gaps(table_of(study.condition, rows)))
    tables = (table_of(matrix, rows) for matrix in study.matrices)
    return replace(study, matrices=[removed(given, table, effect_of(given, table)) for table in tables])


def _condition_notes(condition: Matrix) -> list[str]:
    notes = []
    if n_lacking := np.count_nonzero(gap_shares(condition)):
        notes.append(f"The tests leave out {n_lacking:,} of the rows, whose condition has missing values.")
    if condition.shape[1] > (most := (condition.shape[0] - n_lacking) // 2):
        notes.append(f"The condition has too many columns for so few rows. The tests remove its {most:,} leading axes.")
    return notes


def _groups(study: Study) -> tuple[np.ndarray, list[str]]:
    repeats, notes = exact_repeats(study.matrices), []
    if (stated := study.time if study.groups is None else study.groups) is None:
        repeats = near_repeats(study.matrices, repeats)
    elif (count := stated.max() + 1) < len(stated):
        notes.append(f"The rows form {count:,} groups{', one for each time' * (study.groups is None)}.")
    if n_repeats := len(repeats) - repeats.max() - 1:
        notes.append(f"{n_repeats:,} of the rows repeat others, exactly or nearly, and are grouped with those.")
    if notes:
        notes[-1] += " No fold divides a group, and the tests exchange whole groups."
    return repeats if stated is None else linked([stated, repeats]), notes


def _arranged(study: Study, groups: np.ndarray) -> tuple[np.ndarray, Arrangement]:
    if study.serial is False:
        return study.orders[0], Arrangement(note="The rows are no series, as stated.")
    found = [(order, arrangement_of(study.matrices, order, groups, study.labels)) for order in study.orders]
    order, most = max(found, key=lambda pair: pair[1].weight)
    if study.groups is None and study.time is not None:
        return order, Arrangement(series=True, cycle=most.cycle)
    if study.serial is True and not most.series:
        return study.stated_order, Arrangement(series=study.groups is None)
    return order if most.series or most.runs is not None else study.orders[0], most


def _series_note(study: Study, found: Arrangement, stretches: bool) -> str:
    if found.series and not stretches:
        return "The rows are in an order in which neighbours are slightly alike. The tests allow for that."
    return (
        f"{'The' if found.series else 'Within each group, the'} rows are in order, "
        + ("as stated. " if study.states_a_series else "and each resembles earlier ones, as in a time series. ")
        + f"They have a cycle of {found.cycle:,}; if that is so many subjects, give those as the groups. "
        * (found.cycle > 1)
        + "The folds keep neighbours together. " * stretches
        + "The tests ask whether the views change together; a shared trend or season does not count."
        + " If the rows are only sorted, set serial to false." * (not study.states_a_series)
    )
