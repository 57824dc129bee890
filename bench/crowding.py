"""A quiet campaign's delays while another one does the heaviest things that the limits allow."""

import json
import statistics
import subprocess
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from itertools import cycle
from typing import Any

from bench.campaigns import NUMBER, from_sheet, players_of, repeated, with_full_sheet
from bench.fights import largest_roll
from bench.listeners import Table
from bench.load import Request, median_ms
from bench.rig import DATABASES, Rig
from tensided.core import limits
from tests.support.callers import Party, start_campaign
from tests.support.servers import ROOT

# Sets a campaign up, and gives one round of its heavy work. Any refusal stops the run.
Load = Callable[[Any], Iterator[Callable[[], object]]]
LOADS: dict[str, Load] = {}


def load(name: str) -> Callable[[Load], Load]:
    return lambda set_up: LOADS.setdefault(name, set_up)


def _at_once(count: int, work: Callable[[], object]) -> None:
    with ThreadPoolExecutor(count) as threads:
        for each in [threads.submit(work) for _ in range(count)]:
            each.result()


def _fetch(caller: Any, path: str, **query: object) -> None:
    """The answer is not parsed, which would take a core from the server."""
    caller.send("GET", path, **query).raise_for_status()


def _with_open_rolls(url: str) -> Any:
    party = with_full_sheet(url)
    for _ in range(100):
        path = f"/characters/{party.hero['id']}/adjustments"
        party.gm.post(path, {"counter": "hero_points", "delta": 1})
    for _ in range(100):
        party.gm.post("/rolls", {"actor": {"character_id": party.hero["id"], "ability": "aim"}})
    return party.gm


@load("five streams catching up on 100 full-sheet rolls")
def _streams(server: Any) -> Iterator[Callable[[], object]]:
    gm = _with_open_rolls(server.url)
    yield lambda: Table(server, [gm] * 5).catch_up(0)


@load("four lists of those rolls at once")
def _lists(server: Any) -> Iterator[Callable[[], object]]:
    yield partial(_at_once, 4, partial(_fetch, _with_open_rolls(server.url), "/rolls", limit=200))


@load("pages of events of a roll with 99 spends")
def _spends(server: Any) -> Iterator[Callable[[], object]]:
    party = with_full_sheet(server.url)
    roll = party.gm.post("/rolls", {"actor": {"character_id": party.hero["id"], "dice": 9}})
    for _ in range(99):
        party.gm.post(f"/rolls/{roll['id']}/spends", {"kind": "hero_point"})
    yield partial(_fetch, party.gm, "/events", after=0, limit=200)


def _with_characters(url: str, advantages: int, *, held: bool = True) -> Any:
    gm = start_campaign(url, "totals")
    made = [gm.post("/characters", {"name": f"Extra {n}"})["id"] for n in range(200)]
    for n in range(advantages):
        holder = made[n % len(made)] if held else None
        gm.post("/advantages", {"name": f"Advantage {n}", "dice": 2, "holder_id": holder})
    return gm


@load("lists of 200 characters, with unheld Advantages at their limit")
def _advantages(server: Any) -> Iterator[Callable[[], object]]:
    gm = _with_characters(server.url, limits.ADVANTAGES, held=False)
    yield partial(_fetch, gm, "/characters", limit=200)


@load("200 listeners, and 2 rolls a second")
def _listening(server: Any) -> Iterator[Callable[[], object]]:
    with closing(Table.of(server, limits.MEMBERS)) as table:
        yield lambda: time.sleep(max(0.5 - table.roll() / 1000, 0))


@load("200 listeners resuming 100 events behind")
def _resuming(server: Any) -> Iterator[Callable[[], object]]:
    with closing(Table.of(server, limits.MEMBERS)) as table:
        gm = table.members[0]
    after = gm.get("/me")["last_seq"]
    for _ in range(100):
        gm.post("/rolls", {"actor": {"dice": 9}, "difficulty": 3})
    yield lambda: Table(server, table.members).catch_up(after)


@load("200 listeners connecting, and all leaving at once")
def _leaving(server: Any) -> Iterator[Callable[[], object]]:
    with closing(Table.of(server, limits.MEMBERS)) as table:
        members = table.members
    yield lambda: Table(server, members).come_and_go()


@load("new owners for a hero with 1,000 private rolls, among 199 players")
def _owners(server: Any) -> Iterator[Callable[[], object]]:
    party = Party(server.url, "totals")
    for n in range(limits.MEMBERS - 3):
        party.gm.invite(f"P{n}")
    private = from_sheet(party.hero["id"]) | {"visibility": "private"}
    gm = repeated(party.gm, 1000, lambda: party.gm.post("/rolls", private))
    path, owners = f"/characters/{gm.get('/characters')['items'][0]['id']}", cycle(players_of(gm))
    yield lambda: gm.patch(path, {"owner_id": next(owners)})


@load("the removal of the owner of 5,000 characters")
def _removal(server: Any) -> Iterator[Callable[[], object]]:
    first = start_campaign(server.url, "totals")
    owned = {"name": f"Thug {NUMBER}", "owner_id": first.invite("Ana").id}
    gm = repeated(first, limits.CHARACTERS, lambda: first.post("/characters", owned))
    owners = players_of(gm)
    yield lambda: gm.delete(f"/members/{owners.pop()}") if owners else time.sleep(0.1)


@load("the last of 5,000 characters with 15 kB of notes being made")
def _notes(server: Any) -> Iterator[Callable[[], object]]:
    first, body = start_campaign(server.url, "totals"), {"name": "Thug", "notes": "x" * 15_000}
    gm = repeated(first, limits.CHARACTERS - 1, lambda: first.post("/characters", body))
    yield lambda: gm.delete(f"/characters/{gm.post('/characters', body)['id']}")


@load("full-sheet adjustments with an `Idempotency-Key`")
def _keyed(server: Any) -> Iterator[Callable[[], object]]:
    party = with_full_sheet(server.url)
    path, body = f"/characters/{party.hero['id']}/adjustments", {"counter": "stun", "delta": 1}
    yield lambda: party.gm.sending({"Idempotency-Key": uuid.uuid4().hex}).post(path, body)


@load("the largest roll being made, and its events read")
def _largest(server: Any) -> Iterator[Callable[[], object]]:
    party = with_full_sheet(server.url)
    body = largest_roll(party)

    def roll_and_read() -> None:
        party.gm.send("POST", "/rolls", body).raise_for_status()
        _fetch(party.gm, "/events", after=0, limit=200)

    yield roll_and_read


@load("the largest roll's odds")
def _odds(server: Any) -> Iterator[Callable[[], object]]:
    party = with_full_sheet(server.url)
    body = largest_roll(party)
    yield lambda: party.gm.send("POST", "/rolls/preview", body).raise_for_status()


def _quiet_delays(server: Any, quiet: Any, seconds: float, work: Callable[[], object]) -> Any:
    """Milliseconds for each "read" and "roll", while `work` is done over and over."""
    roll = json.dumps(from_sheet(quiet.hero["id"]))
    command = [sys.executable, "-m", "bench.quiet_client", str(server.port), quiet.ana.token, roll]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=ROOT, stdin=pipe, stdout=pipe) as client:
        assert client.stdout
        client.stdout.readline()
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            work()
        return json.loads(client.communicate()[0])


def _p99(delays: list[float]) -> float:
    return statistics.quantiles(delays, n=100, method="inclusive")[-1]


def crowding(rig: Rig) -> None:
    seconds = 2 * rig.seconds
    for kind in DATABASES:
        with rig.service(rig.database(kind)) as server:
            measure = partial(_quiet_delays, server, Party(server.url, "totals"))
            for name, set_up in LOADS.items():
                with contextmanager(set_up)(server) as work:
                    alone = measure(seconds / 2, partial(time.sleep, 0.1))
                    beside = measure(seconds, work)
                for request, delays in beside.items():
                    row = f"a quiet {request}'s p99 on {kind}, beside {name}"
                    note = f"longest {max(delays):.0f} ms"
                    rig.report(row, "ms", _p99(delays), _p99(alone[request]), note)


def listing(rig: Rig) -> None:
    for kind in DATABASES:
        with rig.service(rig.database(kind)) as server:
            lists = [
                partial(median_ms, server.url, Request("/characters?limit=200", None, gm.token))
                for gm in (_with_characters(server.url, count) for count in (limits.ADVANTAGES, 0))
            ]
            work = f"200 characters with Advantages at their limit on {kind}, against none"
            rig.compare(work, "ms", *lists)
