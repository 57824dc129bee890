"""Where the sides of a roll lie in a request or an answer."""

from collections.abc import Sequence
from typing import TypeVar

from tensided.core.refusals import Invalid

T = TypeVar("T")


def by_pointer(actor: T, opponent: T | None, opponents: Sequence[T] | None) -> dict[str, T]:
    """The actor and then each opponent, by their JSON Pointers."""
    if opponent is None:
        listed = {f"/opponents/{index}": each for index, each in enumerate(opponents or ())}
        return {"/actor": actor, **listed}
    if opponents:
        raise Invalid("A roll has an `opponent` or `opponents`, not both.", "/opponents")
    return {"/actor": actor, "/opponent": opponent}
