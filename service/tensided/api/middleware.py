"""What every request passes through: CORS, errors as problem documents, and the logs."""

import logging
import secrets
import time
import traceback

from pydantic_core import to_json
from sqlalchemy.exc import DBAPIError
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.routing import Match
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tensided.core import names
from tensided.core.refusals import (
    Internal,
    MethodNotAllowed,
    NotFound,
    Refusal,
    TryLater,
    Unauthenticated,
)
from tensided.store.engine import cause
from tensided.wire.problems import problem

PROBLEM_JSON = "application/problem+json"

log = logging.getLogger("tensided")
access_log = logging.getLogger("tensided.access")

_METHODS = ("GET", "POST", "PATCH", "DELETE")
_ON_EVERY_ANSWER = [
    (b"access-control-allow-origin", b"*"),
    (b"access-control-expose-headers", b"Retry-After, Location"),
    (b"x-content-type-options", b"nosniff"),
]


def _refused(refusal: Refusal) -> Response:
    response = Response(to_json(problem(refusal)), refusal.status, media_type=PROBLEM_JSON)
    if isinstance(refusal, TryLater):
        response.headers["retry-after"] = str(refusal.seconds)
    elif isinstance(refusal, Unauthenticated):
        response.headers["www-authenticate"] = "Bearer"
    return response


def _no_route(scope: Scope, error: HTTPException) -> Response:
    path = names.quoted(scope["path"])
    if error.status_code != MethodNotAllowed.status:
        return _refused(NotFound(f"There is nothing at {path}. The routes are listed at /docs."))
    allowed = ", ".join(
        method
        for method in _METHODS
        for probe in [{**scope, "method": method}]
        if any(route.matches(probe)[0] is Match.FULL for route in scope["app"].routes)
    )
    response = _refused(MethodNotAllowed(f"{path} takes {allowed or 'GET'}."))
    response.headers["allow"] = allowed or "GET"
    return response


def _preflight(scope: Scope) -> Response:
    asked = Headers(scope=scope).get("access-control-request-headers")
    headers = {
        "access-control-allow-methods": ", ".join(_METHODS),
        "access-control-allow-headers": asked or "Authorization, Content-Type",
        "access-control-allow-private-network": "true",
        "access-control-max-age": "86400",
    }
    return Response(status_code=204, headers=headers)


def _described(scope: Scope) -> str:
    """A request for the log: its route's pattern, as a path or query might hold a stray token."""
    route = getattr(scope.get("route"), "path", None)
    return names.one_line(f"{scope['method']} {route or '(no route)'}")


def _internal(scope: Scope, error: Exception) -> Internal:
    """Logs where an error arose. Its message is left out, since it may quote a secret."""
    error_id = secrets.token_hex(8)
    what = type(error).__name__
    if isinstance(error, DBAPIError):
        what += f": {names.one_line(cause(error))}"
    frames = "".join(traceback.format_tb(error.__traceback__)).rstrip()
    log.error("Error %s in %s: %s\n%s", error_id, _described(scope), what, frames)
    return Internal(error_id)


class Gate:
    def __init__(self, app: ASGIApp, log_access: bool) -> None:
        self.app = app
        self.log_access = log_access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        began, status = time.perf_counter(), 0

        async def answer(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], *_ON_EVERY_ANSWER]
            await send(message)

        try:
            app = _preflight(scope) if scope["method"] == "OPTIONS" else self.app
            await app(scope, receive, answer)
        except ClientDisconnect:
            pass
        except HTTPException as error:
            await _no_route(scope, error)(scope, receive, answer)
        except Exception as error:
            refusal = error if isinstance(error, Refusal) else _internal(scope, error)
            if not status:
                await _refused(refusal)(scope, receive, answer)
        if self.log_access:
            client = names.one_line(scope["client"][0]) if scope.get("client") else "-"
            took = (time.perf_counter() - began) * 1000
            access_log.info("%s %s %s %.1f ms", client, _described(scope), status or "-", took)
