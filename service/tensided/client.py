"""A client for the Tensided service. It is the Python twin of `/client.js`.

Answers are plain dicts, so fields that a later release adds do no harm.
"""

import builtins
import copy
import json
import random
import re
import secrets
import time
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from typing import Any, Literal, Self, cast
from urllib.parse import quote

import httpx

from tensided.wire.advantages import Advantage, DramaToken
from tensided.wire.campaigns import Campaign, CampaignToken, Me, Member, MemberToken
from tensided.wire.characters import Character
from tensided.wire.events import Event
from tensided.wire.odds import Odds
from tensided.wire.problems import Problem
from tensided.wire.rolls import Can, Roll, Throw

__all__ = [
    "Advantage",
    "Campaign",
    "CampaignToken",
    "Can",
    "Character",
    "DramaToken",
    "Event",
    "Me",
    "Member",
    "MemberToken",
    "Odds",
    "Problem",
    "Roll",
    "Tensided",
    "TensidedError",
    "Throw",
    "fill",
    "new_key",
]

_Fields = Mapping[str, Any]

# A long poll takes up to 30 seconds, and a stream is pinged every 15.
_SILENCE_SECONDS = 40
_FILE_SECONDS = 30 * 60
_LONGEST_WAIT_SECONDS = 60
_UNREACHABLE = "unreachable"
_CHANGES_NOTHING = re.compile(r"^/(resolve|odds)(/|$)|/preview$")
# The server keeps only a token's hash, so it cannot give such an answer again.
_GIVES_TOKEN = re.compile(r"/campaigns(/import)?|/members(/[^/]*/token)?")
_LAST_LINE = re.compile(rb'\n\{"type": ?"end".*\}\s*\Z')


class TensidedError(Exception):
    """A refusal, or with the code `unreachable`, the lack of any answer from the service."""

    def __init__(self, problem: Problem, retry_after: float | None = None) -> None:
        super().__init__(problem)
        self.code = problem["code"]
        self.status = problem["status"]
        self.detail = problem.get("detail", "")
        self.errors = problem.get("errors", [])
        self.problem = problem
        self.retry_after = retry_after
        """The seconds that the server asked to be left alone for."""
        self.key: str | None = None
        """The write's key: sent with it again, it cannot happen twice."""

    def __str__(self) -> str:
        return f"{self.code}: {self.detail}"


def new_key() -> str:
    """A random idempotency key."""
    return secrets.token_hex(16)


def fill(can: Can, values: _Fields | None = None) -> dict[str, Any]:
    """A copy of the entry's body with each value set at its JSON Pointer. None is left out."""
    body = copy.deepcopy(can["body"])
    for pointer, value in (values or {}).items():
        root, *names = [name.replace("~1", "/").replace("~0", "~") for name in pointer.split("/")]
        if root or not names:
            raise ValueError(f"{pointer!r} is not a field's pointer, such as '/die'.")
        if value is not None:
            place = body
            for name in names[:-1]:
                place = place.setdefault(name, {})
            place[names[-1]] = copy.deepcopy(value)
    return body


def _unreachable(detail: str, status: int = 0) -> Problem:
    return Problem(
        type="about:blank", title="Unreachable", status=status, code=_UNREACHABLE, detail=detail
    )


def _retry_after(asked: str) -> float | None:
    with suppress(ValueError, OverflowError):
        if asked.isdecimal():
            return float(asked)
        return max(parsedate_to_datetime(asked).timestamp() - time.time(), 0)
    return None


def _refusal(response: httpx.Response) -> TensidedError:
    """The error in an answer that is not the one hoped for. It may be a proxy's."""
    status = response.status_code
    problem = _unreachable(f"Something other than Tensided answered, with HTTP {status}.", status)
    with suppress(ValueError, TypeError, KeyError):
        found = json.loads(response.read())
        if isinstance(found["code"], str) and found["status"] == status:
            problem = found
    return TensidedError(problem, _retry_after(response.headers.get("retry-after", "")))


def _parsed(response: httpx.Response) -> Any:
    if response.status_code == httpx.codes.NO_CONTENT:
        return None
    if "json" not in response.headers.get("content-type", ""):
        raise _refusal(response)
    try:
        return json.loads(response.read())
    except ValueError as cause:
        raise TensidedError(_unreachable("The answer was cut short.")) from cause


def _whole_export(response: httpx.Response) -> bytes:
    if not _LAST_LINE.search(response.read()[-200:]):
        raise TensidedError(_unreachable("The export was cut short."))
    return response.content


def _messages(response: httpx.Response) -> Iterator[Event]:
    """The data of each whole Server-Sent Event. One that is cut short is never given."""
    rest = b""
    # Not `iter_lines`, which also breaks at U+2028 and its like in a player's text.
    for chunk in response.iter_bytes():
        *frames, rest = re.split(rb"\r?\n\r?\n", rest + chunk)
        for frame in frames:
            if data := [line[5:] for line in frame.splitlines() if line.startswith(b"data:")]:
                yield json.loads(b"\n".join(data))


def _pause(failures: int, asked: float | None) -> None:
    """Waits before another try. The jitter spreads a crowd of clients."""
    time.sleep((asked or 0) + 0.25 * 2 ** min(failures, 5) * random.uniform(0.5, 1))


def _quoted(id: str) -> str:
    return quote(id, safe="")


class Tensided:
    """`url` is the service's base address. Give `http` for your own time-outs, proxy or TLS."""

    def __init__(
        self,
        url: str,
        *,
        token: str | None = None,
        retries: int = 3,
        http: httpx.Client | None = None,
    ) -> None:
        base = httpx.URL(url)
        if base.scheme not in ("http", "https") or not base.host:
            raise ValueError("The address must start with http(s)://.")
        self._url = str(base.copy_with(userinfo=b"", query=None, fragment=None)).rstrip("/")
        # Escaping keeps a badly pasted token out of the error that httpx would raise.
        token = re.sub(r"[^ -~]+", lambda odd: _quoted(odd[0]), (token or "").strip())
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._retries = retries
        self._owns_http = http is None
        self._http = http or httpx.Client(timeout=_SILENCE_SECONDS)

    def close(self) -> None:
        if self._owns_http:
            self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_raised: object) -> None:
        self.close()

    def acting_as(self, member_id: str) -> Self:
        """A client that acts as a member, or with "table" reads as any player. For a GM's token."""
        # A look-up that came back empty must not go on with all of the GM's rights.
        if not member_id:
            raise ValueError('Give a member\'s id, or "table".')
        other = copy.copy(self)
        other._headers = self._headers | {"Act-As": _quoted(member_id)}
        other._owns_http = False
        return other

    def request(
        self,
        method: str,
        path: str,
        *,
        body: object = None,
        query: _Fields | None = None,
        key: str | None = None,
    ) -> Any:
        """Calls any route. A stored write carries `key`, or a fresh one, so it happens once."""
        content = None if body is None else json.dumps(body).encode()
        return self._send(method.upper(), path, key=key, content=content, query=query)

    def list(self, path: str, query: _Fields | None = None) -> builtins.list[Any]:
        """Every item of a paged list."""
        items, query = [], {"limit": 200, **(query or {})}
        while True:
            page = self.request("GET", path, query=query)
            items += page["items"]
            if "next" not in page:
                return items
            query["cursor"] = page["next"]

    def perform(self, can: Can, values: _Fields | None = None, *, key: str | None = None) -> Any:
        """Does what a `can` entry offers, with `values` by each field's pointer."""
        return self.request(can["method"], can["path"], body=fill(can, values), key=key)

    def events(
        self,
        *,
        after: int | None = None,
        character_id: str | None = None,
        on_status: Callable[[Literal["live", "offline"]], object] = lambda status: None,
    ) -> Generator[Event, None, None]:
        """Follows the log from `after`, or from now, across lost connections."""
        failures = 0
        while True:
            asked = None
            try:
                # "Now" is fixed once, or what happens during an early break would be lost.
                if after is None:
                    with self._open("GET", "/me") as response:
                        after = _parsed(response)["last_seq"]
                query = {"after": after, "character_id": character_id}
                with self._open("GET", "/events/stream", query=query) as response:
                    if "event-stream" not in response.headers.get("content-type", ""):
                        raise _refusal(response)
                    failures = 0
                    on_status("live")
                    for event in _messages(response):
                        after = event["seq"]
                        yield event
            except TensidedError as error:
                if error.code != _UNREACHABLE and error.status != 429 and error.status < 500:
                    raise
                asked = error.retry_after
            if not failures:
                on_status("offline")
            _pause(failures, asked)
            failures += 1

    def export_campaign(self) -> bytes:
        return cast(bytes, self._send("GET", "/campaign/export", _whole_export, file=True))

    def import_campaign(self, file: bytes) -> CampaignToken:
        return cast(CampaignToken, self._send("POST", "/campaigns/import", content=file, file=True))

    # The routes of everyday play, named after their operations in the OpenAPI document.

    def resolve(self, body: _Fields) -> Roll:
        return self._roll("/resolve", body)

    def resolve_opposed(self, body: _Fields) -> Roll:
        return self._roll("/resolve/opposed", body)

    def resolve_command(self, body: _Fields) -> Roll:
        return self._roll("/resolve/command", body)

    def improve(self, body: _Fields) -> Roll:
        return self._roll("/resolve/improve", body)

    def odds(self, body: _Fields) -> Odds:
        return cast(Odds, self.request("POST", "/odds", body=body))

    def odds_opposed(self, body: _Fields) -> Odds:
        return cast(Odds, self.request("POST", "/odds/opposed", body=body))

    def odds_improve(self, body: _Fields) -> Odds:
        return cast(Odds, self.request("POST", "/odds/improve", body=body))

    def create_campaign(self, body: _Fields) -> CampaignToken:
        return cast(CampaignToken, self.request("POST", "/campaigns", body=body))

    def add_member(self, body: _Fields) -> MemberToken:
        return cast(MemberToken, self.request("POST", "/members", body=body))

    def get_me(self) -> Me:
        return cast(Me, self.request("GET", "/me"))

    def create_character(self, body: _Fields, *, key: str | None = None) -> Character:
        return cast(Character, self.request("POST", "/characters", body=body, key=key))

    def get_character(self, id: str) -> Character:
        return cast(Character, self.request("GET", f"/characters/{_quoted(id)}"))

    def adjust_counter(self, id: str, body: _Fields, *, key: str | None = None) -> Character:
        path = f"/characters/{_quoted(id)}/adjustments"
        return cast(Character, self.request("POST", path, body=body, key=key))

    def preview_roll(self, body: _Fields) -> Odds:
        return cast(Odds, self.request("POST", "/rolls/preview", body=body))

    def create_roll(self, body: _Fields, *, key: str | None = None) -> Roll:
        return self._roll("/rolls", body, key)

    def roll_command(self, body: _Fields, *, key: str | None = None) -> Roll:
        return self._roll("/rolls/command", body, key)

    def get_roll(self, id: str) -> Roll:
        return cast(Roll, self.request("GET", f"/rolls/{_quoted(id)}"))

    def throw_side(self, id: str, body: _Fields, *, key: str | None = None) -> Roll:
        return self._roll(f"/rolls/{_quoted(id)}/throws", body, key)

    def spend(self, id: str, body: _Fields, *, key: str | None = None) -> Roll:
        return self._roll(f"/rolls/{_quoted(id)}/spends", body, key)

    def settle_roll(self, id: str, body: _Fields | None = None, *, key: str | None = None) -> Roll:
        return self._roll(f"/rolls/{_quoted(id)}/settle", body or {}, key)

    def _roll(self, path: str, body: _Fields, key: str | None = None) -> Roll:
        return cast(Roll, self.request("POST", path, body=body, key=key))

    @contextmanager
    def _open(
        self,
        method: str,
        path: str,
        *,
        query: _Fields | None = None,
        content: bytes | None = None,
        key: str | None = None,
        file: bool = False,
    ) -> Iterator[httpx.Response]:
        # A `can` entry may have come through a chat message, and must not lead the token elsewhere.
        url = httpx.URL(self._url + path) if path.startswith("/") else None
        if url is None or not str(url).startswith(f"{self._url}/"):
            raise ValueError(f"{path!r} is not a path of the service, such as '/rolls'.")
        given = {name: value for name, value in (query or {}).items() if value is not None}
        headers = self._headers | ({} if key is None else {"Idempotency-Key": key})
        if content is not None:
            headers["Content-Type"] = "application/octet-stream" if file else "application/json"
        try:
            with self._http.stream(
                method,
                url.copy_merge_params(given),
                content=content,
                headers=headers,
                # A followed redirect would turn a POST into a GET, and seem to have worked.
                follow_redirects=False,
                timeout=_FILE_SECONDS if file else self._http.timeout,
            ) as response:
                if not response.is_success:
                    raise _refusal(response)
                yield response
        except httpx.LocalProtocolError:
            raise ValueError("An idempotency key must be one line of ASCII.") from None
        except httpx.RequestError as cause:
            raise TensidedError(_unreachable(f"No answer came from {self._url}.")) from cause

    def _send(
        self,
        method: str,
        path: str,
        read: Callable[[httpx.Response], Any] = _parsed,
        *,
        key: str | None = None,
        **parts: Any,
    ) -> Any:
        route = path.partition("?")[0]
        once = method == "POST" and _GIVES_TOKEN.fullmatch(route)
        if once or method == "GET" or _CHANGES_NOTHING.search(route):
            key = None
        elif key is None:
            key = new_key()
        failures = 0
        while True:
            try:
                with self._open(method, path, key=key, **parts) as response:
                    return read(response)
            except TensidedError as error:
                error.key = key
                asked = error.retry_after or 0
                safe = error.status == 429 or (not once and error.status in (0, 502, 503, 504))
                if not safe or failures >= self._retries or asked > _LONGEST_WAIT_SECONDS:
                    raise
            _pause(failures, asked)
            failures += 1
