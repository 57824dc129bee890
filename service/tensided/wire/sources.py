"""A pool's sources, between the rules and the wire."""

from collections.abc import Sequence

from tensided.core.dice import Source
from tensided.wire import rolls


def show(sources: Sequence[Source]) -> list[rolls.Source]:
    return [
        {"kind": kind, "name": name, "dice": dice, "flat": flat}
        if name
        else {"kind": kind, "dice": dice, "flat": flat}
        for kind, name, dice, flat in sources
    ]


def of(throw: rolls.Throw) -> list[Source]:
    return [
        Source(source["kind"], source.get("name"), source["dice"], source["flat"])
        for source in throw["pool"].get("sources", ())
    ]
