"""Example bodies for the OpenAPI document, by operation. The tests send every one."""

from typing import Any

from tensided import stateless
from tensided.wire.requests import ResolveRequest

_HITS_POOL = {
    "attribute": {"name": "body", "rating": 4},
    "approach": {"name": "force", "rating": 3},
    "power": {"name": "Iron Skin", "rating": 2},
    "edges": ["crowbar"],
}
_TOTALS_POOL = {
    "ability": {"name": "aim", "rating": 6},
    "powers": [{"name": "Touch of Fire", "dice": 2}, {"name": "Fire Mastery", "dice": 1}],
    "modifiers": [{"name": "smoke", "flat": -3}],
    "advantages": [{"name": "high ground", "dice": 2}],
    "hero_points": 1,
    "progression": [{"name": "Fire Wall", "dice": 2}],
}
_POOLS = {
    "hits": {"game": "hits", "difficulty": 3, "pool": _HITS_POOL},
    "totals": {"game": "totals", "difficulty": 25, "intent": "stun", "pool": _TOTALS_POOL},
}
_OPPOSED = {
    "hits": {"game": "hits", "actor": {"pool": _HITS_POOL}, "opponent": {"pool": {"dice": 5}}},
    "totals": {
        "game": "totals",
        "actor": {"pool": {"ability": {"name": "aim", "rating": 6}}},
        "opponent": {"pool": {"ability": {"name": "dodge", "rating": 4}}},
    },
}
_MISS = {"game": "totals", "pool": {"dice": 2}, "difficulty": 15, "faces": [2, 8]}
_IMPROVE = {
    "totals": {
        "roll": stateless.resolve(ResolveRequest.model_validate(_MISS)),
        "spend": {"kind": "drama_trait", "name": "Hot-headed"},
    }
}
_COMMANDS = {"hits": {"command": "7h vs 3"}, "totals": {"command": "9d10+2 vs 25 # fire blast"}}
_CHOICES: dict[str, dict[str, Any]] = {
    "hits": {"attribute": "body", "approach": "force", "edges": ["crowbar"]},
    "totals": {"ability": "aim", "powers": ["Touch of Fire"]},
}
_ROLLS = {
    game: {"actor": {"character_id": "CHARACTER_ID", **_CHOICES[game]}, "difficulty": difficulty}
    for game, difficulty in (("hits", 3), ("totals", 25))
}


def _either(body: dict[str, Any]) -> dict[str, Any]:
    return {"hits": body, "totals": body}


EXAMPLES: dict[str, dict[str, Any]] = {
    "resolve": _POOLS,
    "resolve_pool": _POOLS,
    "resolve_opposed": _OPPOSED,
    "improve": _IMPROVE,
    "resolve_command": _COMMANDS,
    "odds_command": _COMMANDS,
    "odds": _POOLS,
    "odds_opposed": _OPPOSED,
    "odds_improve": _IMPROVE,
    "create_campaign": {game: {"name": "Harbour City", "game": game} for game in _POOLS},
    "edit_campaign": _either({"settings": {"players_enter_faces": True}}),
    "add_member": _either({"name": "Ana"}),
    "ensure_member": _either({"external_id": "chat:80351110", "name": "Cleo"}),
    "edit_member": _either({"name": "Ana B."}),
    "create_character": {
        "hits": {
            "name": "Vex",
            "sheet": {
                "attributes": {"body": 4},
                "approaches": {"force": 3},
                "powers": [{"name": "Iron Skin", "rating": 2}],
                "edges": ["crowbar"],
            },
        },
        "totals": {
            "name": "Firebike Mike",
            "sheet": {
                "abilities": {"aim": 6, "dodge": 4},
                "powers": [
                    {"name": "Touch of Fire", "dice": 2, "tags": ["fire"]},
                    {"name": "Fire Mastery", "dice": 1, "boosts": "fire"},
                ],
                "learning": [{"name": "Fire Wall", "dice": 2, "tags": ["fire"]}],
                "drama_traits": ["Hot-headed"],
            },
            "counters": {"hero_points": 2, "progression_tokens": 1},
        },
    },
    "edit_character": {
        "hits": {"sheet": {"approaches": {"fade": 2}}},
        "totals": {"sheet": {"defense": "dodge"}},
    },
    "copy_character": _either({"count": 3}),
    "sync_characters": {
        game: {"items": [{"external_id": "token-7", "name": "Thug", "kind": "npc", "sheet": sheet}]}
        for game, sheet in (
            ("hits", {"attributes": {"body": 3}}),
            ("totals", {"abilities": {"dodge": 3}, "defense": "dodge"}),
        )
    },
    "adjust_counter": {
        "hits": {"counter": "heat", "delta": 1, "reason": "seen on camera"},
        "totals": {"counter": "hero_points", "delta": 1, "reason": "a daring rescue"},
    },
    "grant_advantage": {"totals": {"name": "high ground", "dice": 2}},
    "create_roll": _ROLLS,
    "preview_roll": _ROLLS,
    "roll_command": _COMMANDS,
    "preview_command": _COMMANDS,
    "complete_command": {"hits": {"command": "7h vs h"}, "totals": {"command": "9d10 to st"}},
    "correct_roll": {"hits": {"difficulty": 2}, "totals": {"difficulty": 15}},
    "preview_throw": _CHOICES,
    "throw_side": _CHOICES,
    "spend": {"totals": {"kind": "hero_point"}},
    "preview_spend": {"totals": {"kind": "hero_point", "die": 0}},
    "create_group_roll": {
        game: {
            "actors": [{"character_id": "CHARACTER_ID"}],
            "each": _CHOICES[game],
            "difficulty": 3,
        }
        for game in _POOLS
    },
    "react": {
        "totals": {
            "character_id": "CHARACTER_ID",
            "intent": "prevent_action",
            "ability": "strength",
        }
    },
    "strike_reaction": {"totals": {"index": 0}},
    "pass_side": {"totals": {}},
    "answer_setback": {
        "hits": {"kind": "cost", "text": "The door gives, loudly.", "cost": {"kind": "heat"}}
    },
    "choose_cost": {"hits": {"accept": True}},
    "settle_roll": _either({}),
    "reopen_roll": {"totals": {}},
    "void_roll": _either({}),
    "start_scene": {
        "hits": {"name": "The vault", "turns": [{"character_id": "CHARACTER_ID"}]},
        "totals": {
            "name": "The docks",
            "order": "time",
            "turns": [{"character_id": "CHARACTER_ID", "time": -3}],
        },
    },
    "edit_scene": _either({"name": "The rooftop"}),
    "end_turn": {
        "hits": {"action": "forces the door"},
        "totals": {"kind": "targeted", "action": "fire blast"},
    },
    "undo_turn": _either({}),
    "end_scene": {"hits": {"clear": ["heat"]}, "totals": {"clear": ["stun"]}},
    "add_note": _either({"text": "The warehouse is on fire."}),
}
