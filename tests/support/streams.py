"""Readers of the event stream, and threads that write events for them."""

import json
import socket
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from urllib.parse import urlsplit

import httpx

from tests.support.callers import http
from tests.support.servers import wait_until


class Stream:
    """An open `/events/stream`. Iterating gives its events until the server ends it."""

    def __init__(self, caller, client=http, **params):
        url = f"{caller.url}/events/stream"
        request = client.build_request("GET", url, params=params, headers=caller.headers)
        self.response = client.send(request, stream=True)
        assert self.response.status_code == 200, self.response.read()
        self._events = self._read()

    def _read(self):
        fields = {}
        for line in self.response.iter_lines():
            name, _, value = line.partition(": ")
            fields[name] = value
            if not line and "data" in fields:
                event = json.loads(fields["data"])
                assert fields["id"] == str(event["seq"])
                fields = {}
                yield event

    def __iter__(self):
        return self._events

    def __next__(self):
        return next(self._events)

    def until(self, seq):
        """The events up to `seq`, which must come."""
        heard = [next(self)]
        while heard[-1]["seq"] < seq:
            heard.append(next(self))
        return heard

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.response.close()


def seqs(events):
    return [event["seq"] for event in events]


def raw_request(caller, line, headers=None, body=b""):
    """Sends a request on a socket that takes in little, and leaves the answer unread."""
    address, connection = urlsplit(caller.url), socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    connection.settimeout(60)
    connection.connect((address.hostname, address.port))
    fields = {"Host": address.netloc, **caller.headers, **(headers or {})}
    head = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
    connection.sendall(f"{line} HTTP/1.1\r\n{head}\r\n".encode() + body)
    return connection


def stalled_listener(gm):
    """A listener with far more to read than the sockets between it and the server can hold."""
    after = gm.get("/me")["last_seq"]
    roll = gm.post("/rolls", {"actor": {"dice": 200}, "opponent": {"dice": 200}})
    # Each event carries the whole roll, and its action three times over.
    for count in range(300):
        gm.patch(f"/rolls/{roll['id']}", {"action": f"{count:04}" + "🎲" * 1996})
    connection = raw_request(gm, f"GET /events/stream?after={after}")
    with closing(connection.makefile("rb")) as answer:
        assert b" 200 " in answer.readline()
    return connection


class Writers:
    """Threads that each grant Hero Points and spend them on rolls, retrying as a client should."""

    def __init__(self, gm, hero):
        self.acknowledged, self.statuses, self.stopped = [], set(), threading.Event()
        self._gm, self._hero = gm, hero

    def _insist(self, path, body):
        keyed = self._gm.sending({"Idempotency-Key": uuid.uuid4().hex})

        def answered():
            with suppress(httpx.TransportError):
                response = keyed.send("POST", path, body)
                self.statuses.add(response.status_code)
                return response.status_code != 503 and response

        return wait_until(answered).raise_for_status().json()

    def run(self):
        hero_id = self._hero["id"]
        while not self.stopped.is_set():
            grant = {"counter": "hero_points", "delta": 1}
            self._insist(f"/characters/{hero_id}/adjustments", grant)
            actor = {"character_id": hero_id, "ability": "aim", "hero_points": 1}
            self.acknowledged.append(self._insist("/rolls", {"actor": actor}))

    def wait_for_more(self, count=10):
        enough = len(self.acknowledged) + count
        wait_until(lambda: len(self.acknowledged) >= enough)


@contextmanager
def writing(gm, hero, threads=4):
    writers = Writers(gm, hero)
    with ThreadPoolExecutor(threads) as pool:
        running = [pool.submit(writers.run) for _ in range(threads)]
        try:
            yield writers
        finally:
            writers.stopped.set()
    for each in running:
        each.result()
