"""What every request passes through: CORS, HEAD, gzip, problem documents and the access log."""

import logging
import time

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tensided.api import compression
from tensided.api.errors import METHODS, describe_request, error_response
from tensided.core import names
from tensided.store.jobs import Abandoned

access_log = logging.getLogger("tensided.access")

_ON_EVERY_ANSWER = [
    (b"access-control-allow-origin", b"*"),
    (b"access-control-expose-headers", b"Retry-After, Location"),
    (b"x-content-type-options", b"nosniff"),
]


def _preflight(scope: Scope) -> Response:
    asked = Headers(scope=scope).get("access-control-request-headers")
    headers = {
        "access-control-allow-methods": ", ".join(METHODS),
        "access-control-allow-headers": asked or "Authorization, Content-Type",
        "access-control-allow-private-network": "true",
        "access-control-max-age": "86400",
    }
    return Response(status_code=204, headers=headers)


def _headers_only(send: Send) -> Send:
    """Ends the answer after its headers. A stream then finds that its client has gone."""

    async def send_headers(message: Message) -> None:
        if message["type"] == "http.response.start":
            await send(message)
            await send({"type": "http.response.body"})

    return send_headers


class CommonMiddleware:
    def __init__(self, app: ASGIApp, log_access: bool) -> None:
        self.app = app
        self.log_access = log_access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        began, status, method = time.perf_counter(), 0, scope["method"]
        if method == "HEAD":
            scope, send = {**scope, "method": "GET"}, _headers_only(send)

        async def answer(message: Message) -> None:
            nonlocal status, send
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message.get("headers", ()), *_ON_EVERY_ANSWER]
                if compression.is_large(message):
                    send = compression.compressing(scope, message, send)
            await send(message)

        try:
            app = _preflight(scope) if method == "OPTIONS" else self.app
            await app(scope, receive, answer)
        except (ClientDisconnect, Abandoned):
            pass
        except Exception as error:
            response = error_response(scope, error)
            if not status:
                await response(scope, receive, answer)
        if self.log_access:
            client = names.one_line(scope["client"][0]) if scope.get("client") else "-"
            request = describe_request({**scope, "method": method})
            took = (time.perf_counter() - began) * 1000
            access_log.info("%s %s %s %.1f ms", client, request, status or "-", took)
