"""Fetching one address, with several tries, each carrying on where the last one stopped."""

import sys
from http import HTTPStatus
from pathlib import Path

import requests
import tenacity
from tqdm import tqdm
from urllib3.exceptions import HTTPError, InvalidHeader
from urllib3.util import Retry

TRIES = 5
FIRST_WAIT = 1.0  # seconds, doubled after each try
_LONGEST_WAIT = 120
_TRY_AGAIN: tuple[int, ...] = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)


def _is_temporary(error: BaseException) -> bool:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        status: int = error.response.status_code
        return status in _TRY_AGAIN or status >= HTTPStatus.INTERNAL_SERVER_ERROR
    return isinstance(error, requests.RequestException | HTTPError)


def _wait(state: tenacity.RetryCallState, failures: int) -> float:
    """The seconds until the next try: ever more, and at least as many as the server asks for."""
    error = state.outcome.exception() if state.outcome else None
    response = getattr(error, "response", None)
    asked = "" if response is None else response.headers.get("Retry-After", "")
    try:
        seconds = Retry().parse_retry_after(asked)  # which may be a date
    except InvalidHeader:
        seconds = 0
    return min(_LONGEST_WAIT, max(FIRST_WAIT * 2 ** (failures - 1), seconds))


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _carry_on(url: str, path: Path, title: str, is_packed: bool) -> None:
    """Append to `path` what it still lacks, or start again if the server cannot resume."""
    have = _size(path)
    headers = {"Accept-Encoding": "identity"}
    if have:
        headers["Range"] = f"bytes={have}-"
    with requests.get(url, headers=headers, stream=True, timeout=(20, 60)) as response:
        if response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE and have:
            return  # nothing is left to fetch, and the checksum will say whether it is right
        response.raise_for_status()
        if response.status_code != HTTPStatus.PARTIAL_CONTENT:
            have = 0
        left = int(response.headers.get("Content-Length", 0))
        # On the terminal, rather than in the job's log, and only if the download is slow.
        look = {"unit": "B", "unit_scale": True, "delay": 3, "mininterval": 2}
        with (
            path.open("ab" if have else "wb") as file,
            tqdm(desc=title, initial=have, total=have + left, file=sys.__stderr__, **look) as bar,
        ):
            # Some servers label a .gz file as encoded, though it is the file itself.
            for chunk in response.raw.stream(2**16, decode_content=not is_packed):
                bar.update(file.write(chunk))


def fetch(url: str, path: Path, title: str, is_packed: bool = False) -> None:
    """Complete the file at `path`, which may hold the beginning from an earlier run.

    `is_packed` says that the file is itself gzipped. A try that gets further renews the tries.
    """
    furthest, failures = 0, 0

    def count(_: tenacity.RetryCallState) -> None:
        nonlocal furthest, failures
        failures = 1 if _size(path) > furthest else failures + 1
        furthest = max(furthest, _size(path))

    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(_is_temporary),
        after=count,
        stop=lambda _: failures >= TRIES,
        wait=lambda state: _wait(state, failures),
        reraise=True,
    )
    try:
        retrying(_carry_on, url, path, title, is_packed)
    except HTTPError as error:
        raise ConnectionError(error) from None
