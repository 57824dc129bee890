"""Stored rolls, in a new campaign and in a very old one."""

import json
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from bench.campaigns import from_sheet
from bench.load import Request, drive, median_ms
from bench.rig import DATABASES, Rig, megabytes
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


def _long_campaign(url: str, count: int) -> Iterator[dict[str, Any]]:
    """An export that repeats three real rolls: the player's, the GM's and another player's."""
    party = Party(url, "totals")
    party.ana.post("/rolls", from_sheet(party.hero["id"]))
    party.gm.post("/rolls", {**from_sheet(party.hero["id"]), "visibility": "gm"})
    party.ben.post("/rolls", {"actor": {"dice": 9}, "difficulty": 25, "visibility": "private"})
    export = party.gm.send("GET", "/campaign/export").text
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


def _write_export(rig: Rig, count: int) -> Path:
    path = rig.folder() / "campaign.jsonl"
    with rig.service() as server, path.open("w") as file:
        file.writelines(json.dumps(line) + "\n" for line in _long_campaign(server.url, count))
    return path


def _import(server: Any, export: Path) -> Any:
    with export.open("rb") as file:
        answer = http.post(f"{server.url}/campaigns/import", content=file, timeout=None)
    return Caller(server.url, answer.raise_for_status().json()["token"])


def _requests(gm: Any) -> dict[str, Request]:
    hero = gm.get("/characters")["items"][0]
    token = gm.post(f"/members/{hero['owner_id']}/token")["token"]
    after = gm.get("/me")["last_seq"] - _NEWEST
    # The roll comes last, as it changes what the others would read.
    return {
        "a player's page of rolls": Request("/rolls", None, token),
        "a feed resume": Request(f"/events?after={after}", None, token),
        "a roll": Request("/rolls", from_sheet(hero["id"]), token),
    }


def age(rig: Rig) -> None:
    exports = [_write_export(rig, count) for count in (100_000, 10_000)]
    for kind in DATABASES:
        with ExitStack() as stack:
            old, young = (stack.enter_context(rig.service(rig.database(kind))) for _ in exports)
            idle = megabytes(old)
            gms = [_import(old, exports[0]), _import(young, exports[1])]
            with http.stream("GET", f"{old.url}/campaign/export", headers=gms[0].headers) as export:
                lines = sum(chunk.count(b"\n") for chunk in export.raise_for_status().iter_raw())
            if lines < 200_000:
                raise RuntimeError("The export is not whole.")
            most = megabytes(old, "VmHWM") - idle
            rig.memory.append((f"more to import and export 100,000 rolls on {kind}", most))
            in_old, in_young = map(_requests, gms)
            for work in in_old:
                rig.compare(
                    f"{work} at 100,000 rolls on {kind}, against 10,000",
                    "ms",
                    partial(median_ms, old.url, in_old[work]),
                    partial(median_ms, young.url, in_young[work]),
                )
