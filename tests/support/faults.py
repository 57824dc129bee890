"""A proxy that injects faults: one for each request, until its list is used up."""

import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

from tests.support.callers import http


class Exchange(BaseHTTPRequestHandler):
    def serve(self):
        self.at = time.monotonic()
        self.body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.seen.append(self)
        with suppress(ConnectionError, httpx.TransportError):
            (self.server.faults.pop(0) if self.server.faults else relay)(self)

    do_GET = do_POST = do_PATCH = do_DELETE = serve

    def upstream(self):
        url, headers = self.server.target + self.path, dict(self.headers)
        return http.stream(self.command, url, headers=headers, content=self.body)

    def begin(self, status, headers):
        self.send_response(status)
        for name in (
            "content-type",
            "content-length",
            "content-encoding",
            "retry-after",
            "location",
        ):
            if name in headers:
                self.send_header(name, headers[name])
        self.end_headers()

    def log_message(self, *_):
        pass


class Proxy(ThreadingHTTPServer):
    def __init__(self, target, *faults):
        super().__init__(("127.0.0.1", 0), Exchange)
        self.target, self.faults, self.seen = target, list(faults), []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


def relay(exchange):
    with exchange.upstream() as response:
        exchange.begin(response.status_code, response.headers)
        for chunk in response.iter_raw():
            exchange.wfile.write(chunk)


def drop(exchange):
    """The server does the work, and the client hears nothing."""
    with exchange.upstream() as response:
        assert response.is_success, response.read()


def hang(exchange):
    drop(exchange)
    # Returns when the client gives up.
    exchange.rfile.read()


def rewrite(change):
    """No length is sent, so a shortened body looks whole to HTTP."""

    def fault(exchange):
        with exchange.upstream() as response:
            exchange.begin(response.status_code, {"content-type": response.headers["content-type"]})
            exchange.wfile.write(change(response.read()))

    return fault


halve = rewrite(lambda body: body[: len(body) // 2])


def answer(status, body, headers=()):
    def fault(exchange):
        exchange.begin(status, {"content-type": "text/html", **dict(headers)})
        exchange.wfile.write(body.encode())

    return fault


def refuse(status, code, wait):
    body = json.dumps({"status": status, "code": code, "detail": "Later."})
    return answer(status, body, {"content-type": "application/problem+json", "retry-after": wait})


def gateway_timeout(exchange):
    drop(exchange)
    answer(504, "<h1>Gateway Timeout</h1>")(exchange)


def break_stream(after_events, then=lambda exchange: None):
    """Passes whole events a byte at a time, and the next one all but for its last line break."""

    def fault(exchange):
        with exchange.upstream() as response:
            exchange.begin(response.status_code, response.headers)
            frames, chunks = [b""], response.iter_raw()
            while after_events and len(frames) <= after_events + 1:
                frames[-1:] = (frames[-1] + next(chunks)).split(b"\n\n")
            for byte in b"\n\n".join(frames[: after_events + 1]) + b"\n":
                exchange.wfile.write(bytes([byte]))
        then(exchange)

    return fault
