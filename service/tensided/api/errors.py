"""Turns any exception into a response that holds a problem document."""

import logging
import secrets
import traceback
from collections.abc import Mapping

from fastapi.exceptions import RequestValidationError
from pydantic_core import to_json
from sqlalchemy.exc import DBAPIError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Match
from starlette.types import Scope

from tensided.api.problems import PROBLEM_JSON, problem, status_problem
from tensided.core import names
from tensided.core.refusals import Fault, Internal, Invalid, Refusal, TryLater, Unauthenticated
from tensided.store.engine import cause
from tensided.wire import decoding
from tensided.wire.problems import Problem

METHODS = ("GET", "POST", "PATCH", "DELETE")

log = logging.getLogger("tensided")


def describe_request(scope: Scope) -> str:
    """For the log. It gives the route's pattern, since a path or query might hold a token."""
    route = getattr(scope.get("route"), "path", None)
    return names.one_line(f"{scope['method']} {route or '(no route)'}")


def _response(shown: Problem, headers: Mapping[str, str] | None = None) -> Response:
    return Response(to_json(shown), shown["status"], headers, PROBLEM_JSON)


def _http_error(scope: Scope, error: HTTPException) -> Response:
    status, detail, headers = error.status_code, error.detail, error.headers
    path = names.quoted(scope["path"])
    if status < 400:
        return Response(status_code=status, headers=headers)
    if detail == "Not Found":
        detail = f"There is nothing at {path}. The routes are listed at /docs."
    elif detail == "Method Not Allowed":
        # The router names only the methods of the first route that has this path.
        allowed = ", ".join(
            method
            for method in METHODS
            for probe in [{**scope, "method": method}]
            if any(route.matches(probe)[0] is Match.FULL for route in scope["app"].routes)
        )
        detail, headers = f"{path} takes {allowed or 'GET'}.", {"allow": allowed or "GET"}
    text = detail if isinstance(detail, str) else to_json(detail).decode()
    return _response(status_problem(status, text), headers)


def _log_internal(scope: Scope, error: Exception) -> Internal:
    """Logs where an error arose. Its message is left out, since it may quote a secret."""
    error_id = secrets.token_hex(8)
    what = type(error).__name__
    if isinstance(error, DBAPIError):
        what += f": {names.one_line(cause(error))}"
    frames = "".join(traceback.format_tb(error.__traceback__)).rstrip()
    log.error("Error %s in %s: %s\n%s", error_id, describe_request(scope), what, frames)
    return Internal(error_id)


def error_response(scope: Scope, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return _http_error(scope, error)
    if isinstance(error, RequestValidationError):
        faults = [Fault(decoding.pointer(each["loc"][1:]), each["msg"]) for each in error.errors()]
        error = Invalid(" ".join(f"{at}: {detail}." for at, detail in faults), faults=faults)
    refusal = error if isinstance(error, Refusal) else _log_internal(scope, error)
    response = _response(problem(refusal))
    if isinstance(refusal, TryLater):
        response.headers["retry-after"] = str(refusal.seconds)
    elif isinstance(refusal, Unauthenticated):
        response.headers["www-authenticate"] = "Bearer"
    return response


async def _handle(request: Request, error: Exception) -> Response:
    return error_response(request.scope, error)


# With these handlers, added middleware sees a refusal as a response and not as an exception.
HANDLERS = dict.fromkeys((Refusal, HTTPException, RequestValidationError), _handle)
