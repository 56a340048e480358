"""Errors that a user can fix. The command line prints them without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class CorrNetLabError(ValueError):
    """A bad setting, input or file. The message quotes it and gives the remedy."""


class DivergenceError(CorrNetLabError):
    """Training blew up or collapsed, so there is no model to report on."""


class ContractError(CorrNetLabError, AssertionError):
    """A model breaks a promise that every model makes."""


class LanguageMissingError(CorrNetLabError):
    """The dataset has nothing in a language that others of its kind have. A table shows n/a there."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """The remedy for a name that is not among `choices`."""
    choices = list(choices)
    closest = get_close_matches(word.lower(), choices, n=1)
    guess = f"Did you mean {closest[0]!r}? " if closest else ""
    return f"{guess}Choose from: {', '.join(choices)}."
