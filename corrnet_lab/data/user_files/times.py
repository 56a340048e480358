"""When each item was measured, as a number."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from corrnet_lab.data.user_files.numerals import is_number, parse_cells, proven_mark
from corrnet_lab.data.user_files.settings import FileSettings
from corrnet_lab.errors import CorrNetLabError

# pandas gives the year 1 to a date that has none, such as Jan-20.
FIRST_YEAR = 1000


def as_times(values: np.ndarray, settings: FileSettings) -> np.ndarray:
    """Numbers as they are, and dates as numbers."""
    column = pd.Series(values, dtype=str)
    if is_number(values[0]) and (numbers := _numbers(column)) is not None:
        return numbers
    if (dates := _dates(column, format="ISO8601")).notna().all():
        return _as_numbers(dates)
    readings = {name: _ordered_dates(column, name == "day_first") for name in ("day_first", "month_first")}
    readings = {settings.dates: readings[settings.dates]} if settings.dates in readings else readings
    if not (whole := [each for each in readings.values() if each.notna().all()]):
        unread = column[max([dates, *readings.values()], key=pd.Series.count).isna()].tolist()
        example = next((text for text in unread if not is_number(text)), unread[0])
        raise CorrNetLabError(f"dataset.time needs numbers or dates, and has {example!r}. Write dates as 2024-12-31.")
    if not whole[0].rank().equals(whole[-1].rank()):
        raise CorrNetLabError(
            f"dataset.time has {values[0]!r}, whose day may come first or second. Set dataset.dates=day_first or "
            "dataset.dates=month_first."
        )
    # Where both give one order, the true reading has the longer steps: 01/02 and 01/03 are months apart.
    return max(map(_as_numbers, whole), key=np.ptp)


def _numbers(column: pd.Series) -> np.ndarray | None:
    """If all have three digits after a comma, either reading gives them the same order."""
    if (numbers := pd.to_numeric(column, errors="coerce")).notna().all():
        return numbers.to_numpy(float)
    parsed = parse_cells(column.to_numpy(object)[:, None], proven_mark(column) or ".", ())
    return None if parsed.unreadable.any() else parsed.values.ravel()


def _ordered_dates(column: pd.Series, day_first: bool) -> pd.Series:
    """pandas takes the order as a wish, and swaps day and month in any date that would not fit it."""
    dates = _dates(column, dayfirst=day_first)
    leading = pd.to_numeric(column.str.extract(r"^(\d\d?)[./-]\d\d?[./-]")[0])
    obeyed = leading.isna() | (leading == (dates.dt.day if day_first else dates.dt.month))
    return dates.where(obeyed & (dates.dt.year >= FIRST_YEAR))


def _dates(column: pd.Series, **options: Any) -> pd.Series:
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return pd.to_datetime(column, errors="coerce", utc=True, **options)


def _as_numbers(dates: pd.Series) -> np.ndarray:
    return dates.dt.tz_localize(None).to_numpy().astype(float)
