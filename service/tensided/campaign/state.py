"""One request's view of a campaign: the records that it has loaded, and what it has changed."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeVar

from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.log.records import Detail, EventRecord
from tensided.campaign.members.records import MemberRecord
from tensided.campaign.records import CampaignRecord, Record, RecordKind, Reference
from tensided.campaign.rolls.records import RollRecord
from tensided.campaign.storage import Search, Storage
from tensided.core.dice import Dice, SeededDice
from tensided.core.refusals import Forbidden

if TYPE_CHECKING:
    from tensided.campaign.game import Game

R = TypeVar("R", bound=Record)

# Stands for the viewer who sees only what every player may see.
EVERYONE = "table"


@dataclass(kw_only=True)
class CampaignState:
    campaign: CampaignRecord
    game: "Game"
    kinds: Mapping[str, RecordKind]
    members: dict[str, MemberRecord]
    viewer_id: str
    now: str
    random_dice: Dice
    new_id: Callable[[], str]
    storage: Storage
    # False if the caller has asked for answers without `can`.
    wants_can: bool = True
    # Called between the steps of long work, which it may pause or stop.
    checkpoint: Callable[[], None] = lambda: None

    # By kind, and then by id.
    loaded: defaultdict[str, dict[str, Any]] = field(default_factory=lambda: defaultdict(dict))
    # What has been worked out once for many views, under a key of its user's choosing.
    memo: dict[object, Any] = field(default_factory=dict)

    # What is to be saved.
    added: dict[str, Record] = field(default_factory=dict)
    changed: dict[str, Record] = field(default_factory=dict)
    removed: list[Record] = field(default_factory=list)
    events: list[EventRecord] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.loaded[MemberRecord.KIND] = self.members
        self.characters: dict[str, CharacterRecord] = self.loaded[CharacterRecord.KIND]
        self.rolls: dict[str, RollRecord] = self.loaded[RollRecord.KIND]

    # Who is asking.

    @property
    def is_gm(self) -> bool:
        return self.role_of(self.viewer_id) == "gm"

    def role_of(self, member_id: str | None) -> str | None:
        member = self.members.get(member_id or "")
        return member.role if member else None

    def require_gm(self, to_do: str) -> None:
        if not self.is_gm:
            raise Forbidden(f"Only a GM may {to_do}.")

    def require_member(self, to_do: str) -> None:
        if self.viewer_id not in self.members:
            raise Forbidden(f"The table as a whole cannot {to_do}: act as a member.")

    def seen_by(self, viewer_id: str) -> "CampaignState":
        """The same records, as another viewer."""
        return replace(self, viewer_id=viewer_id)

    def sees(self, kind: str, record_id: str) -> bool:
        return self.kinds[kind].is_visible(self, self.loaded[kind][record_id])

    def may_be_hidden(self, character_id: str | None) -> list[Record]:
        """What `RecordKind.may_be_hidden` finds, of every kind."""
        kinds = self.kinds.values()
        return [each for kind in kinds for each in kind.may_be_hidden(self, character_id)]

    # Loading.

    def records(self, of: type[R]) -> dict[str, R]:
        """The loaded records of one kind, by id."""
        return self.loaded[of.KIND]

    def load(self, of: type[Record], ids: Iterable[str | None]) -> None:
        """Loads those that exist, with what they refer to. Ask for all at once: each call may
        cost a query."""
        self.load_all((of.KIND, each) for each in ids)

    def load_all(self, references: Iterable[Reference]) -> None:
        wanted: defaultdict[str, set[str]] = defaultdict(set)
        for kind, record_id in references:
            if record_id:
                wanted[kind].add(record_id)
        # A kind refers only to kinds before it, so going backwards loads each in one query.
        for kind in reversed(list(self.kinds)) if wanted else ():
            if ids := wanted.get(kind):
                have = self.loaded[kind]
                if missing := ids.difference(have):
                    self.keep(self.storage.get(kind, missing))
                for other, other_id in self._references(have[id] for id in ids if id in have):
                    if other_id:
                        wanted[other].add(other_id)

    def load_references(self, records: Iterable[Record]) -> None:
        self.load_all(self._references(records))

    def _references(self, records: Iterable[Record]) -> Iterator[Reference]:
        for record in records:
            yield from self.kinds[record.KIND].references(self.game, record)

    def get(self, of: type[R], record_id: str) -> R | None:
        if of.KIND not in self.kinds:
            return None
        self.load(of, [record_id])
        return self.records(of).get(record_id)

    def find(self, of: type[R], search: Search) -> list[R]:
        """Searches what is stored. It does not load what the records refer to."""
        return self.keep(self.storage.find(of.KIND, search))

    def keep(self, found: Iterable[R]) -> list[R]:
        """Notes records from storage. One that is loaded already may have changed, so it wins."""
        return [self.loaded[each.KIND].setdefault(each.id, each) for each in found]

    # Changing.

    @property
    def next_seq(self) -> int:
        return self.campaign.last_seq + 1

    def next_dice(self) -> Dice:
        """The dice for one draw of faces. A seeded campaign counts its draws."""
        if self.campaign.seed is None:
            return self.random_dice
        self.campaign.draws += 1
        return SeededDice(self.campaign.seed, self.campaign.draws - 1)

    def add(self, record: R) -> R:
        self.loaded[record.KIND][record.id] = self.added[record.id] = record
        return record

    def mark_changed(self, record: Record) -> None:
        if record.id not in self.added:
            self.changed[record.id] = record

    def remove(self, record: Record) -> None:
        self.removed.append(self.loaded[record.KIND].pop(record.id))

    def log(
        self,
        kind: str,
        detail: Detail | None = None,
        *,
        roll_id: str | None = None,
        character_id: str | None = None,
        subject_id: str | None = None,
    ) -> EventRecord:
        self.checkpoint()
        self.campaign.last_seq += 1
        event = EventRecord(
            seq=self.campaign.last_seq,
            at=self.now,
            kind=kind,
            member_id=self.viewer_id if self.viewer_id != EVERYONE else None,
            roll_id=roll_id,
            character_id=character_id,
            subject_id=subject_id,
            detail=detail or {},
        )
        self.events.append(event)
        return event

    @contextmanager
    def last_event_first(self) -> Iterator[None]:
        """Puts the block's last event before its others: a throw, then what was paid for it."""
        start, seq = len(self.events), self.next_seq
        yield
        self.events.insert(start, self.events.pop())
        for offset, event in enumerate(self.events[start:]):
            event.seq = seq + offset
