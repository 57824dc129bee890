"""Each game's names and ranges: enough to draw a form."""

from collections.abc import Iterable, Mapping
from typing import Annotated, NotRequired

from tensided.core import hits, limits, names, totals
from tensided.wire.base import HITS, TOTALS, Shape


class Term(Shape):
    """A rule word."""

    name: str
    """What to send."""
    label: str
    """What to show."""
    use: NotRequired[str]
    min: NotRequired[int]
    max: NotRequired[int]
    default: NotRequired[int]
    ignores_scale: NotRequired[Annotated[bool, HITS]]
    effect: NotRequired[Annotated[str, TOTALS]]


class Range(Shape):
    min: int
    max: int


class Ranges(Shape):
    """The least and the most of each number in a pool."""

    dice: Range
    difficulty: Range
    power_rating: NotRequired[Annotated[Range, HITS]]
    edges: NotRequired[Annotated[Range, HITS]]
    power_dice: NotRequired[Annotated[Range, TOTALS]]
    modifier_dice: NotRequired[Annotated[Range, TOTALS]]
    advantage_dice: NotRequired[Annotated[Range, TOTALS]]
    flat: NotRequired[Annotated[Range, TOTALS]]
    hero_points: NotRequired[Annotated[Range, TOTALS]]


class NamedDifficulty(Shape):
    difficulty: int
    label: str


class GameGuide(Shape):
    game: str
    label: str
    summary: str
    ranges: Ranges
    difficulties: list[NamedDifficulty]
    counters: list[Term]
    attributes: NotRequired[Annotated[list[Term], HITS]]
    approaches: NotRequired[Annotated[list[Term], HITS]]
    setback_answers: NotRequired[Annotated[list[Term], HITS]]
    costs: NotRequired[Annotated[list[Term], HITS]]
    abilities: NotRequired[Annotated[list[Term], TOTALS]]
    defenses: NotRequired[Annotated[list[Term], TOTALS]]
    intents: NotRequired[Annotated[list[Term], TOTALS]]
    spends: NotRequired[Annotated[list[Term], TOTALS]]
    """The spends that can be made after the throw."""


class GameList(Shape):
    items: list[GameGuide]


def _terms(words: Iterable[str]) -> list[Term]:
    terms: list[Term] = [{"name": word, "label": names.title(word)} for word in words]
    for term in terms:
        if isinstance(words, Mapping):
            term["use"] = words[term["name"]]
    return terms


def _rated(words: Iterable[str], least: int, most: int, default: int) -> list[Term]:
    return [{**term, "min": least, "max": most, "default": default} for term in _terms(words)]


def _difficulties(labels: Mapping[int, str]) -> list[NamedDifficulty]:
    return [{"difficulty": number, "label": label} for number, label in labels.items()]


_RANGES: Ranges = {
    "dice": {"min": 1, "max": limits.DICE},
    "difficulty": {"min": 1, "max": limits.DIFFICULTY},
}

GUIDES: dict[str, GameGuide] = {
    "hits": {
        "game": "hits",
        "label": "Hits",
        "summary": "Throw up to 12 dice and count the hits: 7 to 9 score one, and 10 scores two.",
        "ranges": {
            **_RANGES,
            "power_rating": {"min": 0, "max": hits.HIGHEST_RATING},
            "edges": {"min": 0, "max": hits.MOST_EDGES},
        },
        "difficulties": _difficulties(hits.DIFFICULTIES),
        "counters": _rated(hits.COUNTERS, 0, limits.COUNTER, 0),
        "attributes": _rated(
            hits.ATTRIBUTES, hits.LOWEST_ATTRIBUTE, hits.HIGHEST_RATING, hits.LOWEST_ATTRIBUTE
        ),
        "approaches": [
            {**term, "ignores_scale": term["name"] in hits.IGNORE_SCALE}
            for term in _rated(hits.APPROACHES, 0, hits.HIGHEST_RATING, 0)
        ],
        "setback_answers": _terms(hits.SETBACK_ANSWERS),
        "costs": _terms(hits.COST_KINDS),
    },
    "totals": {
        "game": "totals",
        "label": "Totals",
        "summary": "Throw one die for each point of an Ability, and add the faces.",
        "ranges": {
            **_RANGES,
            "power_dice": {"min": 0, "max": limits.DICE},
            "modifier_dice": {"min": -limits.DICE, "max": limits.DICE},
            "advantage_dice": {
                "min": min(totals.ADVANTAGE_USES),
                "max": max(totals.ADVANTAGE_USES),
            },
            "flat": {"min": -limits.FLAT, "max": limits.FLAT},
            "hero_points": {"min": 0, "max": limits.SPENDS},
        },
        "difficulties": _difficulties(totals.DIFFICULTIES),
        "counters": _rated(totals.COUNTERS, 0, limits.COUNTER, 0),
        "abilities": _rated(totals.ABILITIES, 0, limits.DICE, totals.ORDINARY_RATING),
        "defenses": _terms(totals.DEFENSES),
        "intents": [
            {**term, "effect": effect} if (effect := totals.EFFECTS.get(term["name"])) else term
            for term in _terms(totals.INTENTS)
        ],
        "spends": _terms(totals.AFTER_SPENDS),
    },
}
