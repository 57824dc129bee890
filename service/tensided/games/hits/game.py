"""`hits`, put together, with its entry in `GET /games`."""

from tensided.campaign import guides
from tensided.campaign.game import Game
from tensided.games.hits import rules
from tensided.games.hits.choices import HitsChoices
from tensided.games.hits.commands import NOTATION, HitsCommands
from tensided.games.hits.dice import HitsDice
from tensided.games.hits.rolls import HitsRolls
from tensided.games.hits.sheets import HitsSheets
from tensided.wire import hits as words
from tensided.wire.guides import GameGuide

_GUIDE: GameGuide = {
    "game": "hits",
    "label": "Hits",
    "summary": "Throw up to 12 dice and count the hits: 7 to 9 score one, and 10 scores two.",
    "ranges": {
        **guides.RANGES,
        "power_rating": {"min": 0, "max": words.HIGHEST_RATING},
        "edges": {"min": 0, "max": int(rules.MAX_EDGES.default)},
    },
    "commands": guides.commands(NOTATION),
    "difficulties": guides.difficulties(rules.DIFFICULTIES),
    "counters": guides.counters(HitsSheets()),
    "rules": guides.house_rules(rules.HOUSE_RULES),
    "attributes": guides.rated(
        words.ATTRIBUTES, words.LOWEST_ATTRIBUTE, words.HIGHEST_RATING, words.LOWEST_ATTRIBUTE
    ),
    "approaches": [
        {**term, "ignores_scale": term["name"] in rules.IGNORE_SCALE}
        for term in guides.rated(words.APPROACHES, 0, words.HIGHEST_RATING, 0)
    ],
    "setback_answers": guides.terms(words.SETBACK_ANSWERS),
    "costs": guides.terms(words.COST_KINDS),
}

HITS = Game(
    name="hits",
    guide=_GUIDE,
    house_rules=rules.HOUSE_RULES,
    dice=HitsDice(),
    sheets=HitsSheets(),
    choices=HitsChoices(),
    commands=HitsCommands(),
    rolls=HitsRolls(),
)
