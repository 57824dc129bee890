"""What a campaign keeps. These are the database's rows and an export's lines, field for field.

Their types are checked only on import. A change to one of them needs a migration, and a new export
format with a step from the old one.
"""

from dataclasses import dataclass, field
from typing import Annotated, NotRequired

from pydantic import Field, with_config

from tensided.core import totals
from tensided.wire import characters, roll_requests
from tensided.wire.base import (
    SHAPE,
    Count,
    Difficulty,
    Game,
    Name,
    Opaque,
    Shape,
    SideName,
    Text,
    Time,
)
from tensided.wire.campaigns import Role, Settings
from tensided.wire.events import Seq
from tensided.wire.pools import AdvantageDice, Intent, Ties
from tensided.wire.rolls import Fixed, PlannedAdvantage, SetbackAnswer, Throw
from tensided.wire.sheets import Sheet

# An Advantage is used up in shares, so that what was spent still counts if its dice are corrected.
_ADVANTAGE_SHARES = max(totals.ADVANTAGE_USES.values())

Version = Annotated[int, Field(ge=1, le=2**30)]


@with_config(SHAPE)
@dataclass(kw_only=True)
class Record:
    id: str
    # The `seq` of the event that created it, which orders lists.
    position: Seq


@with_config(SHAPE)
@dataclass(kw_only=True)
class CampaignRecord:
    id: str
    name: Name
    game: Game
    settings: Settings
    created_at: Time
    imported: bool = False
    last_seq: Seq = 0


@dataclass(kw_only=True)
class MemberRecord(Record):
    name: Name
    role: Role
    external_id: Opaque | None = None


class Study(Shape):
    """The Progression Tokens spent on one Power."""

    name: Name
    tokens: Count
    # Set when the Power became permanent: what it needed, and what `learning` itself said.
    learned_at: NotRequired[int]
    tokens_needed: NotRequired[int]


@dataclass(kw_only=True)
class CharacterRecord(Record):
    version: Version = 1
    name: Name
    kind: characters.Kind
    owner_id: str | None = None
    visibility: characters.Visibility
    external_id: Opaque | None = None
    archived: bool = False
    sheet: Sheet
    counters: dict[str, Count]
    progress: list[Study] = field(default_factory=list)
    notes: characters.Notes = ""
    metadata: characters.Metadata = field(default_factory=dict)


@dataclass(kw_only=True)
class AdvantageRecord(Record):
    name: Name
    dice: AdvantageDice
    holder_id: str | None = None
    roll_id: str | None = None
    shares_spent: Count = 0
    withdrawn: bool = False
    # Follows from the fields above; kept so that the database can select on it.
    uses: Count = 0

    @property
    def shares_per_use(self) -> int:
        return _ADVANTAGE_SHARES // totals.ADVANTAGE_USES[self.dice]

    def uses_left(self) -> int:
        left = max(_ADVANTAGE_SHARES - self.shares_spent, 0) // self.shares_per_use
        return 0 if self.withdrawn else left


@dataclass(kw_only=True)
class DramaTokenRecord(Record):
    character_id: str
    trait: Name
    roll_id: str
    spent: bool = False
    withdrawn: bool = False


class SideState(Shape):
    name: NotRequired[str]
    # Present once a GM has called for the throw, even if they fixed nothing.
    fixed: NotRequired[Fixed]
    throw: NotRequired[Throw]
    # Boosts that joined a Power lent after the throw, and so are not among the pool's sources.
    late_boosts: NotRequired[list[str]]
    # Decided at the throw, so that a change of owner leaves the roll as it was.
    answer_owed: NotRequired[bool]
    setback_answer: NotRequired[SetbackAnswer]


class Delta(Shape):
    character_id: str
    counter: str
    delta: int


class AdvantageUse(Shape):
    advantage_id: str
    shares: Count


class Loan(Shape):
    character_id: str
    name: Name


class Ledger(Shape):
    """What a roll really did, so that it can be taken back."""

    payments: NotRequired[list[Delta]]
    effect: NotRequired[Delta]
    advantages_used: NotRequired[list[AdvantageUse]]
    loans: NotRequired[list[Loan]]
    # Kept after a reopen, so that settling again revives the same one.
    advantage_id: NotRequired[str]


@dataclass(kw_only=True)
class RollRecord(Record):
    version: Version = 1
    status: roll_requests.Status = "waiting"
    author_id: str
    created_at: Time
    visibility: roll_requests.Visibility = "table"
    secret: bool = False
    action: Text | None = None
    intent: Intent | None = None
    difficulty: Difficulty | None = None
    ties: Ties | None = None
    target_id: str | None = None
    advantage: PlannedAdvantage | None = None
    actor_id: str | None = None
    opponent_id: str | None = None
    actor: SideState
    opponent: SideState | None = None
    ledger: Ledger

    @property
    def sides(self) -> dict[SideName, SideState]:
        if self.opponent is None:
            return {"actor": self.actor}
        return {"actor": self.actor, "opponent": self.opponent}

    def character_id(self, side: SideName) -> str | None:
        return self.actor_id if side == "actor" else self.opponent_id

    def character_ids(self) -> list[str | None]:
        """Every character that the roll names or has touched."""
        return [
            self.actor_id,
            self.opponent_id,
            self.target_id,
            self.advantage.get("holder_id") if self.advantage else None,
            self.ledger["effect"]["character_id"] if "effect" in self.ledger else None,
        ]

    def advantage_ids(self) -> list[str | None]:
        used = (use["advantage_id"] for use in self.ledger.get("advantages_used", ()))
        return [self.ledger.get("advantage_id"), *used]


class Moment(Shape):
    """Enough to tell how a roll stood at one of its events."""

    version: int
    difficulty: NotRequired[int]
    # For each side that had thrown, how many spends it had made.
    spends: dict[str, int]


class Detail(Shape):
    moment: NotRequired[Moment]
    side: NotRequired[str]
    changed: NotRequired[list[str]]
    counter: NotRequired[str]
    delta: NotRequired[int]
    reason: NotRequired[str]
    # The roll that moved a counter.
    cause_id: NotRequired[str]
    # A member's name, which outlives the member.
    name: NotRequired[str]
    # What happened to an Advantage or a Drama Token.
    verb: NotRequired[str]
    # For `hidden`: the kind of subject, and the members (or "table") who lost sight of it.
    subject: NotRequired[str]
    audience: NotRequired[list[str]]


@with_config(SHAPE)
@dataclass(kw_only=True)
class EventRecord:
    seq: Seq
    at: Time
    kind: str
    member_id: str | None = None
    # Set only on `roll.*` events, which are as visible as their roll.
    roll_id: str | None = None
    character_id: str | None = None
    # An Advantage, a Drama Token, a member, or what has been hidden.
    subject_id: str | None = None
    detail: Detail

    def references(self) -> list[tuple[str, str | None]]:
        """The kind and id of each record that is needed to tell this event."""
        found = [
            ("roll", self.roll_id),
            ("roll", self.detail.get("cause_id")),
            ("character", self.character_id),
        ]
        about = self.kind.partition(".")[0]
        if about == "hidden":
            found.append((self.detail["subject"], self.subject_id))
        elif about in ("advantage", "drama_token"):
            found.append((about, self.subject_id))
        return found


KINDS: dict[str, type[Record]] = {
    "member": MemberRecord,
    "character": CharacterRecord,
    "advantage": AdvantageRecord,
    "drama_token": DramaTokenRecord,
    "roll": RollRecord,
}
