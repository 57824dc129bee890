"""What a game must provide. Shared code calls these, and never asks which game it is.

A method that is not abstract has a default that suits a game without that feature.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.commands.rules import CommandRules
from tensided.campaign.log.records import EventRecord
from tensided.campaign.records import EventKind, RecordKind, Reference
from tensided.campaign.rolls.odds import Contender, Contest
from tensided.campaign.rolls.records import BareRoll, RollRecord, Side
from tensided.campaign.rolls.sides import Participant, Step
from tensided.campaign.rolls.verdicts import Verdict
from tensided.campaign.scenes.orders import ROUNDS, TurnOrder
from tensided.campaign.state import CampaignState
from tensided.core.chances import Distribution, Prospect
from tensided.core.dice import Dice
from tensided.core.house_rules import HouseRule, Rules
from tensided.core.throws import Source, Throw
from tensided.wire import rolls as wire
from tensided.wire.base import Body
from tensided.wire.guides import GameGuide
from tensided.wire.odds import Odds
from tensided.wire.pools import Pool
from tensided.wire.roll_requests import Choice, NewRoll, RollEdit
from tensided.wire.sheets import Sheet, SheetEdit


class DiceRules(ABC):
    """Pools, throws, verdicts and odds: all that a roll needs without a campaign."""

    # What a chart calls the score.
    score_label = "Total"
    # The Difficulties that have a name.
    difficulties: Mapping[int, str] = {}
    # The dice that each kind of source may give.
    source_dice: Mapping[str, range]

    @abstractmethod
    def read_pool(self, pool: Pool, rules: Rules) -> list[Source]: ...

    def check_pool(self, sources: Sequence[Source], rules: Rules) -> None:
        """Refuses a pool that the game does not allow."""

    def check_answer(self, actor: Sequence[Source], opponent: Pool) -> None:
        """Refuses an opponent's pool that is no answer to the actor's."""

    @abstractmethod
    def prospect(self, sources: Sequence[Source], rules: Rules) -> Prospect:
        """The dice that a pool throws, and the score that it has before they fall."""

    @abstractmethod
    def score_of(self, faces: Sequence[int], rules: Rules) -> int: ...

    def throw(self, sources: list[Source], dice: Dice, rules: Rules) -> Throw:
        count, fixed, _ = self.prospect(sources, rules)
        faces = list(dice.draw(count))
        return Throw(sources, faces, fixed + self.score_of(faces, rules), dice.origin)

    def count_spends(self, throw: Throw) -> int:
        return 0

    def rewind(self, throw: Throw, spends: int, rules: Rules) -> Throw:
        """The throw as it stood when `count_spends` gave this number."""
        return throw

    def replay(self, throw: Throw, first: Throw, rules: Rules) -> Throw:
        """Makes the spends of an imported `throw` again, on its `first` state."""
        return first

    def read_terms(self, body: Body) -> dict[str, Any]:
        """A roll's `extras`, from a stateless request."""
        return {}

    def show_terms(self, roll: BareRoll) -> dict[str, Any]:
        """The game's own fields of a stateless Roll."""
        return {}

    @abstractmethod
    def judge(self, roll: BareRoll, opponent: Side | None) -> Verdict:
        """The actor against one opponent, or else any Difficulty. Both have thrown."""

    @abstractmethod
    def show_pool(self, sources: Sequence[Source], rules: Rules) -> wire.CountedPool:
        """The pool's totals, without its `sources`."""

    @abstractmethod
    def show_throw(self, side: Side, rules: Rules, with_sheet: bool) -> wire.Throw:
        """A side's `pool` and `dice`, and the game's own fields. Without `with_sheet` it must name
        nothing that is on a sheet."""

    @abstractmethod
    def describe(self, throw: wire.Throw, faces: str) -> str:
        """A throw in words, around its `faces`."""

    @abstractmethod
    def distribution(self, prospect: Prospect, rules: Rules) -> Distribution: ...

    @abstractmethod
    def chances(self, contest: Contest, actor: Contender) -> Odds:
        """The chance of each of the actor's outcomes, against the highest of the opponents."""

    def chance_of(self, contest: Contest, side: Side) -> float | None:
        """One side's chance of winning, where a game lets it spend to raise that."""
        return None


class SheetRules(ABC):
    """What a character's sheet holds."""

    counters: tuple[str, ...] = ()
    # The counters that only a GM adjusts upwards.
    granted_by_gm: tuple[str, ...] = ()
    # The counter that takes a character out of a fight when it reaches its `out_at`.
    takes_out: str | None = None

    @abstractmethod
    def blank(self) -> dict[str, Any]: ...

    @abstractmethod
    def edit(self, sheet: Mapping[str, Any], edit: SheetEdit) -> dict[str, Any]:
        """A new sheet: what `edit` leaves out is kept, and a list is replaced whole."""

    def complete(
        self, state: CampaignState, character: CharacterRecord, kind: str, sheet: dict[str, Any]
    ) -> None:
        """Checks and completes an edited `sheet`, given who edits and the character's `kind`."""

    @abstractmethod
    def show(self, sheet: Mapping[str, Any]) -> Sheet: ...

    def show_progress(self, character: CharacterRecord) -> dict[str, Any]:
        """The game's own fields of a Character, for those who see the sheet."""
        return {}

    def check_imported(self, character: CharacterRecord) -> None:
        """Refuses a sheet that no edit could have made."""


class ChoiceRules(ABC):
    """How the names on a sheet become a pool, and what that costs."""

    # The parts of a choice that a GM's call may fix.
    fixable: tuple[str, ...] = ()

    @abstractmethod
    def sources(self, who: Participant, choice: Choice) -> list[Source]:
        """Looks a choice up on the sheet and checks that it can be paid for. Changes nothing."""

    def after_throw(self, who: Participant, choice: Choice) -> None:
        """Takes what a throw costs, and notes what it is owed."""

    def automatic_choice(self, who: Participant) -> Choice | None:
        """What a waiting opponent throws without being asked, if anything."""
        return None

    @abstractmethod
    def fields(self, who: Participant, at: str) -> list[wire.FormField]:
        """The form for a choice that lies at the pointer `at` of a request."""

    @abstractmethod
    def fields_for_anyone(self, at: str) -> list[wire.FormField]:
        """The least form for a choice, which fits every sheet."""

    def load_for_fields(self, state: CampaignState, character_ids: Sequence[str]) -> None:
        """Loads what `fields` will read for these characters."""


class RollRules:
    """A stored roll's life after its throws. By default it settles once it has an outcome."""

    # What can be done to one side, besides throwing it.
    steps: tuple[Step, ...] = ()
    events: Mapping[str, EventKind] = {}
    # The roles that a side may have besides actor and opponent, with the most sides of each.
    more_roles: Mapping[str, int] = {}
    # A settled roll that can be reopened must be, before its result is corrected.
    can_reopen = False

    def start(self, state: CampaignState, roll: RollRecord, body: NewRoll) -> None:
        """Fills in the `extras` that a new roll takes from its campaign."""

    def read_terms(
        self, state: CampaignState, roll: RollRecord, body: NewRoll | RollEdit
    ) -> dict[str, Any]:
        """The new value of each of the `extras` that a request gives, once checked."""
        return {}

    def after_correction(self, roll: RollRecord, changed: Iterable[str]) -> None:
        """Called once a GM has changed these terms."""

    def seen_changes(self, state: CampaignState, roll: RollRecord, changed: list[str]) -> list[str]:
        """Those of a correction's terms that the viewer may know were changed."""
        return changed

    def offers(self, state: CampaignState, roll: RollRecord) -> Iterable[wire.Can]:
        """The roll's entries in `can` that belong to no step."""
        return ()

    def may_join(self, state: CampaignState, roll: RollRecord) -> list[str]:
        """The characters whose choice `offers` will give a form for."""
        return []

    def offers_for_character(self, who: Participant) -> Iterable[wire.Can]:
        """The game's own ready-made rolls, for the actor of a roll that is yet to be made."""
        return ()

    def term_fields(self, state: CampaignState, roll: RollRecord) -> list[wire.FormField]:
        return []

    def character_ids(self, roll: RollRecord) -> Iterable[str | None]:
        """The characters that the roll's `extras` name."""
        return ()

    def show(self, state: CampaignState, roll: RollRecord, shown: wire.Roll) -> None:
        """Adds those of the game's own fields that the viewer may see."""

    def rewind(self, side: Side, event: EventRecord) -> Side:
        """A side without the `extras` that it did not yet have at an event."""
        return side

    def waits(self, roll: RollRecord) -> Iterator[tuple[Side, str]]:
        """The sides and steps that the roll waits for, once all have thrown."""
        yield from ()

    def deciding(self, roll: RollRecord) -> list[Side]:
        """The sides that an open roll waits for before it settles itself."""
        return []

    def settles_itself(self, state: CampaignState, roll: RollRecord) -> bool:
        """Asked after each change to an open roll that has an outcome."""
        return True

    def check_settling(self, state: CampaignState, roll: RollRecord) -> None:
        """Refuses to settle a roll whose effects there is no room for."""

    def after_reopening(self, roll: RollRecord) -> None:
        """Called once a settled roll is open again."""

    def apply_effects(self, state: CampaignState, roll: RollRecord) -> None:
        """Does what a roll does when it is settled."""

    def undo_effects(self, state: CampaignState, roll: RollRecord) -> None:
        """Takes that back, apart from the counters in `roll.effects`."""

    def refund(self, who: Participant) -> None:
        """Gives back what a side paid, apart from the counters in its `payments`."""

    def check_imported(self, roll: RollRecord) -> Iterable[Reference]:
        """Refuses `extras` that play could not have made, and gives the records that they name."""
        return ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Game:
    name: str
    guide: GameGuide
    dice: DiceRules
    sheets: SheetRules
    choices: ChoiceRules
    commands: CommandRules
    rolls: RollRules = field(default_factory=RollRules)
    house_rules: tuple[HouseRule, ...] = ()
    # The kinds of record that only this game has.
    record_kinds: tuple[RecordKind, ...] = ()
    # How its scenes can count time, besides in rounds.
    turn_orders: tuple[TurnOrder, ...] = ()
    # Its own entries in the `can` of `GET /me`.
    offers_for_member: Callable[[CampaignState], Iterable[wire.Can]] = lambda state: ()

    @cached_property
    def orders_by_name(self) -> dict[str, TurnOrder]:
        return {order.name: order for order in (ROUNDS, *self.turn_orders)}

    @cached_property
    def default_rules(self) -> dict[str, Any]:
        return {rule.name: rule.default for rule in self.house_rules}
