"""A member as they are stored."""

from dataclasses import dataclass

from tensided.campaign.records import Record
from tensided.wire.base import Name, Opaque
from tensided.wire.campaigns import Role


@dataclass(kw_only=True)
class MemberRecord(Record):
    KIND = "member"

    name: Name
    role: Role
    external_id: Opaque | None = None
