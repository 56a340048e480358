"""Settings that may differ from one file to the next."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from corrnet_lab.checks import AUTO
from corrnet_lab.data.user_files.settings import PER_FILE, FileSettings
from corrnet_lab.errors import CorrNetLabError

_REMEDY = re.compile(rf"dataset\.({'|'.join(PER_FILE)})=(\w+)")


def of_file(settings: FileSettings, place: int) -> FileSettings:
    """The settings with a single value each: that of the file at `place`."""
    single: dict[str, Any] = {
        name: _values(settings, name)[place] for name in PER_FILE if isinstance(getattr(settings, name), list)
    }
    dropped = (owner_and_column(settings, name) for name in settings.drop)
    if settings.condition_file and place == len(settings.views):
        single["categorical"] = settings.categorical_in_condition
    return settings.changed(**single, drop=[column for owner, column in dropped if owner in (None, place)])


@contextmanager
def reading(settings: FileSettings, place: int) -> Iterator[FileSettings]:
    """Gives `of_file`. A remedy in an error becomes one for this file alone, since it might spoil the others."""
    try:
        yield of_file(settings, place)
    except CorrNetLabError as error:
        if settings.n_files - settings.views.count(None) > 1:
            error.args = (_REMEDY.sub(lambda found: remedy(settings, place, *found.groups()), str(error)),)
        raise


def remedy(settings: FileSettings, place: int, setting: str, value: str) -> str:
    """What to type so that this file has the value, and the others keep theirs."""
    values = _values(settings, setting)
    values[place] = value
    while len(values) > len(settings.views) and values[-1] == AUTO:
        values.pop()
    return f"'dataset.{setting}=[{','.join(str(each).lower() for each in values)}]'"


def owner_and_column(settings: FileSettings, name: Any) -> tuple[int | None, Any]:
    """For FILE:COLUMN, that view's place and the column. Any other name belongs to all views."""
    for place, view in enumerate([*settings.views, settings.condition_file]):
        for prefix in (f"{view}:", f"{Path(str(view)).name}:"):
            if view and str(name).startswith(prefix):
                return place, str(name).removeprefix(prefix)
    return None, name


def _values(settings: FileSettings, setting: str) -> list[Any]:
    """One for each file. A file that a list does not reach is read by default, with the first view's ids."""
    if not isinstance(given := getattr(settings, setting), list):
        return [given] * settings.n_files
    return given + [given[0] if setting == "id_column" else AUTO] * (settings.n_files - len(given))
