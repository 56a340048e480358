"""Keeping text as text in Markdown, LaTeX and spreadsheets."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Any

from pylatexenc.latexencode import unicode_to_latex

from corrnet_lab.files import spreadsheet_safe


def markdown(text: str) -> str:
    # An underscore between letters marks nothing up, and setting names are full of those.
    return re.sub(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])|^[-+]", r"\\\g<0>", " ".join(text.split()))


def latex(text: str) -> str:
    escaped = unicode_to_latex(" ".join(text.split()), unknown_char_policy="unihex", unknown_char_warning=False)
    # After a line break, a bare [ or * would be read as that command's option.
    return re.sub(r"^[\[*]", r"{\g<0>}", escaped).replace("|", r"\textbar{}")


def csv_text(rows: Iterable[Iterable[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(spreadsheet_safe, row) for row in rows)
    return text.getvalue()
