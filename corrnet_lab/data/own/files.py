from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from corrnet_lab import checks
from corrnet_lab.checks import AUTO
from corrnet_lab.data.dataset import Data, Split
from corrnet_lab.data.sources import locate, sha256
from corrnet_lab.errors import CorrNetLabError

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
TABLES = (".csv", ".tsv", ".tab", ".parquet", ".pq", *WORKBOOKS)
COMPRESSED = (".gz", ".xz")
MARKS = {"point": ".", "comma": ","}
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " "}
# What may be known of an item beside its features.
SIDES = ("labels", "groups", "time")
ALL = "all"
CHOICES: dict[str, tuple[Any, ...]] = {
    "serial": (True, False),
    "samples_in": ("rows", "columns"),
    "header": (True, False),
    "separator": tuple(SEPARATORS),
    "decimal": tuple(MARKS),
    "totals": ("drop", "keep"),
    "empty_rows": ("items", "skip"),
    "letter_case": ("ignore", "distinguish"),
    "pairing": ("position",),
    "dates": ("day_first", "month_first"),
}
# These take one value for all files, or a list with one for each.
PER_FILE = ("id_column", "samples_in", "header", "separator", "decimal", "totals")


class File(NamedTuple):
    """`part` is a workbook's sheet, or a column of any other table."""

    path: Path
    part: str | None = None

    def __str__(self) -> str:
        return f"'{self.path.name}{f':{self.part}' if self.part else ''}'"

    @property
    def plain(self) -> Path:
        return self.path.with_suffix("") if self.path.suffix.lower() in COMPRESSED else self.path

    @property
    def suffix(self) -> str:
        return self.plain.suffix.lower()


@dataclass(frozen=True)
class OwnFiles(Data):
    """Nothing is read yet, since a saved model decides which columns count."""

    holds = "your own files, for task=embed or task=apply"

    settings: "Files"


@dataclass
class Files:
    """Two or more views of the same items, each in a file.

    Args:
        views: Paths, or None for a view that `task=apply` lacks. BOOK.xlsx:SHEET names one sheet.
        id_column: What rows are joined on. Without it they pair by position.
        labels, groups, time: A column of any view, a file of its own, or FILE:COLUMN.
        condition: The file of a view whose effect a three-view model removes.
        drop: Columns that are no features. FILE:COLUMN is that of one view only.
        keep: Columns that are measurements, whatever they look like, or "all".
        missing: Further marks for a missing value. [] says that no number is one.
        impute: "mean" fills a missing value with its column's mean over the training rows.
        serial: Whether the rows are a series, in which each resembles the one before it.
        max_words: The vocabulary of a view of text.

    The others settle a file that can be read in two ways; docs/files.md lists them.
    """

    gives: ClassVar[type[Data]] = OwnFiles

    views: list[Any] = field(default_factory=list)
    id_column: Any = None
    labels: Any = None
    groups: Any = None
    time: Any = None
    condition: Any = None
    drop: list[Any] = field(default_factory=list)
    keep: list[Any] | str = field(default_factory=list)
    missing: Any = None
    impute: str | None = None
    serial: bool | str = AUTO
    samples_in: list[str] | str = AUTO
    header: list[bool | str] | bool | str = AUTO
    separator: list[str] | str = AUTO
    decimal: list[str] | str = AUTO
    totals: list[str] | str = AUTO
    empty_rows: str = AUTO
    letter_case: str = AUTO
    pairing: str = AUTO
    dates: str = AUTO
    max_words: int = 2000

    def __post_init__(self) -> None:
        if not (isinstance(self.views, list) and len(self.views) >= 2 and any(self.views)):
            raise CorrNetLabError(
                f"views={self.views!r} is not valid. List two or more files: 'dataset.views=[a.csv,b.csv]'."
            )
        for setting, names in (("drop", self.drop), ("keep", [] if self.keep == ALL else self.keep)):
            if not isinstance(names, list):
                raise CorrNetLabError(f"{setting}={names!r} is not valid. Use a list: 'dataset.{setting}=[age,site]'.")
        sides = [getattr(self, side) for side in SIDES]
        for name in (*self._each("id_column"), *sides, *self.drop, *self.keep, *self.marks):
            if isinstance(name, list | dict):
                raise CorrNetLabError(f"{name!r} is not valid as a column's name or a mark. Give one.")
        for setting in PER_FILE:
            value = getattr(self, setting)
            if isinstance(value, list) and not len(self.views) <= len(value) <= self.n_files:
                raise CorrNetLabError(f"{setting}={value!r} is not valid. Give one value, or one for each view.")
        checks.one_of("impute", self.impute, None, "mean")
        for setting, choices in CHOICES.items():
            for value in self._each(setting):
                checks.one_of(setting, value, AUTO, *choices)
        checks.integer("max_words", self.max_words, 1)

    @property
    def marks(self) -> list[Any]:
        return [] if self.missing is None else self.missing if isinstance(self.missing, list) else [self.missing]

    @property
    def filed_sides(self) -> list[str]:
        """Those of the labels, the groups and the times that have a file, and are not a column of a view."""
        return [side for side in SIDES if _split(str(getattr(self, side))).suffix in (*TABLES, ".txt", ".npy")]

    @property
    def n_files(self) -> int:
        """The views come first, then any condition, and then the `filed_sides`."""
        return len(self.views) + bool(self.condition) + len(self.filed_sides)

    def _each(self, setting: str) -> list[Any]:
        value = getattr(self, setting)
        return value if isinstance(value, list) and setting in PER_FILE else [value]

    def files(self) -> list[File | None]:
        """The views, and lastly any condition."""
        named = [("views", view) for view in self.views] + [("condition", self.condition)] * bool(self.condition)
        return [None if name is None else _file(setting, str(name)) for setting, name in named]

    def side_file(self, setting: str) -> File | None:
        """The file of the labels, the groups or the times, unless they are a column."""
        return _file(setting, str(getattr(self, setting))) if setting in self.filed_sides else None

    def checksums(self) -> dict[str, str]:
        files = {f"view {number}": file for number, file in enumerate(self.files(), 1)}
        files |= {setting: self.side_file(setting) for setting in SIDES}
        return {name: sha256(file.path) for name, file in files.items() if file}

    def load(self) -> OwnFiles:
        return OwnFiles(Split([]), self)


def _split(name: str) -> File:
    for colon in (place for place, letter in enumerate(name) if letter == ":"):
        if (file := File(Path(name[:colon]), name[colon + 1 :])).suffix in (*TABLES, ".txt"):
            return file
    return File(Path(name))


def _file(setting: str, name: str) -> File:
    path, part = _split(name)
    if not (found := locate(setting, path)).is_file():
        raise CorrNetLabError(f"'{path}' is a folder. Each entry of dataset.{setting} must be a file.")
    return File(found, part)
