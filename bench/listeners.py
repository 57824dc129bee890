"""How soon a roll reaches the last listener at its table. wrk cannot hold streams, so this does."""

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
ROLLS_EACH_ROUND = 400


class Table:
    """Members of one campaign, each on a stream."""

    def __init__(self, server: Any, members: Sequence[Any]) -> None:
        self.members = members
        self._port = server.port
        self._selector = selectors.DefaultSelector()

    @classmethod
    def of(cls, server: Any, size: int, game: str = "hits") -> "Table":
        """A new campaign whose members are listening. The first is its GM."""
        gm = start_campaign(server.url, game)
        table = cls(server, [gm, *(gm.invite(f"P{n}") for n in range(1, size))])
        table._listen("")
        table._wait_for(b"HTTP/1.1 200")
        return table

    def _listen(self, query: str) -> None:
        for member in self.members:
            stream = socket.create_connection(("127.0.0.1", self._port), 30)
            headers = f"Host: x\r\nAuthorization: Bearer {member.token}"
            stream.sendall(f"GET /events/stream{query} HTTP/1.1\r\n{headers}\r\n\r\n".encode())
            self._selector.register(stream, selectors.EVENT_READ, stream)

    def _wait_for(self, wanted: bytes, *, then_leave: bool = False) -> None:
        waiting = {key.data: b"" for key in self._selector.get_map().values()}
        while waiting:
            ready = self._selector.select(30)
            if not ready:
                raise RuntimeError("A stream was refused, or an event was lost.")
            for key, _ in ready:
                received = waiting.pop(key.data, wanted) + (chunk := key.data.recv(1 << 18))
                if not chunk:
                    raise RuntimeError("A listener was dropped.")
                if wanted not in received:
                    waiting[key.data] = received[-len(wanted) :]
                elif then_leave:
                    self._selector.unregister(key.data).data.close()

    def roll(self, *, from_request: bool = False) -> float:
        """Milliseconds from the answer, or the request, until every listener has the roll."""
        asked = time.perf_counter()
        roll = self.members[0].post("/rolls", {"actor": {"dice": 9}, "difficulty": 3})
        answered = time.perf_counter()
        self._wait_for(roll["id"].encode())
        return (time.perf_counter() - (asked if from_request else answered)) * 1000

    def catch_up(self, after: int) -> None:
        """Every member resumes from `after`, reads to the end of the log, and leaves."""
        last = self.members[0].get("/me")["last_seq"]
        with closing(self):
            self._listen(f"?after={after}")
            self._wait_for(f"id: {last}\n".encode(), then_leave=True)

    def come_and_go(self) -> None:
        """Every member starts to listen, and then all leave in the same instant."""
        with closing(self):
            self._listen("")
            self._wait_for(b"HTTP/1.1 200")

    def close(self) -> None:
        for key in self._selector.get_map().values():
            key.data.close()
        self._selector.close()


def _p99(tables: Sequence[Table]) -> float:
    delays = [table.roll() for table in islice(cycle(tables), ROLLS_EACH_ROUND)]
    return statistics.quantiles(delays, n=100)[-1]


def listeners(rig: Rig) -> None:
    for kind in DATABASES:
        with ExitStack() as stack:
            busy, quiet = (stack.enter_context(rig.service(rig.database(kind))) for _ in range(2))
            idle = megabytes(busy)
            many = [
                stack.enter_context(closing(Table.of(busy, LISTENERS_EACH)))
                for _ in range(CAMPAIGNS)
            ]
            one = [stack.enter_context(closing(Table.of(quiet, LISTENERS_EACH)))]
            work = f"p99 to the last of a table's listeners, 1,000 open on {kind}, against 5"
            rig.compare(work, "ms", partial(_p99, many), partial(_p99, one))
            rig.memory.append((f"an idle worker on {kind}", idle))
            rig.memory.append((f"more with 1,000 listeners on {kind}", megabytes(busy) - idle))


def _median(table: Table) -> float:
    return statistics.median(table.roll(from_request=True) for _ in range(15))


def _table(server: Any, size: int, game: str) -> closing[Table]:
    table = Table.of(server, size, game)
    for player in table.members[1:] if game == "totals" else ():
        player.post("/characters", {"name": "Hero"})
    return closing(table)


def audience(rig: Rig) -> None:
    for kind in DATABASES:
        with rig.service(rig.database(kind)) as server:
            for game, who in (("hits", "listeners"), ("totals", "listeners with heroes")):
                with _table(server, 200, game) as full, _table(server, LISTENERS_EACH, game) as few:
                    work = f"a roll to the last of one table's 200 {who} on {kind}, against 5"
                    rig.compare(work, "ms", partial(_median, full), partial(_median, few))
