from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Self

from corrnet_lab import checks
from corrnet_lab.checks import AUTO
from corrnet_lab.data.pretrained.hub import pinned_name, revision_of
from corrnet_lab.data.pretrained.pictures import files_under, is_picture, picture_checksum
from corrnet_lab.data.sources import digest_of, locate, sha256
from corrnet_lab.declaring import Configurable, setting
from corrnet_lab.errors import CorrNetLabError

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
TABLES = (".csv", ".tsv", ".tab", *PARQUET, *WORKBOOKS)
MATRICES = (".npy", ".npz", ".h5ad", ".mtx", ".mat")
COMPRESSED = (".gz", ".xz")
MARKS = {"point": ".", "comma": ","}
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " "}
# What may be known of an item beside its features.
SIDES = ("labels", "groups", "time")
CONDITION, ALL = "condition", "all"
# Among the `categorical` columns, this stands for all that have only text.
ANY_TEXT = None
MAX_COLUMNS = 1000
# These take one value for all files, or a list with one for each.
PER_FILE = ("id_column", "samples_in", "header", "separator", "decimal", "totals", "counts")


class File(NamedTuple):
    """`part` is a workbook's sheet, one of a file's matrices, or a column of any other table."""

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

    @property
    def holds_pictures(self) -> bool:
        return self.path.is_dir() or is_picture(self.path)

    @property
    def companions(self) -> list[Path]:
        """The barcodes and the features that Cell Ranger writes beside its matrix.mtx, or none."""
        prefix = self.plain.name.removesuffix("matrix.mtx")
        kinds = (["barcodes"], ["features", "genes"]) if prefix != self.plain.name else ()
        names = ([f"{prefix}{stem}.tsv{end}" for stem in stems for end in ("", ".gz")] for stems in kinds)
        found = [next(filter(Path.is_file, map(self.path.with_name, each)), None) for each in names]
        return list(filter(None, found)) if all(found) else []


class FileSettings(Configurable):
    """Which files hold the views, and how to read them. docs/files.md says when each setting is needed."""

    optional = ("categorical", "counts", "max_columns", "encoders")

    views: list[Any] = setting([], "Paths, or None for a view that task=apply lacks. BOOK.xlsx:SHEET names one sheet.")
    encoders: Any = setting(
        None, "For each view of text or pictures, a pretrained encoder: a hub's name or a folder. Else None."
    )
    id_column: Any = setting(None, "What rows are joined on. Without it they pair by position.")
    labels: Any = setting(None, "Each row's class: a column of any view, a file of its own, or FILE:COLUMN.")
    groups: Any = setting(None, "The same for rows that are held out together, such as those of one subject.")
    time: Any = setting(None, "The same for the rows' times.")
    condition: Any = setting(None, "Confounds, whose effect is removed: a file, or a list of columns and FILE:COLUMN.")
    drop: list[Any] = setting([], "Columns that are no features. FILE:COLUMN is that of one view only.")
    keep: list[Any] | str = setting([], 'Columns that are measurements, whatever they look like, or "all".')
    categorical: list[Any] | str = setting([], "Columns of categories that look like something else, such as numbers.")
    counts: list[bool | str] | bool | str = setting(
        AUTO,
        'Whether a view is raw counts, to scale by row and take logs of. With "auto", only model=auto tries that.',
        checks.one_or_each(AUTO, True, False),
    )
    max_columns: int = setting(
        MAX_COLUMNS, "How many of the most variable columns of counts to keep.", checks.integer(1)
    )
    missing: Any = setting(None, "Further marks for a missing value. [] says that no number is one.")
    impute: str | None = setting(
        None, "Fill a missing value with its column's mean over the training rows.", [None, "mean"]
    )
    serial: bool | str = setting(
        AUTO, "Whether the rows are a series, in which each resembles the last.", [AUTO, True, False]
    )
    samples_in: list[str] | str = setting(
        AUTO, "Whether each item is a row or a column.", checks.one_or_each(AUTO, "rows", "columns")
    )
    header: list[bool | str] | bool | str = setting(
        AUTO, "Whether a row names the columns.", checks.one_or_each(AUTO, True, False)
    )
    separator: list[str] | str = setting(AUTO, "What stands between values.", checks.one_or_each(AUTO, *SEPARATORS))
    decimal: list[str] | str = setting(AUTO, "The decimal mark.", checks.one_or_each(AUTO, *MARKS))
    totals: list[str] | str = setting(
        AUTO, "What to do with a row that looks like a total.", checks.one_or_each(AUTO, "drop", "keep")
    )
    empty_rows: str = setting(AUTO, "Whether a blank row is an item.", [AUTO, "items", "skip"])
    letter_case: str = setting(
        AUTO, "Whether labels that differ only in case are the same.", [AUTO, "ignore", "distinguish"]
    )
    pairing: str = setting(AUTO, "Pair rows by position, even where a dropped id column disagrees.", [AUTO, "position"])
    dates: str = setting(AUTO, "How to read a date such as 03/04/2020.", [AUTO, "day_first", "month_first"])
    max_words: int = setting(2000, "The vocabulary of a view of text.", checks.integer(1))

    def __post_init__(self) -> None:
        if not (isinstance(self.views, list) and len(self.views) >= 2 and any(self.views)):
            raise CorrNetLabError(
                f"views={self.views!r} is not valid. List two or more files: 'dataset.views=[a.csv,b.csv]'."
            )
        for option, names in self.named_columns.items():
            if not isinstance(names, list):
                raise CorrNetLabError(f"{option}={names!r} is not valid. Use a list: 'dataset.{option}=[age,site]'.")
        for name in (
            *self._each("id_column"),
            *self.sides.values(),
            *chain(*self.named_columns.values()),
            *self.marks,
        ):
            if isinstance(name, list | dict):
                raise CorrNetLabError(f"{name!r} is not valid as a column's name or a mark. Give one.")
        for option in PER_FILE:
            value = getattr(self, option)
            if isinstance(value, list) and not len(self.views) <= len(value) <= self.n_files:
                raise CorrNetLabError(f"{option}={value!r} is not valid. Give one value, or one for each view.")
        if self.encoders is not None and not (
            isinstance(self.encoders, list)
            and len(self.encoders) == len(self.views)
            and all(isinstance(name, str | Path | None) and name != "" for name in self.encoders)
        ):
            raise CorrNetLabError(
                f"encoders={self.encoders!r} is not valid. List a name or null for each view: "
                "'dataset.encoders=[NAME,null]'."
            )
        self.check_params()
        counts = self.counts if isinstance(self.counts, list) else [self.counts] * len(self.views)
        if any(stated is True and self.encoder(place) for place, stated in enumerate(counts)):
            raise CorrNetLabError("An encoder's features are no counts. List true or false for each view in counts.")

    def encoder(self, place: int) -> str | None:
        """That of the file at `place`, as it was named."""
        name = self.encoders[place] if place < len(self.encoders or []) else None
        return None if name is None else str(name)

    def changed(self, **changes: Any) -> Self:
        return type(self)(**vars(self) | changes)

    @property
    def marks(self) -> list[Any]:
        return [] if self.missing is None else self.missing if isinstance(self.missing, list) else [self.missing]

    @property
    def named_columns(self) -> dict[str, Any]:
        lists = {"keep": self.keep, "categorical": self.categorical}
        return {"drop": self.drop} | {option: [] if names == ALL else names for option, names in lists.items()}

    @property
    def categorical_in_condition(self) -> list[Any]:
        """A condition's text can be nothing else."""
        return [*self.named_columns["categorical"], ANY_TEXT]

    @property
    def condition_file(self) -> str | None:
        """The condition, if it is a whole table and not some columns."""
        entries = self._condition_entries()
        if len(entries) != 1:
            return None
        file = _split(name := str(entries[0]))
        is_file = file.suffix in (*TABLES, *MATRICES, ".txt") or file.path.is_file()
        is_whole = not file.part or (file.suffix in (*WORKBOOKS, *MATRICES) and not isinstance(self.condition, list))
        is_whole &= not (file.suffix == ".txt" and isinstance(self.condition, list))
        return name if is_file and is_whole and ":" not in (file.part or "") else None

    def _condition_entries(self) -> list[Any]:
        return self.condition if isinstance(self.condition, list) else [self.condition] * bool(self.condition)

    @property
    def sides(self) -> dict[str, Any]:
        """The column or the file of the labels, the groups, the times, and each of the condition's columns."""
        columns = enumerate([] if self.condition_file else self._condition_entries(), 1)
        stated = {side: name for side in SIDES if (name := getattr(self, side)) is not None}
        return {f"{CONDITION} {number}": name for number, name in columns} | stated

    def column_name(self, side: str) -> str:
        if side not in self.filed_sides:
            return str(self.sides[side])
        return ((file := _split(str(self.sides[side]))).part or file.plain.stem).rpartition(":")[2]

    @property
    def filed_sides(self) -> list[str]:
        """Those of the `sides` that have a file, and are not a column of a view."""
        endings = (*TABLES, ".txt", ".npy", ".npz", ".mat")
        return [side for side, name in self.sides.items() if _split(str(name)).suffix in endings]

    @property
    def n_tables(self) -> int:
        return len(self.views) + bool(self.condition_file)

    @property
    def n_files(self) -> int:
        """The views come first, then any condition, and then the `filed_sides`."""
        return self.n_tables + len(self.filed_sides)

    def _each(self, option: str) -> list[Any]:
        value = getattr(self, option)
        return value if isinstance(value, list) and option in PER_FILE else [value]

    def files(self) -> list[File | None]:
        """The views, and lastly any file of the condition."""
        named = [*(("views", view) for view in self.views), (CONDITION, self.condition_file)][: self.n_tables]
        return [None if name is None else _file(option, str(name)) for option, name in named]

    def side_file(self, side: str) -> File | None:
        """That of one of the `sides`, unless it is a column."""
        return _file(side.split()[0], str(self.sides[side])) if side in self.filed_sides else None

    def checksums(self) -> dict[str, str]:
        files = {f"view {number}": file for number, file in enumerate(self.files(), 1)}
        files |= {side: self.side_file(side) for side in self.sides}
        encoders = {
            f"encoder {place + 1}": revision_of(pinned_name(name))
            for place in range(len(self.views))
            if (name := self.encoder(place))
        }
        return {name: _checksum(file) for name, file in files.items() if file} | encoders


def _checksum(file: File) -> str:
    if not file.path.is_dir():
        return "+".join(map(sha256, [file.path, *file.companions]))
    pictures = filter(is_picture, files_under(file.path))
    return digest_of({path.relative_to(file.path).as_posix(): picture_checksum(path) for path in pictures})


def _split(name: str) -> File:
    for colon in (place for place, letter in enumerate(name) if letter == ":"):
        if (file := File(Path(name[:colon]), name[colon + 1 :])).suffix in (*TABLES, *MATRICES, ".txt"):
            return file
    return File(Path(name))


def _file(option: str, name: str) -> File:
    path, part = _split(name)
    found = locate(option, path)
    if not (found.is_file() or (option == "views" and any(map(is_picture, files_under(found))))):
        also = ", or a folder of pictures" * (option == "views")
        raise CorrNetLabError(f"'{path}' is a folder. Each entry of dataset.{option} must be a file{also}.")
    return File(found, part)
