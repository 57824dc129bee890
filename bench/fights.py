"""Rolls against many opponents."""

from functools import partial
from typing import Any

from bench.campaigns import from_sheet
from bench.load import Request, median_ms
from bench.rig import DATABASES, Rig
from tensided.core import limits
from tests.support.callers import Party


def _thugs(party: Any, count: int, dodge: int) -> list[Any]:
    sheet = {"abilities": {"dodge": dodge}, "defense": "dodge"}
    return [party.npc(f"Thug {n}", sheet=sheet)["id"] for n in range(count)]


def defences(rig: Rig) -> None:
    for kind in DATABASES:
        with rig.service(rig.database(kind)) as server:
            party = Party(server.url, "totals")
            thugs = _thugs(party, limits.OPPONENTS, dodge=4)
            attack = {"actor": from_sheet(party.hero["id"])["actor"], "intent": "stun"}
            rolls = [
                Request("/rolls", attack | {"opponents": opponents}, party.ana.token)
                for opponents in (thugs, thugs[:1])
            ]
            work = f"a stored roll against 20 standing defences on {kind}, against one"
            rig.compare(work, "ms", *(partial(median_ms, server.url, each) for each in rolls))


def largest_roll(party: Any) -> dict[str, Any]:
    """A request with as many opponents and dice as a roll may have."""
    dice = (limits.DICE_IN_ROLL - limits.DICE) // limits.OPPONENTS
    actor = {"character_id": party.hero["id"], "dice": limits.DICE}
    return {"actor": actor, "opponents": _thugs(party, limits.OPPONENTS, dice), "intent": "stun"}
