"""Downloading one address with pooch, and trying again after the failures that pass."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from email.utils import mktime_tz, parsedate_tz
from http.client import responses
from pathlib import Path
from time import sleep, time
from typing import Any, NamedTuple

import pooch
import requests
from tqdm import tqdm
from tqdm.utils import CallbackIOWrapper
from urllib3.exceptions import MaxRetryError, ReadTimeoutError

from corrnet_lab.errors import CorrNetLabError

log = logging.getLogger(__name__)

CONNECT_SECONDS, STALLED_SECONDS = 10, 30
FIRST_WAIT_SECONDS, LONGEST_WAIT_SECONDS = 1.0, 120
ATTEMPTS = 8
# An offline machine, or a file that has changed on its server, should not cost minutes.
FEW_ATTEMPTS = 3
PASSING_STATUSES = (408, 429, *range(500, 600))
CHUNK_BYTES = 2**16


class _Failure(NamedTuple):
    reason: str
    attempts: int
    asked_seconds: float = 0


def download(url: str, path: Path, keep: Callable[[Path], None], label: str, n_bytes: int | None = None) -> None:
    """Stream `url` to `path`, and hand it to `keep`, which raises CorrNetLabError if the content is wrong.

    Nothing is left at `path`. `label` and `n_bytes` are for the progress bar.
    """
    for attempt in range(1, ATTEMPTS + 1):
        try:
            _retrieve(url, path, label, n_bytes)
            keep(path)
            return
        except (requests.RequestException, CorrNetLabError) as error:
            failure = _failure_of(error)
            if attempt >= failure.attempts:
                shown = requests.utils.urldefragauth(url)  # a mirror's address may hold a password
                tries = f", after {attempt} tries" * (attempt > 1)
                raise CorrNetLabError(f"{shown}: {failure.reason}{tries}") from error
        finally:
            path.unlink(missing_ok=True)
        wait = max(failure.asked_seconds, FIRST_WAIT_SECONDS * 2 ** (attempt - 1))
        log.warning("%s: %s. Trying again in %.0f s.", label, failure.reason, wait)
        sleep(wait)


def _retrieve(url: str, path: Path, label: str, n_bytes: int | None) -> None:
    http = pooch.HTTPDownloader(chunk_size=CHUNK_BYTES, timeout=(CONNECT_SECONDS, STALLED_SECONDS))

    # pooch's own bar needs a Content-Length, and its temporary file would be unreadable in a shared cache.
    def with_progress(url: str, temporary: str, _: Any) -> None:
        Path(temporary).unlink()
        with (
            Path(temporary).open("wb") as file,
            tqdm(desc=label, total=n_bytes, unit="B", unit_scale=True, leave=False, disable=None) as bar,
        ):
            http(url, CallbackIOWrapper(bar.update, file, "write"), None)

    # The caller checks the hash: pooch knows neither git blob ids nor an archive's members.
    with _silent_pooch():
        pooch.retrieve(url, None, fname=path.name, path=path.parent, downloader=with_progress)


@contextmanager
def _silent_pooch() -> Iterator[None]:
    logger = pooch.get_logger()
    before, logger.disabled = logger.disabled, True
    try:
        yield
    finally:
        logger.disabled = before


def _failure_of(error: Exception) -> _Failure:
    cause = error.args[0] if error.args else None
    if isinstance(error, CorrNetLabError):
        return _Failure(str(error), FEW_ATTEMPTS)
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return _refusal(error.response)
    if isinstance(error, requests.exceptions.SSLError):
        return _Failure("the secure connection failed; REQUESTS_CA_BUNDLE can name your certificates", FEW_ATTEMPTS)
    if isinstance(cause, MaxRetryError):
        return _Failure("the server cannot be reached", FEW_ATTEMPTS)
    if isinstance(cause, ReadTimeoutError):
        return _Failure(f"the server sent nothing for {STALLED_SECONDS} s", ATTEMPTS)
    if isinstance(error, requests.ConnectionError | requests.exceptions.ChunkedEncodingError):
        return _Failure("the connection was cut off", ATTEMPTS)
    return _Failure(str(error).rstrip("."), 1)


def _refusal(response: requests.Response) -> _Failure:
    reason = f"the server answered {response.status_code} {responses.get(response.status_code, '')}".strip()
    if response.status_code not in PASSING_STATUSES:
        return _Failure(reason, 1)
    if (asked := _seconds_in(response.headers.get("Retry-After", ""))) > LONGEST_WAIT_SECONDS:
        return _Failure(f"{reason}, and asks to wait {asked / 60:,.0f} minutes", 1)
    return _Failure(reason, ATTEMPTS, asked)


def _seconds_in(retry_after: str) -> float:
    """The header is a number of seconds or a date."""
    if retry_after.strip().isdecimal():
        return int(retry_after)
    return mktime_tz(date) - time() if (date := parsedate_tz(retry_after)) else 0
