"""Numbers as people write them."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from corrnet_lab.data.user_files.settings import File
from corrnet_lab.errors import CorrNetLabError

UNKNOWN = ("", "NA", "N/A", "#N/A", "NaN", "nan", "<NA>")
MISSING = (*UNKNOWN, "na", "n/a", "n.a.", "NAN", "NULL", "null", "#NULL!", "None", "-", ".", "?")
TRUTHS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0, "y": 1.0, "n": 0.0, "t": 1.0, "f": 0.0}
# For each decimal mark, what may stand between thousands.
_GROUPING = {".": "[, '\u00a0\u202f]", ",": "[. '\u00a0\u202f]"}
_CURRENCY, _SPACE = "[$€£¥]", "[ \u00a0\u202f]?"
_PATTERNS = {
    mark: f"[-+\u2212]?(?:{_CURRENCY}{_SPACE}-?)?"
    f"(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+)(?:[{mark}][0-9]*)?|[{mark}][0-9]+)"
    f"(?:[eE][-+]?[0-9]+)?(?:{_SPACE}(?:%|{_CURRENCY}))?"
    f"|(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+)[{mark}][0-9]+-"  # 65- may be a range
    for mark, group in _GROUPING.items()
}
_NUMBER = re.compile("|".join(_PATTERNS.values()))
_UNITS = "%$€£¥"
# Unicode's own normalisation would also turn 10² into 102.
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}


class Parsed(NamedTuple):
    """NaN stands for a missing cell and for one that is `unreadable`. `odd_units` marks those unlike their column's."""

    values: np.ndarray
    unreadable: np.ndarray
    odd_units: np.ndarray


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text if text.isascii() else text.translate(_FULL_WIDTH)))


def half_width(texts: pd.Series) -> pd.Series:
    """East Asian keyboards have a second form of each letter and digit."""
    return texts if texts.str.isascii().all() else texts.str.translate(_FULL_WIDTH)


def proven_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark with which more of `cells` are numbers, if there is one."""
    marked = [cell for cell in cells if "." in cell or "," in cell]
    with_point, with_comma = (sum(map(bool, map(re.compile(_PATTERNS[mark]).fullmatch, marked))) for mark in ".,")
    return None if with_point == with_comma else "." if with_point > with_comma else ","


def decimal_mark(columns: Sequence[Sequence[str]], file: File, points_may_group: bool = False) -> str:
    """Without proof, 1,234 is ambiguous. So is 1.234 beside 999, since a program would have written 999.000."""
    if mark := proven_mark(cell for column in columns for cell in column):
        return mark
    for column in columns:
        numbers = list(filter(is_number, column))
        bare = any(cell.isdecimal() and int(cell) for cell in numbers)
        for cell in numbers:
            if "," in cell or ("." in cell and (points_may_group or bare) and re.fullmatch(_PATTERNS[","], cell)):
                raise CorrNetLabError(
                    f"{file} has numbers such as {cell!r}, whose mark may be decimal or may group thousands. "
                    "Set dataset.decimal=comma or dataset.decimal=point."
                )
    return "."


def strings_in(cells: Iterable[Any]) -> list[str]:
    return [cell.strip() for cell in cells if isinstance(cell, str)]


def parse_cells(cells: np.ndarray, mark: str, missing: Sequence[str]) -> Parsed:
    """A table of Python objects as numbers. 5% is 0.05, and a column of only yes and no is one of 1 and 0."""
    flat = cells.ravel()
    written = np.array([not isinstance(cell, int | float | np.number | np.bool_) for cell in flat], bool)
    written &= ~(absent := pd.isna(flat))
    texts = half_width(pd.Series(flat[written], dtype=str).str.strip())

    def spread(known: Any, otherwise: Any) -> np.ndarray:
        whole = np.full(len(flat), otherwise)
        whole[written] = known
        return whole.reshape(cells.shape)

    gap = texts.isin(missing)
    valid = texts.str.fullmatch(f"(?:{_PATTERNS[mark]})") & ~gap
    digits = texts.where(valid, "nan").str.replace(f"{_GROUPING[mark]}|[{_UNITS}]", "", regex=True)
    digits = digits.str.replace(mark, ".").str.replace("\u2212", "-").str.replace("--", "")
    digits = digits.str.replace("^(.+)-$", r"-\1", regex=True)
    values = spread(digits.astype("float64[pyarrow]").to_numpy(float, na_value=np.nan), np.nan)
    plain = ~(written | absent)
    values[plain.reshape(cells.shape)] = flat[plain]
    units = spread(sum(n * (valid & texts.str.contains(unit, regex=False)) for n, unit in enumerate(_UNITS, 1)), 0)
    values[units == 1] /= 100
    truths = spread((words := texts.str.lower()).map(TRUTHS), np.nan)
    # T beside N is tumour and normal, or two bases.
    mixed = spread(words.isin(["t", "f"]), False).any(axis=0) & spread(words.isin(["y", "n"]), False).any(axis=0)
    answers = ~np.isnan(truths) & ~mixed & (np.isnan(values) | np.isin(values, [0, 1])).all(axis=0)
    odd_units = (units != units.max(axis=0, initial=0)) & (np.nan_to_num(values) != 0)
    return Parsed(np.where(answers, truths, values), spread(~(valid | gap), False) & ~answers, odd_units)
