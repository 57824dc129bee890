"""What a game tells the command grammar about itself."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


class Example(NamedTuple):
    example: str
    use: str


@dataclass(frozen=True, eq=False)
class Notation:
    game: str
    suffix: str
    """What follows the number of dice when we write them: `d10` gives `3d10`."""
    dice: str
    """A regular expression for dice in lower case, with a group `count` and perhaps `sides`."""
    examples: Sequence[Example]
    """All must work without a campaign. The first is shown in errors."""
    usual_difficulty: int
    """For the examples that are made from a sheet."""
    flat_bonuses: bool = False
    """Whether a pool may add or subtract a plain number."""
    subtracts_dice: bool = False
    """Whether dice after a minus make the pool smaller."""
    counts: Sequence[str] = ()
    """For a game that counts successes, its word for them: the singular, then the plural."""
    difficulties: Mapping[int, str] = field(default_factory=dict)
    """The labels that may be typed in place of a Difficulty."""
    intents: Sequence[str] = ()
