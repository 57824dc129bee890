"""Reads a returned `totals` throw by playing it again, so that nothing in it is taken on trust."""

from collections.abc import Iterator, Sequence

from tensided.core import limits, totals
from tensided.core.dice import ORIGINS, Source
from tensided.core.refusals import AgainstRules, Refusal
from tensided.wire import sources as wire_sources
from tensided.wire import totals as wire
from tensided.wire.pools import Spend
from tensided.wire.reading import Reader
from tensided.wire.rolls import Die, SpendMade, Throw

_SOURCE_DICE = {
    "ability": range(limits.DICE + 1),
    "dice": range(1, limits.DICE + 1),
    "power": range(limits.DICE + 1),
    "modifier": range(-limits.DICE, limits.DICE + 1),
    "advantage": range(1, 3),
    "hero_point": range(1, 2),
    "progression": range(limits.DICE + 1),
}
_MOST_SOURCES = 5 * limits.ENTRIES
_SPEND = Reader(Spend)


def _misfit(reason: str, pointer: str) -> AgainstRules:
    return AgainstRules(f"{reason} Send the roll exactly as it was returned.", pointer)


class _Replayed:
    """Deals the faces that a throw records, in the order they were drawn."""

    def __init__(self, dice: Sequence[Die], origin: str) -> None:
        self.origin = origin
        self.rerolled: int | None = None
        self._faces = [iter([*die.get("replaced", ()), die["face"]]) for die in dice]
        self._dealt = 0

    def draw(self, count: int) -> Sequence[int]:
        places = [] if self.rerolled is None else [self.rerolled]
        fresh = range(self._dealt, self._dealt + count - len(places))
        self._dealt = fresh.stop
        faces = [next(self._faces[i], 0) if i < len(self._faces) else 0 for i in [*places, *fresh]]
        if not all(1 <= face <= 10 for face in faces):
            raise _misfit("The dice do not fit the pool and its spends.", "/dice")
        return faces


def _possible(source: Source) -> bool:
    return (
        source.dice in _SOURCE_DICE.get(source.kind, ())
        and abs(source.flat) <= limits.FLAT
        and len(source.name or "") <= limits.NAME
    )


def _spends_after(spends: Sequence[SpendMade]) -> Iterator[totals.Spend]:
    for spend in spends:
        if spend["when"] == "after":
            yield wire.read_spend(_SPEND.read({k: v for k, v in spend.items() if k != "when"}))


def replay(throw: Throw, spends: int | None = None) -> totals.Throw:
    """The throw after its first `spends` spends, by default all."""
    dice = _Replayed(throw["dice"], throw["dice_from"])
    thrown = totals.throw(totals.build_pool(wire_sources.of(throw)), dice)
    for spend in _spends_after(throw.get("spends", [])[:spends]):
        dice.rerolled = spend.die
        thrown = totals.improve(thrown, spend, dice)
    return thrown


def read_throw(throw: Throw) -> totals.Throw:
    """Like `replay`, for a throw from outside."""
    for part in ("pool", "dice", "dice_from"):
        if part not in throw:
            raise _misfit(f"The throw has no `{part}`.", f"/{part}")
    if throw["dice_from"] not in ORIGINS:
        raise _misfit(f"`dice_from` is one of {', '.join(ORIGINS)}.", "/dice_from")
    sources = wire_sources.of(throw)
    if not 0 < len(sources) <= _MOST_SOURCES or not all(map(_possible, sources)):
        raise _misfit("No `totals` pool has these sources.", "/pool/sources")
    try:
        thrown = replay(throw)
    except Refusal:
        raise _misfit("The dice do not fit the pool and its spends.", "/dice") from None
    shown = wire.show_throw(thrown)
    # Generated clients send an empty list where one was left out.
    dice = [{name: value for name, value in die.items() if value != []} for die in throw["dice"]]
    for part, given in (
        ("dice", dice),
        ("spends", throw.get("spends", [])),
        ("pool", throw["pool"]),
    ):
        if dict(shown)[part] != given:
            raise _misfit(f"`{part}` does not fit the rest of the throw.", f"/{part}")
    return thrown
