"""The bodies of the routes that make and change a stored roll."""

from typing import Annotated, NamedTuple, NotRequired

from pydantic import BeforeValidator, Field

from tensided.core import limits
from tensided.wire import hits, totals
from tensided.wire.base import (
    FEW,
    HITS,
    TOTALS,
    WHOLE,
    Body,
    DiceCount,
    Difficulty,
    Faces,
    FilledText,
    Id,
    Label,
    Name,
    Shape,
    Side,
    Text,
    Versioned,
    choices,
    word,
)
from tensided.wire.paging import PageQuery
from tensided.wire.pools import (
    AbilityName,
    AdvantageDice,
    ApproachName,
    AttributeName,
    HeroPoints,
    Intent,
    LentPower,
    Modifier,
    Spend,
)
from tensided.wire.rolls import Roll

VISIBILITIES = ("table", "private", "gm")
STATUSES = ("waiting", "open", "settled", "void")

Visibility = Annotated[str, word(VISIBILITIES), choices(VISIBILITIES)]
Status = Annotated[str, word(STATUSES), choices(STATUSES)]
# The options of a `can` field are strings, so a bare name stands for its Power.
NamedPower = Annotated[
    LentPower, BeforeValidator(lambda given: {"name": given} if isinstance(given, str) else given)
]


class Choice(Body):
    """What a side throws, by the names on its sheet."""

    dice: DiceCount | None = None
    """A pool already counted, for a side without a character."""
    attribute: Annotated[AttributeName | None, HITS] = None
    approach: Annotated[ApproachName | None, HITS] = None
    power: Annotated[Label | None, HITS] = None
    edges: Annotated[list[Name] | None, FEW, HITS] = None
    """Any gear; the sheet's list only suggests."""
    ability: Annotated[AbilityName | None, TOTALS] = None
    powers: Annotated[list[Name] | None, FEW, TOTALS] = None
    """Their boosts join by themselves."""
    modifiers: Annotated[list[Modifier] | None, FEW] = None
    advantages: Annotated[list[Id] | None, FEW, TOTALS] = None
    """Their ids."""
    hero_points: Annotated[HeroPoints | None, TOTALS] = None
    progression: Annotated[list[NamedPower] | None, FEW, TOTALS] = None
    """A Power in `learning` takes its numbers from there; another is added to it."""
    faces: Faces | None = None
    """Faces from real dice. A player needs the setting `players_enter_faces`."""

    def chosen(self) -> list[str]:
        """The parts of a choice that were given."""
        return [name for name in Choice.model_fields if getattr(self, name) not in (None, [])]


class RollSide(Choice):
    """A side with only `character_id` waits for its controller."""

    character_id: Id | None = None
    name: Label | None = None
    """For a side without a character."""
    wait: bool | None = None
    """A GM's call: the side waits, and any Attribute, Approach or Ability given is fixed."""


class AdvantagePlan(Body):
    """What a success creates when the intent is `create_advantage`."""

    name: Label | None = None
    dice: AdvantageDice | None = None
    """By default 2."""
    holder_id: Id | None = None
    """By default the actor's character."""


class Staging(Body):
    target_id: Annotated[Id | None, TOTALS] = None
    """Whom the effect hits; by default the opponent."""
    visibility: Visibility | None = None
    """`table` by default. Only a GM sets `gm`."""
    secret: bool | None = None
    """A GM's: hides from players the Difficulty and any throw that no player controls."""


class _Terms(Staging):
    difficulty: Difficulty | None = None
    action: Text | None = None
    advantage: Annotated[AdvantagePlan | None, TOTALS] = None


class GivenSide(NamedTuple):
    role: str
    place: int
    # Where in the request it lies.
    pointer: str
    side: RollSide


class NewRoll(_Terms):
    actor: RollSide
    opponent: RollSide | None = None
    intent: Annotated[Intent | None, TOTALS] = None

    def sides(self) -> list[GivenSide]:
        found = [GivenSide("actor", 0, "/actor", self.actor)]
        if self.opponent is not None:
            found.append(GivenSide("opponent", 0, "/opponent", self.opponent))
        return found


class RollEdit(Versioned, _Terms):
    """What is left out is kept. `""` clears `action`, `intent` and `target_id`."""

    intent: Annotated[Annotated[str, word(totals.INTENTS, clearable=True)] | None, TOTALS] = None


class OnSide(Versioned):
    side: Side | None = None
    """By default the side that the caller can act on, the actor first."""


class ThrowRequest(OnSide, Choice):
    pass


class SpendRequest(OnSide, Spend):
    faces: Faces | None = None
    """The re-rolled die first, then the added ones."""


class CostOffer(Body):
    kind: Annotated[str, word(hits.COST_KINDS), choices(hits.COST_KINDS)]
    amount: Annotated[int, Field(ge=1, le=limits.COUNTER), WHOLE] = 1


class SetbackRequest(OnSide):
    kind: Annotated[str, word(hits.SETBACK_ANSWERS), choices(hits.SETBACK_ANSWERS)]
    text: FilledText
    cost: CostOffer | None = None
    """Goes with the kind `cost`."""


class CostRequest(OnSide):
    accept: bool


class RollQuery(PageQuery):
    status: Status | None = None
    character_id: Id | None = None


class RollList(Shape):
    items: list[Roll]
    next: NotRequired[str]
