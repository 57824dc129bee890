"""How soon a roll reaches the last listener at its table. wrk cannot hold streams, so this does."""

import resource
import selectors
import socket
import statistics
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import partial
from itertools import cycle, islice
from typing import Any

from bench.rig import DATABASES, Rig, megabytes
from tests.support.callers import start_campaign

CAMPAIGNS = 200
LISTENERS_EACH = 5
ROLLS_EACH_ROUND = 600


class Table:
    """A campaign, with each of its members on a stream."""

    def __init__(self, server: Any) -> None:
        self._gm = start_campaign(server.url, "hits")
        members = [self._gm, *(self._gm.invite(f"P{n}") for n in range(1, LISTENERS_EACH))]
        self._selector = selectors.DefaultSelector()
        for member in members:
            stream = socket.create_connection(("127.0.0.1", server.port), 30)
            asked = (
                f"GET /events/stream HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {member.token}"
            )
            stream.sendall(f"{asked}\r\n\r\n".encode())
            if not stream.recv(4096).startswith(b"HTTP/1.1 200"):
                raise RuntimeError("A stream was refused.")
            self._selector.register(stream, selectors.EVENT_READ, stream)

    def roll(self) -> float:
        """Milliseconds from the answer until every listener has the roll."""
        roll_id = self._gm.post("/rolls", {"actor": {"dice": 9}, "difficulty": 3})["id"].encode()
        answered = time.perf_counter()
        waiting = {key.data: b"" for key in self._selector.get_map().values()}
        while waiting:
            ready = self._selector.select(30)
            if not ready:
                raise RuntimeError("An event was lost.")
            for key, _ in ready:
                received = waiting.pop(key.data, roll_id) + (chunk := key.data.recv(65536))
                if not chunk:
                    raise RuntimeError("A listener was dropped.")
                if roll_id not in received:
                    waiting[key.data] = received
        return (time.perf_counter() - answered) * 1000

    def close(self) -> None:
        for key in self._selector.get_map().values():
            key.data.close()
        self._selector.close()


def _p99(tables: Sequence[Table]) -> float:
    delays = [table.roll() for table in islice(cycle(tables), ROLLS_EACH_ROUND)]
    return statistics.quantiles(delays, n=100)[-1]


def listeners(rig: Rig) -> None:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 10_240), most_files))
    for kind in DATABASES:
        with ExitStack() as stack:
            busy, quiet = (stack.enter_context(rig.service(rig.database(kind))) for _ in range(2))
            idle = megabytes(busy)
            many = [stack.enter_context(closing(Table(busy))) for _ in range(CAMPAIGNS)]
            one = [stack.enter_context(closing(Table(quiet)))]
            work = f"p99 to the last of a table's listeners, 1,000 open on {kind}, against 5"
            rig.compare(work, "ms", partial(_p99, many), partial(_p99, one))
            rig.memory.append((f"an idle worker on {kind}", idle))
            rig.memory.append((f"more with 1,000 listeners on {kind}", megabytes(busy) - idle))
