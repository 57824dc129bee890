"""Turns a command into the fields of an ordinary request, and that request's faults back."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from tensided.core.commands import Side
from tensided.core.refusals import AgainstRules, Fault, Invalid, Refusal, UnreadableCommand
from tensided.wire.base import Body


def dice_and_modifiers(side: Side) -> dict[str, Any]:
    """The dice are the pool, or else a modifier beside a rating such as an Ability."""
    has_rating = any(word.single for word in side.words)
    extra_dice = (side.dice if has_rating else 0, -side.fewer_dice)
    modifiers = [{"dice": dice} for dice in extra_dice if dice]
    modifiers += [{"flat": side.flat}] if side.flat else []
    return {"dice": None if has_rating else side.dice or None, "modifiers": modifiers}


@contextmanager
def blaming_the_command(body: Body, examples: Callable[[], str] | None = None) -> Iterator[None]:
    """Points a fault at `command`, unless it is in a field that the caller sent themselves."""
    try:
        yield
    except UnreadableCommand:
        raise
    except Refusal as refusal:
        own = type(body).model_fields
        for index, (pointer, detail) in enumerate(refusal.faults):
            field = pointer.removeprefix("/").partition("/")[0]
            if field != "command" and field in own and getattr(body, field) is not None:
                continue
            if examples and isinstance(refusal, Invalid | AgainstRules):
                detail = refusal.detail = f"{detail} {examples()}"
            refusal.faults[index] = Fault("/command", detail)
        raise
