"""Turns an HTTP response into an answer or an error. The caller has read the body already."""

import json
import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from tensided.client.errors import TensidedError, unreachable
from tensided.wire.events import Event

_LAST_LINE = re.compile(rb'\n\{"type": ?"end".*\}\s*\Z')


def _retry_after(asked: str) -> float | None:
    with suppress(ValueError, OverflowError):
        if asked.isdecimal():
            return float(asked)
        return max(parsedate_to_datetime(asked).timestamp() - time.time(), 0)
    return None


def refusal(response: httpx.Response) -> TensidedError:
    """The error in an answer that is not the one hoped for. It may be a proxy's."""
    status = response.status_code
    retry_after = _retry_after(response.headers.get("retry-after", ""))
    with suppress(ValueError, TypeError, KeyError):
        problem = json.loads(response.content)
        if isinstance(problem["code"], str) and problem["status"] == status:
            return TensidedError(problem, retry_after)
    detail = f"Something other than Tensided answered, with HTTP {status}."
    return unreachable(detail, status, retry_after)


def _succeeded_with(response: httpx.Response, content_type: str) -> bool:
    return response.is_success and content_type in response.headers.get("content-type", "")


def parsed(response: httpx.Response) -> Any:
    if response.status_code == httpx.codes.NO_CONTENT:
        return None
    if not _succeeded_with(response, "json"):
        raise refusal(response)
    try:
        return json.loads(response.content)
    except ValueError as cause:
        raise unreachable("The answer was cut short.") from cause


def whole_export(response: httpx.Response) -> bytes:
    if not response.is_success:
        raise refusal(response)
    if not _LAST_LINE.search(response.content[-200:]):
        raise unreachable("The export was cut short.")
    return response.content


def is_event_stream(response: httpx.Response) -> bool:
    """Looks only at the status and headers."""
    return _succeeded_with(response, "event-stream")


class EventParser:
    """Gives the data of each whole Server-Sent Event. One that is cut short is never given."""

    def __init__(self) -> None:
        self._rest = b""

    def feed(self, chunk: bytes) -> list[Event]:
        # Bytes, because httpx's `iter_lines` also breaks at U+2028 and its like in a player's text.
        *frames, self._rest = re.split(rb"\r?\n\r?\n", self._rest + chunk)
        return [
            json.loads(b"\n".join(data))
            for frame in frames
            if (data := [line[5:] for line in frame.splitlines() if line.startswith(b"data:")])
        ]
