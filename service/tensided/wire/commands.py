"""The bodies and answers of the routes that take a chat command."""

from typing import Annotated

from pydantic import Field

from tensided.core import limits
from tensided.wire.base import TOTALS, Body, Faces, Id, Opaque, Shape
from tensided.wire.house_rules import HouseRules
from tensided.wire.pools import Intent
from tensided.wire.roll_requests import Staging

CommandText = Annotated[str, Field(max_length=limits.COMMAND)]


class CommandOddsRequest(Body):
    command: CommandText
    """Such as `7h vs 3` or `9d10+2 vs 4d10 # fire blast`."""
    rules: HouseRules | None = None


class CommandRequest(CommandOddsRequest):
    faces: Faces | None = None
    """Faces from real dice or a VTT, the actor's first. A 0 is a 10. Wins over `seed`."""
    seed: Opaque | None = None
    """Makes the faces repeatable, in every release. For tests."""


class NewCommandRoll(Staging):
    command: CommandText
    """It may name characters, and with `character_id` what is on that sheet:
    `aim + touch of fire vs Thug 1 to stun`."""
    character_id: Id | None = None
    intent: Annotated[Intent | None, TOTALS] = None
    faces: Faces | None = None
    """The actor's, then the opponent's."""


class CompletionRequest(Body):
    command: CommandText = ""
    """What has been typed so far."""
    character_id: Id | None = None


class Completion(Shape):
    value: str
    """The whole command."""
    label: str
    """Describes its last part."""


class CompletionList(Shape):
    items: list[Completion]
