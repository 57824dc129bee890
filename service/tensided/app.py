"""Puts the service together."""

import asyncio
import gc
import signal
import sys
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import cache
from typing import Any

from fastapi import FastAPI
from starlette.types import ASGIApp

from tensided.api import campaigns, characters, events, openapi, pages, rolls, stateless, transfer
from tensided.api.callers import Services
from tensided.api.middleware import Gate
from tensided.api.rate_limits import RateLimits
from tensided.api.routing import Route
from tensided.settings import Settings
from tensided.store.store import Store

ROUTES = [
    route
    for group in (stateless, rolls, events, characters, campaigns, transfer)
    for route in group.router.routes
    if isinstance(route, Route)
]
# How long a busy thread (large odds, an import) may keep the event loop waiting. A request needs
# the interpreter several times, and Python's default of 5 ms each time made a roll take 30.
_SWITCH_SECONDS = 0.0001


@cache
def document() -> dict[str, Any]:
    return openapi.document(ROUTES)


def _on_stop_signal(action: Callable[[], None]) -> None:
    """uvicorn waits for open requests before it tells the app to stop, and a stream never ends."""
    if threading.current_thread() is not threading.main_thread():
        return
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        if callable(handler := signal.getsignal(number)):

            def stop(*received: Any, handler: Callable[..., Any] = handler) -> None:
                loop.call_soon_threadsafe(action)
                handler(*received)

            signal.signal(number, stop)


class _App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        return document()

    def build_middleware_stack(self) -> ASGIApp:
        # The gate answers every error, so FastAPI's five layers for that would only cost time.
        return Gate(self.router, self.state.services.settings.access_log)


def create_app() -> FastAPI:
    settings = Settings()
    store = Store(settings.database_url)

    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        sys.setswitchinterval(_SWITCH_SECONDS)
        # What was loaded at start is never garbage, and looking through it paused requests 50 ms.
        gc.freeze()
        _on_stop_signal(store.hub.close)
        async with store.running():
            yield

    app = _App(
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    # Flat, with the busiest first, since routes are tried in order.
    app.router.routes[:0] = [*ROUTES, *pages.routes()]
    app.state.services = Services(settings, store, RateLimits(settings.rate_limit))
    return app
