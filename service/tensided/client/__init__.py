"""A client for the Tensided service, blocking or async. It is the Python twin of `/client.js`.

Answers are plain dicts, so fields that a later release adds do no harm. Import everything from
here: the modules inside this package may change.
"""

from tensided.client.async_client import AsyncTensided
from tensided.client.base import fill, new_key
from tensided.client.errors import TensidedError
from tensided.client.sync_client import Tensided
from tensided.wire.advantages import Advantage, DramaToken
from tensided.wire.campaigns import Campaign, CampaignToken, Me, Member, MemberToken
from tensided.wire.characters import Character
from tensided.wire.events import Event
from tensided.wire.guides import GameGuide
from tensided.wire.odds import Odds
from tensided.wire.problems import Problem
from tensided.wire.rolls import Can, FormField, Roll, Throw
from tensided.wire.scenes import Scene

__all__ = [
    "Advantage",
    "AsyncTensided",
    "Campaign",
    "CampaignToken",
    "Can",
    "Character",
    "DramaToken",
    "Event",
    "FormField",
    "GameGuide",
    "Me",
    "Member",
    "MemberToken",
    "Odds",
    "Problem",
    "Roll",
    "Scene",
    "Tensided",
    "TensidedError",
    "Throw",
    "fill",
    "new_key",
]
