"""Puts the service together."""

import asyncio
import gc
import signal
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import cache
from typing import Any

from fastapi import FastAPI
from fastapi.middleware.asyncexitstack import AsyncExitStackMiddleware
from starlette.middleware.exceptions import ExceptionMiddleware
from starlette.types import ASGIApp

from tensided.api import (
    campaigns,
    characters,
    commands,
    events,
    openapi,
    pages,
    rolls,
    scenes,
    stateless,
    transfer,
)
from tensided.api.callers import Services
from tensided.api.errors import HANDLERS
from tensided.api.middleware import CommonMiddleware
from tensided.api.rate_limits import RateLimits
from tensided.api.routing import Route, with_shortcuts
from tensided.settings import Settings
from tensided.store import switching
from tensided.store.store import Store

# The first match wins, so `/rolls/command/preview` must come before `/rolls/{id}/preview`.
ROUTES = [
    route
    for group in (stateless, commands, rolls, scenes, events, characters, campaigns, transfer)
    for route in group.router.routes
    if isinstance(route, Route)
]
# More than a large page holds, so that building one sets off no garbage collection.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


@cache
def document() -> dict[str, Any]:
    return openapi.document(ROUTES)


def _on_stop_signal(action: Callable[[], None]) -> None:
    """uvicorn waits for open requests before it tells the app to stop, and a stream never ends."""
    if threading.current_thread() is not threading.main_thread():
        return
    loop = asyncio.get_running_loop()
    # Windows sends SIGBREAK for Ctrl+Break.
    for number in {signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGBREAK", signal.SIGTERM)}:
        if callable(handler := signal.getsignal(number)):

            def stop(*received: Any, handler: Callable[..., Any] = handler) -> None:
                loop.call_soon_threadsafe(action)
                handler(*received)

            signal.signal(number, stop)


class _App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        return document()

    def build_middleware_stack(self) -> ASGIApp:
        """FastAPI's own stack, with `CommonMiddleware` in place of its outer layers."""
        handlers: dict[Any, Any] = self.exception_handlers
        app: ASGIApp = ExceptionMiddleware(AsyncExitStackMiddleware(self.router), handlers)
        for middleware, args, kwargs in reversed(self.user_middleware):
            app = middleware(app, *args, **kwargs)
        if not self.user_middleware and handlers == self.state.own_handlers:
            app = with_shortcuts(self.routes, app)
        return CommonMiddleware(app, self.state.services.settings.access_log)


def create_app() -> FastAPI:
    settings = Settings()
    store = Store(settings.database_url)

    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        switching.set_interval()
        # What was loaded at start is never garbage, and scanning it would pause requests 50 ms.
        gc.freeze()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        _on_stop_signal(store.notifier.close)
        async with store.running():
            yield

    app = _App(
        lifespan=lifespan,
        exception_handlers=dict(HANDLERS.items()),
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    # `include_router` works too, but would send every request through FastAPI's dependency solver.
    app.router.routes[:0] = [*(route.bound_to(app) for route in ROUTES), *pages.routes()]
    app.state.own_handlers = dict(app.exception_handlers)
    app.state.services = Services(settings, store, RateLimits(settings.rate_limit))
    return app
