"""Numbers as people write them."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from corrnet_lab.data.own.files import File
from corrnet_lab.errors import CorrNetLabError

MISSING = ("", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "#N/A", "-", ".", "?")
_TRUTHS = {"true": "1", "false": "0"}
# For each decimal mark, what may stand between thousands.
_GROUPING = {".": "[, '\u00a0\u202f]", ",": "[. '\u00a0\u202f]"}
_PATTERNS = {
    mark: f"[-+\u2212]?(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+)(?:[{mark}][0-9]*)?|[{mark}][0-9]+)"
    "(?:[eE][-+]?[0-9]+)?"
    for mark, group in _GROUPING.items()
}


def is_number(text: str) -> bool:
    return any(re.fullmatch(pattern, text) for pattern in _PATTERNS.values())


def decimal_mark(cells: Iterable[str], file: File, points_may_group: bool = False) -> str | None:
    """The mark with which more of `cells` are numbers, or None if none has a mark."""
    marked = sorted({cell for cell in cells if "." in cell or "," in cell})
    with_point, with_comma = ([cell for cell in marked if re.fullmatch(_PATTERNS[mark], cell)] for mark in ".,")
    if len(with_point) != len(with_comma):
        return "." if len(with_point) > len(with_comma) else ","
    for cell in with_comma:
        if points_may_group or "," in cell:
            raise CorrNetLabError(
                f"{file} has numbers such as {cell!r}, whose mark may be decimal or may group thousands. "
                "Set dataset.decimal=comma or dataset.decimal=point."
            )
    return "." if with_point else None


def strings_in(column: pd.Series) -> pd.Series:
    return column[column.map(lambda value: isinstance(value, str)).astype(bool)].astype(str).str.strip()


def as_numbers(column: pd.Series, mark: str) -> tuple[np.ndarray, np.ndarray]:
    """The values of a column that has text in it, with NaN for the missing ones, and which are neither."""
    values = column.astype(object)
    plain = values.map(lambda value: isinstance(value, int | float | np.number)).to_numpy(bool) | values.isna()
    texts = values[~plain].astype(str).str.strip()
    texts = texts.str.lower().map(_TRUTHS).fillna(texts).astype(str)
    valid = texts.str.fullmatch(_PATTERNS[mark])
    digits = texts[valid].str.replace(_GROUPING[mark], "", regex=True).str.replace(mark, ".").str.replace("\u2212", "-")
    numbers = pd.concat([values[plain].fillna(np.nan).astype(float), digits.astype(float)]).reindex(column.index)
    return numbers.to_numpy(), (~valid & ~texts.isin(MISSING)).reindex(column.index, fill_value=False).to_numpy()
