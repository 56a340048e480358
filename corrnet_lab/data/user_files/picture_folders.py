"""A folder of pictures as a view, whose file names are the ids."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from corrnet_lab.data.pretrained.pictures import PICTURE_ENDING, files_under, is_picture
from corrnet_lab.data.user_files.names import counted, listed
from corrnet_lab.data.user_files.settings import File, FileSettings
from corrnet_lab.data.user_files.sheets import texts
from corrnet_lab.data.user_files.table import Table
from corrnet_lab.errors import CorrNetLabError

# What another file may keep of a picture's path: all of it or the name, with or without the ending, or a number.
SPELLINGS = [r"^(.*)$", r"([^/]*)$", r"^(.*)\.[^./]*$", r"([^/]*)\.[^./]*$", r"(?<!\d)0*(\d+)[^/\d]*\.[^./]*$"]


def read_pictures(file: File) -> Table:
    """One picture, or those of a folder in the order of their names, with 2 before 10."""
    paths = files_under(file.path) if file.path.is_dir() else [file.path]
    pictures, others = sorted(filter(is_picture, paths), key=_by_number), list(filterfalse(is_picture, paths))
    names = listed([path.name for path in others])
    notes = [f"Left out of {file}: {counted(len(others), 'file')} of no picture format ({names})."] * bool(others)
    ids = texts(pd.Series([path.name for path in pictures], dtype=str))
    ids = ids if ids.is_unique else _paths(pictures, file)
    return Table(file, np.empty((len(pictures), 0)), ids, notes=notes, raw=np.array(pictures, object))


def with_picture_ids(tables: list[Table], settings: FileSettings) -> list[Table]:
    """The other tables' ids, and their columns that might be ids, as the first folder's file names."""
    if not (folders := [table for table in tables if table.file.holds_pictures]):
        return tables

    def respelt(table: Table) -> Table:
        ids, labels = (None if each is None else as_picture_ids(each, tables) for each in (table.ids, table.row_labels))
        dropped = {name: as_picture_ids(values, tables) for name, values in table.dropped.items()}
        by_position = table.file.holds_pictures and settings.pairing == "position"
        is_apart = by_position and not pd.Index(ids).isin(folders[0].ids).any()
        return replace(table, ids=None if is_apart else ids, row_labels=labels, dropped=dropped)

    tables = [table if table is folders[0] else respelt(table) for table in tables]
    for unnamed in (table for table in tables if table.ids is None and settings.pairing != "position"):
        for folder in folders:
            _check_one_order(folder, unnamed)
    return tables


def as_picture_ids(values: pd.Index, tables: Sequence[Table]) -> pd.Index:
    """Each value that names a picture of the first folder, in the way that most do, becomes that picture's id."""
    if (folder := next((table for table in tables if table.file.holds_pictures), None)) is None:
        return values
    given = values.fillna("").str.lower().str.replace("\\", "/").str.replace(r"^\./|^0+(\d+)$", r"\1", regex=True)
    names = given.str.replace(r".*/", "", regex=True)
    theirs = [given, names, *(each.str.replace(f"{PICTURE_ENDING}$", "", regex=True) for each in (given, names))]
    paths, best = _paths(folder.raw, folder.file).str.lower(), values
    for spelling in SPELLINGS:
        keys = pd.Series(folder.ids, [found[1] if (found := re.search(spelling, path)) else None for path in paths])
        keys = keys[keys.index.notna() & ~keys.index.duplicated(False)]
        for each in theirs:
            found_ids = pd.Index(keys.reindex(each).to_numpy(), dtype=str)
            option = values.where(found_ids.isna() | values.isin(folder.ids), found_ids)
            if option.nunique() == values.nunique() and option.isin(folder.ids).sum() > best.isin(folder.ids).sum():
                best = option
    return best


def _paths(pictures: Any, file: File) -> pd.Index:
    folder = file.path if file.path.is_dir() else file.path.parent
    return texts(pd.Series([path.relative_to(folder).as_posix() for path in pictures], dtype=str))


def _check_one_order(pictures: Table, unnamed: Table) -> None:
    assert pictures.raw is not None
    if unnamed.n_rows - len(unnamed.spacers) <= pictures.n_rows <= unnamed.n_rows:
        for by_number, by_letter in zip(pictures.raw, sorted(pictures.raw, key=str), strict=True):
            if by_number != by_letter:
                raise CorrNetLabError(
                    f"{unnamed.file} does not name its pictures, and programs sort {by_number.name!r} and "
                    f"{by_letter.name!r} differently. Begin each row with its picture's name. Or, if the rows have "
                    f"{by_number.name!r} first, as a file manager does, set dataset.pairing=position."
                )


def _by_number(path: Path) -> list[list[str | int]]:
    parts = (re.split(r"(\d+)", part.casefold()) for part in path.parts)
    return [[int(each) if place % 2 else each for place, each in enumerate(part)] for part in parts]
