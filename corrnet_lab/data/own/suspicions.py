"""Signs that the rows of two files are paired wrongly, or that a column is no feature."""

from itertools import combinations, permutations

import numpy as np
import pandas as pd

from corrnet_lab.data.own.headers import key_of
from corrnet_lab.data.own.table import Table
from corrnet_lab.errors import CorrNetLabError

COMPARED_COLUMNS = 20


def check_positions(tables: list[Table]) -> None:
    """Rows that pair by position must be as many, and no ids, saved row labels or blank rows may say otherwise."""
    for first, second in combinations(tables, 2):
        if first.n_rows != second.n_rows:
            raise CorrNetLabError(
                f"{first.file} has {first.n_rows:,} rows and {second.file} has {second.n_rows:,}. Rows without ids "
                "pair by position, so give both an id column and set dataset.id_column, or make the rows match."
            )
        if len(first.blanks) == len(second.blanks) and first.blanks != second.blanks:
            ours, theirs = next(pair for pair in zip(first.blanks, second.blanks, strict=True) if pair[0] != pair[1])
            raise CorrNetLabError(
                f"{first.file} has a blank row after item {ours} and {second.file} after item {theirs}. If those are "
                "missing items, the rows between do not pair. Remove the blank rows, or set dataset.id_column."
            )
        _check_order(first, second, "ids", "A file that has no ids could follow either order; sort them alike.")
        remedy = "Name their column in dataset.id_column or in dataset.drop. A column with no name is 'index'."
        _check_order(first, second, "row_labels", remedy)


def _check_order(first: Table, second: Table, kind: str, remedy: str) -> None:
    ours, theirs = getattr(first, kind), getattr(second, kind)
    if ours is None or theirs is None or not (differs := np.asarray(ours != theirs)).any():
        return
    if kind == "ids" or ours[differs].isin(theirs).any():
        row = differs.argmax()
        raise CorrNetLabError(
            f"Item {row + 1} is {ours[row]!r} in {first.file} and {theirs[row]!r} in {second.file}. {remedy}"
        )


def refuse_unnamed_ids(tables: list[Table]) -> None:
    """A feature that tells rows apart is an id if another file has it too, as a feature or as its row labels."""
    for first, second in permutations([table for table in tables if isinstance(table.view, pd.DataFrame)], 2):
        theirs = {key_of(name): name for name in second.view.columns}
        for name in [name for name in first.view.columns if key_of(name) in second.keys][:COMPARED_COLUMNS]:
            if (column := first.view[name]).is_unique and (column % 1 == 0).all():
                key = key_of(name)
                if key not in theirs or column.isin(second.view[theirs[key]]).mean() > 0.5:
                    raise CorrNetLabError(
                        f"{first.file} and {second.file} both have the column {name!r}, which looks like an id. "
                        "Set dataset.id_column to join on it, or add it to dataset.drop."
                    )


def copied_columns(tables: list[Table]) -> list[str]:
    copies = []
    for first, second in combinations([table for table in tables if isinstance(table.view, pd.DataFrame)], 2):
        for name in first.view.columns.intersection(second.view.columns)[:COMPARED_COLUMNS]:
            if first.view[name].nunique() > 1 and _agree(first.view[name], first.ids, second.view[name], second.ids):
                copies.append(repr(name))
    listed = ", ".join(copies[:5])
    return [f"Two views have the same values in {listed}, which correlate with themselves."] if copies else []


def _agree(one: pd.Series, ids: pd.Index | None, other: pd.Series, other_ids: pd.Index | None) -> bool:
    if ids is not None and other_ids is not None:
        one, other = one.set_axis(ids).align(other.set_axis(other_ids), join="inner")
    return len(one) > 1 and one.equals(other)


def near_misses(unpaired: pd.Index) -> list[str]:
    loose = unpaired.astype("string").str.lower().str.lstrip("0").str.removesuffix(".0")
    if not (again := loose.duplicated()).any():
        return []
    first, second = unpaired[loose == loose[again.argmax()]][:2]
    return [f"Ids are text, so {first!r} and {second!r} are two items; {again.sum():,} ids have such a near twin."]
