"""`totals`, put together, with its entry in `GET /games`."""

from tensided.campaign import guides
from tensided.campaign.game import Game
from tensided.core import limits
from tensided.games.totals import rules, spends
from tensided.games.totals.advantages import ADVANTAGE, offers_for_member
from tensided.games.totals.choices import TotalsChoices
from tensided.games.totals.commands import NOTATION, TotalsCommands
from tensided.games.totals.dice import TotalsDice
from tensided.games.totals.drama_tokens import DRAMA_TOKEN
from tensided.games.totals.rolls import TotalsRolls
from tensided.games.totals.sheets import TotalsSheets
from tensided.games.totals.time_track import TURN_KINDS, TimeTrack
from tensided.wire import totals as words
from tensided.wire.guides import GameGuide

_GUIDE: GameGuide = {
    "game": "totals",
    "label": "Totals",
    "summary": "Throw one die for each point of an Ability, and add the faces.",
    "ranges": {
        **guides.RANGES,
        "power_dice": {"min": 0, "max": limits.DICE},
        "advantage_dice": {"min": min(rules.ADVANTAGE_USES), "max": max(rules.ADVANTAGE_USES)},
        "flat": {"min": -limits.FLAT, "max": limits.FLAT},
        "hero_points": {"min": 0, "max": limits.SPENDS},
    },
    "commands": guides.commands(NOTATION),
    "difficulties": guides.difficulties(rules.DIFFICULTIES),
    "counters": guides.counters(TotalsSheets()),
    "rules": guides.house_rules(rules.HOUSE_RULES),
    "abilities": guides.rated(words.ABILITIES, 0, limits.DICE, rules.ORDINARY_RATING),
    "defenses": guides.terms(words.DEFENSES),
    "intents": [
        {**term, "effect": effect} if (effect := rules.EFFECTS.get(term["name"])) else term
        for term in guides.terms(words.INTENTS)
    ],
    "spends": guides.terms({name: kind.use for name, kind in spends.KINDS.items()}),
    "turn_kinds": TURN_KINDS,
}

TOTALS = Game(
    name="totals",
    guide=_GUIDE,
    house_rules=rules.HOUSE_RULES,
    dice=TotalsDice(),
    sheets=TotalsSheets(),
    choices=TotalsChoices(),
    commands=TotalsCommands(),
    rolls=TotalsRolls(),
    record_kinds=(ADVANTAGE, DRAMA_TOKEN),
    turn_orders=(TimeTrack(),),
    offers_for_member=offers_for_member,
)
