"""uvicorn's HTTP connection, with two changes that no option and no ASGI app can make.

The base class is not part of uvicorn's documented API, so pyproject.toml allows one minor version
of uvicorn, and tests/hosting/test_connections.py covers both changes.
"""

import asyncio

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

_STALL_SECONDS = 10
_STALL_SECONDS_WHEN_STOPPING = 1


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


class Connection(_IgnoresUpgrades):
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
