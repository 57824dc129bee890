"""Completing a command and searching the rolls, in a very large campaign and in a small one."""

from functools import partial
from typing import Any

from bench.campaigns import NUMBER, repeated
from bench.load import Request, median_ms
from bench.rig import DATABASES, Rig
from tensided.core import limits
from tests.support.callers import Party

_ROLLS_FOR_EACH_CHARACTER = 20


def _requests(url: str, characters: int) -> dict[str, Request]:
    party = Party(url, "totals")

    def add_thug() -> None:
        thug = party.npc(f"Thug {NUMBER}")
        for _ in range(_ROLLS_FOR_EACH_CHARACTER):
            roll = {"actor": {"character_id": thug["id"], "dice": 3}, "action": "climbs the wall"}
            party.gm.post("/rolls", roll)

    gm: Any = repeated(party.gm, characters, add_thug)
    hero = gm.get("/characters", limit=1)["items"][0]
    token = gm.post(f"/members/{hero['owner_id']}/token")["token"]
    typed = {"character_id": hero["id"], "command": "aim vs thug 00"}
    return {
        "completing a character's name": Request("/rolls/command/complete", typed, token),
        "a search that finds a page": Request("/rolls?q=WALL", None, token),
        "a search that finds nothing": Request("/rolls?q=dragon", None, token),
    }


def lookups(rig: Rig) -> None:
    for kind in DATABASES:
        with rig.service(rig.database(kind)) as large, rig.service(rig.database(kind)) as small:
            in_large = _requests(large.url, limits.CHARACTERS - 1)
            for work, request in _requests(small.url, 50).items():
                rig.compare(
                    f"{work} at 5,000 characters and 100,000 rolls on {kind}, against 50 and 1,000",
                    "ms",
                    partial(median_ms, large.url, in_large[work]),
                    partial(median_ms, small.url, request),
                )
