"""Every kind of record in a campaign, and every kind of event."""

from collections.abc import Mapping
from functools import cache

from tensided.campaign import settings
from tensided.campaign.characters.kind import CHARACTER
from tensided.campaign.game import Game
from tensided.campaign.log import hiding, notes
from tensided.campaign.members.kind import MEMBER
from tensided.campaign.records import EventKind, RecordKind
from tensided.campaign.rolls.kind import ROLL
from tensided.campaign.scenes.kind import SCENE

# A kind's `references` may name only kinds that come before it. A game's own kinds come last.
SHARED_KINDS = (MEMBER, CHARACTER, ROLL, SCENE)


@cache
def record_kinds(game: Game) -> Mapping[str, RecordKind]:
    return {kind.record.KIND: kind for kind in (*SHARED_KINDS, *game.record_kinds)}


@cache
def event_kinds(game: Game) -> Mapping[str, EventKind]:
    found = {**settings.EVENTS, **hiding.EVENTS, **notes.EVENTS, **game.rolls.events}
    for kind in record_kinds(game).values():
        found |= kind.events
    return found
