"""A throw of dice in any game. Stored rolls keep these, so their fields are a stored format."""

from collections.abc import Sequence
from dataclasses import dataclass

from tensided.core import limits
from tensided.core.refusals import LimitReached


@dataclass(slots=True)
class Source:
    """One thing that adds to a pool."""

    kind: str
    name: str | None = None
    dice: int = 0
    flat: int = 0


@dataclass(slots=True)
class Spend:
    """A change to a throw after it was made. What was spent before it is a source of its pool."""

    kind: str
    name: str | None = None
    # The die that it re-rolls, counted from 0.
    die: int | None = None
    # What it adds.
    dice: int = 0
    flat: int = 0
    # The re-rolled die's face, if there is one, and then those of the added dice.
    faces: tuple[int, ...] = ()


@dataclass(slots=True)
class Throw:
    sources: list[Source]
    # The faces as they first fell.
    faces: list[int]
    score: int
    # The least trustworthy origin of any face.
    origin: str
    spends: tuple[Spend, ...] = ()

    def count_dice(self) -> int:
        return len(self.faces) + sum([spend.dice for spend in self.spends])


def check_dice_in_roll(count: int) -> None:
    if count > limits.DICE_IN_ROLL:
        raise LimitReached(
            f"A roll holds {limits.DICE_IN_ROLL} dice at most, over all its sides.", ""
        )


def dice_in(sources: Sequence[Source]) -> int:
    return sum([source.dice for source in sources])


def flat_in(parts: Sequence[Source | Spend]) -> int:
    return sum([part.flat for part in parts])
