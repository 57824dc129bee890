"""Stored rolls, in a new campaign and in a very old one."""

import json
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from bench.campaigns import NUMBER, from_sheet, players_of, repeated, sign_in
from bench.load import Request, drive, median_ms
from bench.rig import DATABASES, Rig, megabytes
from tensided.core import limits
from tests.support.callers import Caller, Party, http

CONNECTIONS = 8
# The player sees this many of the oldest rolls, then none until one in twenty of the newest.
_OLDEST_SEEN = 100
_NEWEST = 400


def rolls(rig: Rig) -> None:
    for kind in DATABASES:
        with (
            rig.service(rig.database(kind)) as server,
            rig.baseline("one_row", rig.database(kind)) as baseline,
        ):
            parties = [Party(server.url, "totals") for _ in range(CONNECTIONS)]
            requests = [Request("/rolls", from_sheet(p.hero["id"]), p.ana.token) for p in parties]

            def rate(url: str, requests: list[Request] = requests) -> float:
                return drive(url, requests, CONNECTIONS, rig.seconds).per_second

            work = f"a stored roll on {kind}, against committing one row"
            rig.compare(work, "/s", partial(rate, server.url), partial(rate, baseline))


def _hero(gm: Any) -> Any:
    return gm.get("/characters", limit=1)["items"][0]


def _long_campaign(url: str, count: int, characters: int) -> Iterator[dict[str, Any]]:
    """An export that repeats three real rolls: the player's, the GM's and another player's."""
    party = Party(url, "totals")
    gm = repeated(party.gm, characters - 1, lambda: party.npc(f"Thug {NUMBER}"))
    ana, ben = (sign_in(gm, each) for each in players_of(gm))
    climb = from_sheet(_hero(gm)["id"]) | {"action": "climbs the wall"}
    ana.post("/rolls", climb)
    gm.post("/rolls", climb | {"visibility": "gm"})
    ben.post("/rolls", {"actor": {"dice": 9}, "difficulty": 25, "visibility": "private"})
    export = gm.send("GET", "/campaign/export").text
    header, campaign, *records, _ = map(json.loads, export.splitlines())
    made = [each for each in records if each["type"] == "roll"]
    logged = [each for each in records if each.get("kind") == "roll.created"]
    others = [each for each in records if each not in made + logged]
    start = campaign["last_seq"] - len(logged)
    yield from (header, campaign | {"last_seq": start + count}, *others)
    for n in range(count):
        seen = n < _OLDEST_SEEN or (n >= count - _NEWEST and n % 20 == 0)
        pick, seq = 0 if seen else 1 + n % 2, start + 1 + n
        yield made[pick] | {"id": f"roll-{n}", "position": seq}
        yield logged[pick] | {"roll_id": f"roll-{n}", "seq": seq}
    yield {"type": "end", "records": len(others) + 2 * count}


def _write_export(rig: Rig, count: int, characters: int) -> Path:
    path = rig.folder() / "campaign.jsonl"
    with rig.service() as server, path.open("w") as file:
        file.writelines(
            json.dumps(line) + "\n" for line in _long_campaign(server.url, count, characters)
        )
    return path


def _import(server: Any, export: Path) -> Any:
    with export.open("rb") as file:
        answer = http.post(f"{server.url}/campaigns/import", content=file, timeout=None)
    return Caller(server.url, answer.raise_for_status().json()["token"])


def _lookups(gm: Any) -> dict[str, Request]:
    typed = {"character_id": _hero(gm)["id"], "command": "aim vs thug 00"}
    return {
        "completing a character's name": Request("/rolls/command/complete", typed, gm.token),
        "a search that finds a page": Request("/rolls?q=WALL", None, gm.token),
        "a search that finds nothing": Request("/rolls?q=dragon", None, gm.token),
    }


def _play(gm: Any) -> dict[str, Request]:
    hero = _hero(gm)
    token = sign_in(gm, hero["owner_id"]).token
    after = gm.get("/me")["last_seq"] - _NEWEST
    # The roll comes last, as it changes what the others would read.
    return {
        "a player's page of rolls": Request("/rolls", None, token),
        "a feed resume": Request(f"/events?after={after}", None, token),
        "a roll": Request("/rolls", from_sheet(hero["id"]), token),
    }


def age(rig: Rig) -> None:
    sizes = [(100_000, limits.CHARACTERS), (10_000, 50), (1_000, 50)]
    exports = [_write_export(rig, *size) for size in sizes]
    for kind in DATABASES:
        with ExitStack() as stack:
            servers = [stack.enter_context(rig.service(rig.database(kind))) for _ in exports]
            idle = megabytes(servers[0])
            old, young, small = map(_import, servers, exports)
            with http.stream("GET", f"{old.url}/campaign/export", headers=old.headers) as export:
                lines = sum(chunk.count(b"\n") for chunk in export.raise_for_status().iter_bytes())
            if lines < 200_000:
                raise RuntimeError("The export is not whole.")
            most = megabytes(servers[0], "VmHWM") - idle
            rig.memory.append((f"more to import and export 100,000 rolls on {kind}", most))
            for requests, other, size in (
                (_lookups, small, "1,000 and 50 characters"),
                (_play, young, "10,000"),
            ):
                in_other = requests(other)
                for work, request in requests(old).items():
                    rig.compare(
                        f"{work} at 100,000 rolls on {kind}, against {size}",
                        "ms",
                        partial(median_ms, old.url, request),
                        partial(median_ms, other.url, in_other[work]),
                    )
