"""A roll in stored format 1, which has columns for an actor and one opponent."""

from typing import Any

from tensided.campaign.game import Game
from tensided.campaign.rolls.records import RollRecord, Side
from tensided.campaign.rolls.results import show_side

Json = dict[str, Any]

_RULES: dict[str, Json] = {
    "hits": {
        "hit_on": 7,
        "double_on": 10,
        "dice_cap": 12,
        "dice_per_automatic_hit": 2,
        "max_edges": 2,
        "edge_dice": 2,
    },
    "totals": {"success_step": 10, "reroll_keeps": "new", "max_spends": 100},
}
_TERMS = ("intent", "ties", "target_id", "advantage")
_SIDE_EXTRAS = ("late_boosts", "answer_owed", "setback_answer")
COLUMNS = (
    *("id", "position", "version", "status", "author_id", "created_at", "visibility", "secret"),
    *("action", "intent", "difficulty", "ties", "target_id", "advantage"),
    *("actor_id", "opponent_id", "actor", "opponent", "ledger"),
)


def _throw(old: Json) -> Json:
    """Format 1 has each die with the faces that it has shown. They go to what drew them."""
    drawn = [[*die.get("replaced", ()), die["face"]] for die in old["dice"]]
    count = int(old["pool"]["dice"])
    faces, spends = [drawn[place].pop(0) for place in range(count)], []
    for spend in old.get("spends", ()):
        if spend["when"] == "after":
            added = int(spend.get("dice", spend["kind"] == "drama_trait"))
            places = [int(spend["die"])] if "die" in spend else []
            places += range(count, count := count + added)
            kept = {name: value for name, value in spend.items() if name != "when"}
            spends.append(kept | {"dice": added, "faces": [drawn[each].pop(0) for each in places]})
    if any(drawn):
        raise ValueError("a face that nothing drew")
    return {
        "sources": old["pool"]["sources"],
        "faces": faces,
        "score": old["score"],
        "origin": old["dice_from"],
        "spends": spends,
    }


def _side(role: str, old: Json, character_id: str | None) -> Json:
    side = {name: value for name, value in old.items() if name not in _SIDE_EXTRAS}
    if "throw" in old:
        side["throw"] = _throw(old["throw"])
    extras = {name: old[name] for name in _SIDE_EXTRAS if name in old}
    return side | {"role": role, "character_id": character_id, "payments": [], "extras": extras}


def read_roll(game: str, old: Json) -> Json:
    new = {name: value for name, value in old.items() if value is not None}
    ledger = new.pop("ledger")
    sides = [
        _side(role, new.pop(role), new.pop(f"{role}_id", None))
        for role in ("actor", "opponent")
        if role in new
    ]
    # The ledger did not say which side paid. A character on both sides pays as the actor.
    paying = {side["character_id"]: side for side in reversed(sides)}
    for payment in ledger.get("payments", ()):
        paying[payment["character_id"]]["payments"].append(payment)
    for loan in ledger.get("loans", ()):
        paying[loan["character_id"]]["extras"].setdefault("loans", []).append(loan["name"])
    if "advantages_used" in ledger:
        sides[0]["extras"]["advantages_used"] = ledger["advantages_used"]
    extras = {name: new.pop(name) for name in _TERMS if name in new}
    if "advantage_id" in ledger:
        extras["advantage_id"] = ledger["advantage_id"]
    effects = [ledger["effect"]] if "effect" in ledger else []
    return new | {"rules": _RULES[game], "sides": sides, "extras": extras, "effects": effects}


def _write_side(game: Game, roll: RollRecord, side: Side) -> Json:
    old: Json = {"name": side.name, "fixed": side.fixed}
    if side.throw:
        old["throw"] = show_side(game, roll.rules, Side(side.role, throw=side.throw))
    old |= {name: side.extras.get(name) for name in _SIDE_EXTRAS}
    return {name: value for name, value in old.items() if value is not None}


def write_roll(game: Game, roll: RollRecord) -> Json:
    ledger = {
        "payments": [each for side in roll.sides for each in side.payments],
        "advantages_used": [
            each for side in roll.sides for each in side.extras.get("advantages_used", ())
        ],
        "loans": [
            {"character_id": side.character_id, "name": name}
            for side in roll.sides
            for name in side.extras.get("loans", ())
        ],
        "effect": next(iter(roll.effects), None),
        "advantage_id": roll.extras.get("advantage_id"),
    }
    old = vars(roll) | roll.extras | {"ledger": {k: v for k, v in ledger.items() if v}}
    for side in roll.sides:
        old |= {side.role: _write_side(game, roll, side), f"{side.role}_id": side.character_id}
    return {name: old.get(name) for name in COLUMNS}
