"""uvicorn's HTTP connection, with three changes that no option and no ASGI app can make.

The base class is not part of uvicorn's documented API, so pyproject.toml allows one minor version
of uvicorn, and tests/hosting/test_connections.py covers each change.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from functools import partial

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

_STALL_SECONDS = 10
_STALL_SECONDS_WHEN_STOPPING = 1
# Each pass of the event loop closes one connection, and one more for every so many that wait.
_WAITING_FOR_EACH_CLOSE = 64


class _IgnoresUpgrades(HttpToolsProtocol):
    """Answers a request with `Upgrade` in HTTP/1.1, as RFC 9110 (section 7.8) allows.

    The parser takes such a request to end with its headers, and would lose the body. So the
    request is parsed a second time, without that header.
    """

    def _asks_for_upgrade(self) -> bool:
        return self.parser.should_upgrade() and any(name == b"upgrade" for name, _ in self.headers)

    def on_headers_complete(self) -> None:
        if not self._asks_for_upgrade():
            super().on_headers_complete()

    def on_message_complete(self) -> None:
        if not self._asks_for_upgrade():
            super().on_message_complete()

    def _head_without_upgrade(self) -> bytes:
        version = self.parser.get_http_version().encode()
        lines = [b"%s %s HTTP/%s" % (self.parser.get_method(), self.url, version)]
        lines += [b"%s: %s" % header for header in self.headers if header[0] != b"upgrade"]
        return b"\r\n".join([*lines, b"", b""])

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        while data:
            try:
                self.parser.feed_data(data)
                return
            except httptools.HttpParserError:
                self.send_400_response("Invalid HTTP request received.")
                return
            except httptools.HttpParserUpgrade as upgrade:
                # CONNECT stops the parser too, and is refused like any unknown method.
                if not self._asks_for_upgrade():
                    return
                data = self._head_without_upgrade() + data[upgrade.args[0] :]
                self.parser = httptools.HttpRequestParser(self)
                self.parser.set_dangerous_leniencies(lenient_data_after_close=True)


class Line:
    """Runs steps in order, a few in each pass of the event loop."""

    def __init__(self) -> None:
        self._steps: deque[Callable[[], None]] = deque()

    def add(self, step: Callable[[], None]) -> None:
        if not self._steps:
            asyncio.get_running_loop().call_soon(self._advance)
        self._steps.append(step)

    def _advance(self) -> None:
        loop = asyncio.get_running_loop()
        for _ in range(1 + len(self._steps) // _WAITING_FOR_EACH_CLOSE):
            loop.call_soon(self._steps.popleft())
        if self._steps:
            loop.call_soon(self._advance)


class _ClosesInTurn(HttpToolsProtocol):
    """When many clients leave at once, other requests are served between their closes."""

    _closes = Line()

    def eof_received(self) -> bool:  # type: ignore[override]
        self._closes.add(self.transport.close)
        # asyncio would otherwise close it now.
        return True

    def connection_lost(self, exc: Exception | None) -> None:
        if exc is None or self.cycle is None:
            super().connection_lost(exc)
        else:
            # It was reset. Nothing more may be written, but its request can be told later.
            self.cycle.disconnected = True
            self._closes.add(partial(super().connection_lost, exc))


class Connection(_IgnoresUpgrades, _ClosesInTurn):
    """Is dropped when its client stops reading. It would otherwise hold up a shutdown too."""

    _stall_seconds = _STALL_SECONDS
    _timer: asyncio.TimerHandle | None = None

    def _start_timer(self) -> None:
        self._stop_timer()
        unsent = self.transport.get_write_buffer_size()
        self._timer = self.loop.call_later(self._stall_seconds, self._check_progress, unsent)

    def _check_progress(self, unsent_before: int) -> None:
        if 0 < unsent_before <= self.transport.get_write_buffer_size():
            self.transport.abort()
        else:
            self._start_timer()

    def _stop_timer(self) -> None:
        if self._timer is not None:
            self._timer.cancel()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._start_timer()

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._stall_seconds == _STALL_SECONDS:
            self._stop_timer()

    def shutdown(self) -> None:
        self._stall_seconds = _STALL_SECONDS_WHEN_STOPPING
        self._start_timer()
        super().shutdown()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_timer()
        super().connection_lost(exc)
