"""A route that reads requests leniently and answers in one serialisation.

An endpoint is `async`. The route itself fills its parameters `call`, `body` and `query` and those
of its path, because FastAPI's way costs more than a roll and is too strict for macro engines.
FastAPI fills any other parameter and runs any dependency. A route that has neither skips it.
"""

import inspect
from collections.abc import Callable, Iterable
from typing import Annotated, Any, TypeVar, get_type_hints

from fastapi import APIRouter, Depends, FastAPI
from fastapi.routing import APIRoute
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, compile_path
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tensided.api.bodies import BodyReader
from tensided.api.callers import Call
from tensided.campaign.paging import encode
from tensided.core import limits, names
from tensided.core.refusals import Invalid, NotFound, Refusal
from tensided.wire import decoding
from tensided.wire.reading import Reader

F = TypeVar("F", bound=Callable[..., Any])

# The refusals of each endpoint beyond those that its signature implies.
REFUSALS: dict[Callable[..., Any], tuple[type[Refusal], ...]] = {}
_LOCATIONS = {"Roll": "/rolls", "Character": "/characters", "Scene": "/scenes"}


def refuses(*refusals: type[Refusal]) -> Callable[[F], F]:
    def note(endpoint: F) -> F:
        REFUSALS[endpoint] = refusals
        return endpoint

    return note


def _query(call: Call) -> dict[str, object]:
    # A `version` in the body of a DELETE must guard it as it guards any other write.
    found: dict[str, object] = dict(call.document) if isinstance(call.document, dict) else {}
    for name, value in call.query_params.multi_items():
        decoding.check_text(name + value, (name,))
        if str(found.setdefault(name, value)) != value:
            place = (name,)
            raise Invalid(f"{decoding.field_name(place)} is given twice.", decoding.pointer(place))
    return found


async def _exchange(request: Request, response: Response) -> tuple[Request, Response]:
    """The request, and the response on which dependencies set headers."""
    return request, response


def _receiver(request: Request) -> Receive:
    """Gives the body again if a dependency has read it, in which case Starlette has kept it."""

    async def replay() -> Message:
        return {"type": "http.request", "body": await request.body()}

    return replay if hasattr(request, "_body") else request.receive


class Route(APIRoute):
    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        """The endpoint's name is the operation's id, and its docstring's first line the summary."""
        summary, _, description = (inspect.getdoc(endpoint) or "").partition("\n")
        options["name"] = options.get("name") or endpoint.__name__
        options["operation_id"] = options.get("operation_id") or endpoint.__name__
        options["summary"] = summary.removesuffix(".")
        options["description"] = description.strip() or summary
        self.function, self._options = endpoint, options
        self.hints = get_type_hints(endpoint)
        self.call: type[Call] = self.hints.get("call", Call)
        self._body = Reader(self.hints["body"]) if "body" in self.hints else None
        self._query = Reader(self.hints["query"]) if "query" in self.hints else None
        self._status = options.get("status_code") or 200
        # The path under which what it creates can be read, if there is one.
        self.location = self._status == 201 and _LOCATIONS.get(self.hints["return"].__name__)
        own = {"call", "body", "query", *compile_path(path)[2]}
        others = [p for p in inspect.signature(endpoint).parameters.values() if p.name not in own]
        options = {**options, "response_model": None}
        super().__init__(path, self._for_fastapi(others), **options)
        self.is_plain = not (others or self.dependencies)
        if self.is_plain:
            self.app = self._serve

    def bound_to(self, app: FastAPI) -> "Route":
        """This route, with its dependencies subject to `app.dependency_overrides`."""
        options = self._options | {"dependency_overrides_provider": app}
        return self if self.is_plain else Route(self.path, self.function, **options)

    def described(self) -> APIRoute:
        """An ordinary route with the endpoint's whole signature, for the OpenAPI document."""
        return APIRoute(self.path, self.function, **self._options)

    def _for_fastapi(self, parameters: list[inspect.Parameter]) -> Callable[..., Any]:
        """The endpoint as FastAPI sees it, with only the parameters that FastAPI fills."""

        async def endpoint(_given: Annotated[Any, Depends(_exchange)], **arguments: Any) -> Any:
            request, from_dependencies = _given
            response = await self._answer(request.scope, _receiver(request), arguments)
            response.status_code = from_dependencies.status_code or response.status_code
            response.raw_headers += from_dependencies.raw_headers
            return response

        signature = inspect.signature(endpoint)
        shown = signature.replace(parameters=[signature.parameters["_given"], *parameters])
        endpoint.__signature__ = shown  # type: ignore[attr-defined]
        return endpoint

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        response = await self._answer(scope, receive, {})
        await response(scope, receive, send)

    async def _answer(self, scope: Scope, receive: Receive, arguments: dict[str, Any]) -> Response:
        call = self.call(scope, receive)
        await call.admit()
        for name, value in scope["path_params"].items():
            # PostgreSQL refuses to look for a NUL, and nothing has such an id.
            if not str(value).isprintable():
                raise NotFound(f"There is nothing at {names.quoted(scope['path'])}.")
            if name in self.param_convertors:
                arguments[name] = value
        if "call" in self.hints:
            arguments["call"] = call
        if self._body or scope["method"] == "DELETE":
            call.document = decoding.decode(await BodyReader(call, limits.BODY_BYTES).whole())
        if self._query:
            arguments["query"] = self._query.read(_query(call))
        if self._body:
            arguments["body"] = self._body.read(call.document)
        response = self._response(await self.function(**arguments))
        if call.is_private:
            response.raw_headers.append((b"cache-control", b"no-store"))
        return response

    def _response(self, answer: Any) -> Response:
        if isinstance(answer, Response):
            return answer
        if answer is None:
            return Response(status_code=self._status)
        headers = {"location": f"{self.location}/{answer['id']}"} if self.location else None
        return Response(encode(answer), self._status, headers, "application/json")


def with_shortcuts(routes: Iterable[BaseRoute], app: ASGIApp) -> ASGIApp:
    """Sends a request for a plain route with a fixed path straight to it, and others to `app`."""
    direct = {
        (method, route.path): route
        for route in routes
        if isinstance(route, Route) and route.is_plain and not route.param_convertors
        for method in route.methods or ()
    }

    async def dispatch(scope: Scope, receive: Receive, send: Send) -> None:
        if route := direct.get((scope.get("method", ""), scope.get("path", ""))):
            scope["route"], scope["path_params"] = route, {}
            await route.app(scope, receive, send)
        else:
            await app(scope, receive, send)

    return dispatch


def group(tag: str) -> APIRouter:
    return APIRouter(route_class=Route, tags=[tag])
