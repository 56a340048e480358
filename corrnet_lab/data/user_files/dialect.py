"""What separates the cells of a text file."""

import re

from corrnet_lab.checks import AUTO
from corrnet_lab.data.user_files.numerals import MISSING, is_number
from corrnet_lab.data.user_files.settings import SEPARATORS, File, FileSettings
from corrnet_lab.errors import CorrNetLabError

SNIFFED_CHARACTERS = 200
# Decimals end in any digit. A column of ratings has fewer.
MIN_LAST_DIGITS = 6
_WITH_DECIMAL_COMMA = re.compile(r"(-?\d+)(?:,(\d+)(?:[eE][-+]?\d+)?)?")


def separator_of(lines: list[str], file: File, settings: FileSettings) -> str:
    if settings.separator != AUTO:
        return SEPARATORS[str(settings.separator)]
    return ";" if _is_one_column(lines, file, settings) else _detected(lines)


def _detected(lines: list[str]) -> str:
    from clevercsv import Detector

    # Spaces part only numbers. They would split a column of names.
    fields = [field.strip('"') for line in lines[1:] or lines for field in line[:SNIFFED_CHARACTERS].split()]
    spaced = len(fields) > len(lines) and 2 * sum(is_number(each) or each in MISSING for each in fields) >= len(fields)
    cut = (line[:SNIFFED_CHARACTERS] for line in lines)
    sample = "\n".join(line.rpartition('"')[0] if line.count('"') % 2 else line for line in cut)
    dialect = Detector().detect(sample, delimiters=[*",;\t|", *" " * spaced], method="consistency")
    return (dialect and dialect.delimiter) or ","


def _is_one_column(lines: list[str], file: File, settings: FileSettings) -> bool:
    """Whether 3,14 on each line is one number with a decimal comma, or two whole ones."""
    matches = [_WITH_DECIMAL_COMMA.fullmatch(line.strip()) for line in lines]
    others = [line for line, match in zip(lines, matches, strict=True) if not match and line.strip() not in MISSING]
    parts = [match.groups() for match in matches if match and match[2]]
    if not parts or any("," in line for line in others) or settings.decimal == "point":
        return False
    if settings.decimal == "comma" or any(whole == "-0" or re.match(r"0\d", rest) for whole, rest in parts):
        return True
    ends, widths = {rest[-1] for _, rest in parts}, {len(rest) for _, rest in parts}
    # Programs write all decimals to one width, or else leave out the zeros at their end.
    padded = any(rest != "0" and rest[-1] == "0" for _, rest in parts) and len(widths) > 1
    ragged = len(parts) < sum(map(bool, matches))
    if others or (not padded and (ragged or ends == {"0"} or len(ends) >= MIN_LAST_DIGITS)):
        raise CorrNetLabError(
            f"{file} has lines such as {','.join(parts[0])!r}. If it is one column with decimal commas, set "
            "dataset.separator=semicolon; if it has two columns, dataset.separator=comma."
        )
    return False
