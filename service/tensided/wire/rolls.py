"""The one shape of a roll: both games, opposed or not, stored or not."""

from typing import Annotated, Any, NotRequired

from pydantic import with_config
from typing_extensions import TypedDict

from tensided.wire.base import HITS, SHAPE, TOTALS, Shape, Time, Whole
from tensided.wire.house_rules import HouseRules


class Source(Shape):
    """One thing that adds to a pool."""

    kind: str
    """`attribute`, `approach`, `power`, `edge`, `ability`, `modifier`, `advantage`, `hero_point`,
    `progression` or `dice`."""
    name: NotRequired[str]
    dice: Whole
    flat: Whole


class CountedPool(Shape):
    """A pool once its sources are added up."""

    sources: NotRequired[list[Source]]
    """Left out where the caller may not see the sheet."""
    dice: Whole
    """The number first thrown."""
    flat: Whole
    """Every flat bonus, those lent after the throw included."""
    automatic_hits: NotRequired[Annotated[Whole, HITS]]
    ignores_scale: NotRequired[Annotated[bool, HITS]]


class Die(Shape):
    face: Whole
    hits: NotRequired[Annotated[Whole, HITS]]
    replaced: NotRequired[Annotated[list[Whole], TOTALS]]
    """The faces it showed before, oldest first."""
    added_by: NotRequired[Annotated[str, TOTALS]]
    """The kind of spend that added it after the throw."""


class SpendMade(Shape):
    kind: str
    """`advantage`, `hero_point`, `drama_trait` or `progression`."""
    when: str
    """`before` or `after` the throw."""
    name: NotRequired[str]
    die: NotRequired[Whole]
    dice: NotRequired[Whole]
    flat: NotRequired[Whole]


class Costs(Shape):
    """What a throw's spends come to."""

    hero_points: Whole
    progression_tokens: Whole
    drama_tokens: Whole


class Cost(Shape):
    kind: str
    """`wound`, `heat` or `other`."""
    amount: Whole


class SetbackAnswer(Shape):
    kind: str
    """`complication`, `fact` or `cost`."""
    text: str
    cost: NotRequired[Cost]
    accepted: NotRequired[bool]
    """Given once the player has chosen whether to pay."""


class Fixed(Shape):
    """What a GM's call has fixed."""

    attribute: NotRequired[Annotated[str, HITS]]
    approach: NotRequired[Annotated[str, HITS]]
    ability: NotRequired[Annotated[str, TOTALS]]


class Throw(Shape):
    """One side of a roll. A stored side has no dice while it waits, or where they are secret."""

    name: NotRequired[str]
    character_id: NotRequired[str]
    fixed: NotRequired[Fixed]
    pool: NotRequired[CountedPool]
    dice: NotRequired[list[Die]]
    """In the order thrown."""
    spends: NotRequired[Annotated[list[SpendMade], TOTALS]]
    costs: NotRequired[Annotated[Costs, TOTALS]]
    score: NotRequired[Whole]
    """The hits, or the total."""
    setback: NotRequired[Annotated[bool, HITS]]
    setback_answer: NotRequired[Annotated[SetbackAnswer, HITS]]
    dice_from: NotRequired[str]
    """`server`, `seed` or `entered`: the least trustworthy origin of any face."""


class Effect(Shape):
    kind: str
    """`stun`, `structure`, `push` or `advantage`."""
    amount: Whole


class PlannedAdvantage(Shape):
    """The Advantage that a success creates."""

    name: NotRequired[str]
    dice: NotRequired[Whole]
    holder_id: NotRequired[str]


Wait = TypedDict("Wait", {"side": str, "for": str})
Wait.__doc__ = (
    "What a side waits for: a `throw`, a `setback` answer, or the choice to pay a `cost`."
)
with_config(SHAPE)(Wait)


class Option(Shape):
    value: str
    label: str


class FormField(Shape):
    pointer: str
    """Where in `body` the value goes, as a JSON Pointer."""
    label: str
    type: str
    """`text`, `integer`, `boolean`, `one` or `many`."""
    required: bool
    min: NotRequired[Whole]
    max: NotRequired[Whole]
    """The highest `integer`, the longest `text`, or the most choices in `many`."""
    options: NotRequired[list[Option]]


class Can(Shape):
    """Something that the caller may do now: `body`, with the required fields filled in."""

    action: str
    """`roll`, `adjust`, `throw`, `spend`, `setback`, `cost`, `correct`, `settle`, `reopen` or
    `void`."""
    side: NotRequired[str]
    label: str
    chance: NotRequired[float]
    """That side's chance of winning after this spend. Not given in lists or events."""
    method: str
    path: str
    body: dict[str, Any]
    fields: list[FormField]


class Roll(Shape):
    """A roll of either game. A stored one also has `id`, `version`, `status` and `can`."""

    game: str
    action: NotRequired[str]
    intent: NotRequired[Annotated[str, TOTALS]]
    difficulty: NotRequired[Whole]
    difficulty_label: NotRequired[str]
    """Only for a number that the rules name."""
    ties: NotRequired[Annotated[str, TOTALS]]
    """Who takes equal scores: `opponent` or `actor`."""
    rules: NotRequired[HouseRules]
    """The house rules that it was made under, where they differ from the default."""
    actor: Throw
    opponent: NotRequired[Throw]
    outcome: NotRequired[str]
    """The actor's: `success`, `failure`, `tie`, `setback` or `success_at_cost`."""
    winner: NotRequired[str]
    """`actor`, `opponent` or `tie`."""
    margin: NotRequired[Whole]
    """The actor's score, less the Difficulty or the opponent's score."""
    additional_successes: NotRequired[Annotated[Whole, TOTALS]]
    effect: NotRequired[Annotated[Effect, TOTALS]]
    text: str
    """One plain line for a chat log. Its wording may change."""
    id: NotRequired[str]
    version: NotRequired[Whole]
    status: NotRequired[str]
    """`waiting`, `open`, `settled` or `void`."""
    waiting_for: NotRequired[list[Wait]]
    author_id: NotRequired[str]
    created_at: NotRequired[Time]
    visibility: NotRequired[str]
    """`table`, `private` or `gm`."""
    secret: NotRequired[bool]
    target_id: NotRequired[Annotated[str, TOTALS]]
    advantage: NotRequired[Annotated[PlannedAdvantage, TOTALS]]
    can: NotRequired[list[Can]]
