"""A route that reads requests leniently and answers in one serialisation.

FastAPI describes each route from its signature, but its own dependency solving is skipped: it
costs more than a roll does, and is stricter about bodies than macro engines are. An endpoint is
`async`, and takes any of `call`, `body`, `query` and its path's parameters.
"""

import inspect
from collections.abc import AsyncIterator, Callable
from typing import Any, TypeVar, get_type_hints

from fastapi import APIRouter
from fastapi.routing import APIRoute
from pydantic_core import to_json
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from tensided.api.callers import Call
from tensided.core import limits, names
from tensided.core.refusals import Invalid, NotFound, Refusal, TooLarge
from tensided.wire import decoding
from tensided.wire.reading import Reader

F = TypeVar("F", bound=Callable[..., Any])

# The refusals of each endpoint beyond those that its signature implies.
REFUSALS: dict[Callable[..., Any], tuple[type[Refusal], ...]] = {}
_LOCATIONS = {"Roll": "/rolls", "Character": "/characters"}


def refuses(*refusals: type[Refusal]) -> Callable[[F], F]:
    def note(endpoint: F) -> F:
        REFUSALS[endpoint] = refusals
        return endpoint

    return note


async def chunks(request: Request, limit: int) -> AsyncIterator[bytes]:
    """The body, refused as soon as it is known to pass `limit`."""
    declared = dict(request.scope["headers"]).get(b"content-length", b"")
    size, fits = 0, not declared.isdigit() or int(declared) <= limit
    while fits:
        message = await request.receive()
        if message["type"] == "http.disconnect":
            raise ClientDisconnect
        chunk = message.get("body", b"")
        size += len(chunk)
        if fits := size <= limit:
            yield chunk
            if not message.get("more_body"):
                return
    raise TooLarge(f"The body may have {limit:,} bytes at most.")


def _query(call: Call) -> dict[str, object]:
    # A `version` in the body of a DELETE must guard it as it guards any other write.
    found: dict[str, object] = dict(call.document) if isinstance(call.document, dict) else {}
    for name, value in call.query_params.multi_items():
        decoding.check_text(name + value, (name,))
        if str(found.setdefault(name, value)) != value:
            place = (name,)
            raise Invalid(f"{decoding.field_name(place)} is given twice.", decoding.pointer(place))
    return found


def _path(scope: Scope) -> dict[str, Any]:
    for value in scope["path_params"].values():
        # PostgreSQL refuses to look for a NUL, and nothing has such an id.
        if not value.isprintable():
            raise NotFound(f"There is nothing at {names.quoted(scope['path'])}.")
    return dict(scope["path_params"])


class Route(APIRoute):
    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        """The endpoint's name is the operation's id, and its docstring's first line the summary."""
        summary, _, description = (inspect.getdoc(endpoint) or "").partition("\n")
        self.hints = get_type_hints(endpoint)
        self.call: type[Call] = self.hints.get("call", Call)
        options["operation_id"] = options.get("operation_id") or endpoint.__name__
        options["summary"] = summary.removesuffix(".")
        options["description"] = description.strip() or summary
        super().__init__(path, endpoint, **options)
        self._body = Reader(self.hints["body"]) if "body" in self.hints else None
        self._query = Reader(self.hints["query"]) if "query" in self.hints else None
        self._status = self.status_code or 200
        # The path under which what it creates can be read, if there is one.
        self.location = self._status == 201 and _LOCATIONS.get(self.hints["return"].__name__)
        self.app = self._serve

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        call = self.call(scope, receive)
        await call.admit()
        arguments = _path(scope)
        if "call" in self.hints:
            arguments["call"] = call
        if self._body or scope["method"] == "DELETE":
            raw = b"".join([chunk async for chunk in chunks(call, limits.BODY_BYTES)])
            call.document = decoding.decode(raw)
        if self._query:
            arguments["query"] = self._query.read(_query(call))
        if self._body:
            arguments["body"] = self._body.read(call.document)
        await self._response(await self.endpoint(**arguments))(scope, receive, send)

    def _response(self, answer: Any) -> Response:
        if isinstance(answer, Response):
            return answer
        if answer is None:
            return Response(status_code=self._status)
        headers = {"location": f"{self.location}/{answer['id']}"} if self.location else None
        return Response(to_json(answer), self._status, headers, "application/json")


def group(tag: str) -> APIRouter:
    return APIRouter(route_class=Route, tags=[tag])
