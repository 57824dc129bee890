"""What all stored records share, and the campaign's own record.

A record's fields are a table's columns and an export's line. Their types are checked only on
import. A change to any record needs a migration, and an export version with a step from the last.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NamedTuple

from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict

from tensided.core.refusals import Invalid
from tensided.wire.base import Game as GameName
from tensided.wire.base import Name, Opaque, Time
from tensided.wire.campaigns import TokensNeeded
from tensided.wire.events import Event, Seq
from tensided.wire.pools import Ties

if TYPE_CHECKING:
    from tensided.campaign.game import Game
    from tensided.campaign.log.records import EventRecord
    from tensided.campaign.state import CampaignState

Version = Annotated[int, Field(ge=1, le=2**30)]
# The kind of another record, and its id if there is one.
Reference = tuple[str, str | None]

no_other_fields = with_config(ConfigDict(extra="forbid"))


@no_other_fields
class Stored(TypedDict):
    """A JSON object inside a record."""


@no_other_fields
@dataclass(kw_only=True)
class Record:
    KIND: ClassVar[str]

    id: str
    # The `seq` of the event that created it, which orders lists.
    position: Seq


@dataclass(kw_only=True)
class Settings:
    ties: Ties = "opponent"
    tokens_needed: TokensNeeded = 3
    players_edit_sheets: bool = True
    players_enter_faces: bool = False
    auto_settle: bool = False
    # Only the house rules that have been set.
    rules: dict[str, Any] = field(default_factory=dict)


@no_other_fields
@dataclass(kw_only=True)
class CampaignRecord:
    id: str
    name: Name
    game: GameName
    settings: Settings
    created_at: Time
    imported: bool = False
    last_seq: Seq = 0
    # The scene that is running.
    scene_id: str | None = None
    # In a campaign for tests: what its faces are drawn from, and how many draws there have been.
    seed: Opaque | None = None
    draws: Seq = 0


class EventKind(NamedTuple):
    # Gives the event as the viewer may see it, or None if they may not see it at all.
    show: Callable[["CampaignState", "EventRecord"], Event | None]
    # The parts of `detail` that it must have.
    details: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class RecordKind:
    """All that storage, export, import and the log need to know about a kind of record."""

    record: type[Record]
    events: Mapping[str, EventKind] = field(default_factory=dict)
    # Values that follow from a record, and are stored beside it so that searches can use them.
    derived: Mapping[str, Callable[["Game", Any], object]] = field(default_factory=dict)
    # The records that are loaded with one, because showing it needs them.
    references: Callable[["Game", Any], Iterable[Reference]] = lambda game, record: ()
    # Whether the viewer may know of one.
    is_visible: Callable[["CampaignState", Any], bool] = lambda state, record: True
    # Finds those that a player may lose sight of when this character's owner or visibility
    # changes. Given None, it finds those that a GM may lose sight of by becoming a player.
    may_be_hidden: Callable[["CampaignState", str | None], Iterable[Record]] = lambda state, id: ()
    # Refuses an imported one that play could not have made. Gives any more records that it names.
    check: Callable[["Game", Any], Iterable[Reference] | None] = lambda game, record: None
    # Refuses an imported one that disagrees with its campaign's own record.
    check_in_campaign: Callable[[CampaignRecord, Any], None] = lambda campaign, record: None


def require(holds: object, otherwise: str) -> None:
    """Refuses an import unless something holds."""
    if not holds:
        raise Invalid(otherwise)


def require_short(texts: Iterable[str | None], longest: int, where: str) -> None:
    fit = all(len(text or "") <= longest for text in texts)
    require(fit, f"A text in `{where}` has more than {longest:,} characters.")
