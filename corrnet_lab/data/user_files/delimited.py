"""CSV files and their like, in any dialect."""

import csv
import io
import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow

from corrnet_lab.data.reading import decoding
from corrnet_lab.data.user_files.content import FIRST_BYTES, Content
from corrnet_lab.data.user_files.dialect import separator_of
from corrnet_lab.data.user_files.layout import COMMENT, Row, find_header, footer_length, usual_width
from corrnet_lab.data.user_files.names import INDEX, match_key
from corrnet_lab.data.user_files.numerals import MISSING, decimal_mark, proven_mark
from corrnet_lab.data.user_files.settings import MARKS, File, FileSettings
from corrnet_lab.data.user_files.sheets import Sheet, margin_notes
from corrnet_lab.errors import CorrNetLabError

SNIFFED_CELLS = 1000
# Of numbers with three decimals, one in a thousand is whole by chance.
MAX_WHOLE_SHARE = 0.005
# For more, pandas takes longer over each column's own type, marks and pieces than over its numbers.
MANY_COLUMNS = 1000
# pandas reads `str` through Python objects, which takes three times as long.
TEXT = pd.ArrowDtype(pyarrow.large_string())


def read_delimited(file: File, settings: FileSettings, all_text: bool = False) -> Sheet:
    try:
        with decoding(file.path.name):
            return _sheet(file, settings, Content(file), all_text)
    except (pd.errors.ParserError, csv.Error) as error:
        raise CorrNetLabError(f"{file} is not a table: {str(error).rpartition('C error: ')[2].strip()}.") from error


def _sheet(file: File, settings: FileSettings, content: Content, all_text: bool) -> Sheet:
    lines = content.sample()
    separator = separator_of(lines, file, settings)

    def alone(lines: Iterable[str]) -> Iterator[Row]:
        return (next(_rows([line], separator))[0] for line in lines)

    sample, line_counts = list(alone(lines)), [0]

    def from_the_top() -> Iterator[Row]:
        for row, n_lines in _rows(content.lines(), separator):
            line_counts.append(n_lines)
            yield row

    header = find_header(from_the_top(), usual := usual_width(sample), file, settings)
    start = content.after(0, line_counts[header.start])
    footer = list(islice(alone(content.last_lines()), footer_length(alone(content.last_lines(start)), usual)))
    end = content.before_last(len(footer))
    data_rows = [row for row in header.rows if not (footer and row in footer)]
    width = max(usual, *map(len, [header.names or [], *data_rows]))
    keys = {
        "",
        INDEX,
        *map(match_key, (settings.id_column, *settings.sides.values(), *settings.drop)),
    }
    keys -= set(map(match_key, settings.keep))
    texts = (
        set(range(width)) if all_text else {n for n, name in enumerate(header.names or []) if match_key(name) in keys}
    )

    def parsed(mark: str) -> pd.DataFrame:
        # Only given a path does pandas read on all cores. Quotes or blank lines above the data would miscount its rows.
        above = content.data[:start]
        whole = content.mapped and not footer and (header.start < 2 or b'"' not in above)
        source = file.path if whole else content.data[start:end]
        options = {"skiprows": header.start if whole else 0, "sep": r"\s+" if separator == " " else separator}
        # This option is slow, and a program that writes such spaces does so from the start.
        options["skipinitialspace"] = b" " in content.data[start : start + FIRST_BYTES]
        frame = _frame(source, width, texts, [*MISSING, *map(str, settings.marks)], decimal=mark, **options)
        return frame.set_axis(frame.index + header.start + 1)

    def written(numbers: Sequence[int]) -> list[Row]:
        wanted, rows = set(numbers), islice(_rows(content.lines(start), separator), max(numbers) - header.start)
        return [row for number, (row, _) in enumerate(rows, header.start + 1) if number in wanted]

    cells = (cell for row in [*data_rows, *sample] for place, cell in enumerate(row) if place not in texts)
    mark = MARKS.get(str(settings.decimal)) or proven_mark(islice(cells, SNIFFED_CELLS))
    frame = parsed(mark or ".")
    if not mark and (doubtful := _doubtful(frame, texts, separator)):
        rows = written(frame.index)
        columns = [[row[place] for row in rows if place < len(row)] for place in doubtful]
        frame = frame if (mark := decimal_mark(columns, file, separator == ";")) == "." else parsed(mark)
    blank = sum(1 for _ in takewhile(lambda line: not line.strip(), content.last_lines(start))) * (
        usual > 1 and not footer
    )
    notes = content.notes + margin_notes(file, header.title, reversed(footer))
    return Sheet(file, frame.iloc[: len(frame) - blank], header.names, notes, mark or ".", written)


def _rows(lines: Iterable[str], separator: str) -> Iterator[tuple[Row, int]]:
    """Each row, with the number of lines so far. A quote that a comment leaves open swallows nothing."""
    closed = (line.replace('"', "") if COMMENT.match(line) and line.count('"') % 2 else line for line in lines)
    plain = (" ".join(line.split()).replace("# ", "#", 1) if separator == " " else line for line in closed)
    reader = csv.reader((f"{line}\n" for line in plain), delimiter=separator, skipinitialspace=True)
    return ((list(map(str.strip, row)), reader.line_num) for row in reader)


def _frame(source: Path | bytes, width: int, texts: set[int], gaps: list[str], **options: object) -> pd.DataFrame:
    """In the columns `texts`, NA is a word like any other."""
    if width > MANY_COLUMNS:
        padded = dict.fromkeys(texts, lambda cell: cell and f" {cell}")  # so that it equals no gap; readers strip it
        options |= {"na_values": gaps, "converters": padded, "low_memory": False}
    else:
        options["na_values"] = {place: [""] if place in texts else gaps for place in range(width)}
        options["dtype"] = dict.fromkeys(texts, TEXT) or None
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        return pd.read_csv(
            source if isinstance(source, Path) else io.BytesIO(source),
            names=range(width),
            header=None,
            compression=None,
            skip_blank_lines=False,
            keep_default_na=False,
            **options,
        )


def _doubtful(frame: pd.DataFrame, texts: set[int], separator: str) -> list[int]:
    """The columns to look at as written, when the first rows prove no decimal mark: all with a mark, or none."""
    places, suspect = [], False
    for place, kind in frame.dtypes.items():
        if kind.kind == "f":
            whole = (values := frame[place].to_numpy()) == np.trunc(values)
            if not (whole | np.isnan(values)).all():
                places.append(place)
                suspect |= separator == ";" or bool(np.mean(whole & (values != 0)) > MAX_WHOLE_SHARE)
        elif kind.kind not in "biu" and place not in texts:
            places.append(place)
            suspect |= frame[place].astype(str).str.contains(r"\d[.,]\d").any()
    return places if suspect else []
