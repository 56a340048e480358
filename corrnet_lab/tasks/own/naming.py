"""Errors that speak of the user's files."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from corrnet_lab.data.own.files import File
from corrnet_lab.errors import CorrNetLabError


@contextmanager
def naming_files(files: Sequence[File | None]) -> Iterator[None]:
    """Models speak of views[0], where the user knows a file."""
    try:
        yield
    except CorrNetLabError as error:
        raise CorrNetLabError(
            re.sub(r"(?:views|unpaired)\[(\d+)\]", lambda m: str(files[int(m[1])]), str(error))
        ) from error
