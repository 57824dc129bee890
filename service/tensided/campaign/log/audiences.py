"""Finds the members who see records alike, so that one view can stand for all of theirs.

What a member sees of a record depends on their role, and on whether it or a record that it refers
to names them. A member who is not named is a bystander.
"""

from collections.abc import Iterable

from tensided.campaign.records import Reference
from tensided.campaign.state import CampaignState


def members_named(state: CampaignState, references: Iterable[Reference]) -> set[str]:
    """The owners and authors of these loaded records, and of those that they refer to."""
    named: set[str | None] = set()
    waiting = set(references)
    seen = set(waiting)
    while waiting:
        kind, record_id = waiting.pop()
        if record := state.loaded[kind].get(record_id or ""):
            named.update(getattr(record, field, None) for field in ("owner_id", "author_id"))
            further = set(state.kinds[kind].references(state.game, record)) - seen
            seen |= further
            waiting |= further
    return {each for each in named if each}
