"""What `hits` keeps in a character's sheet and in a side's `extras`. This is a stored format."""

from typing import NotRequired, cast

from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.records import Stored
from tensided.campaign.rolls.records import Side


class RatedPower(Stored):
    name: str
    rating: int


class HitsSheet(Stored):
    game: str
    attributes: dict[str, int]
    approaches: dict[str, int]
    powers: list[RatedPower]
    edges: list[str]


class OfferedCost(Stored):
    kind: str
    amount: int


class Answer(Stored):
    kind: str
    text: str
    cost: NotRequired[OfferedCost]
    accepted: NotRequired[bool]


class SideExtras(Stored, total=False):
    # Decided at the throw, so that a change of owner leaves the roll as it was.
    answer_owed: bool
    setback_answer: Answer


def sheet_of(character: CharacterRecord) -> HitsSheet:
    return cast(HitsSheet, character.sheet)


def extras_of(side: Side) -> SideExtras:
    return cast(SideExtras, side.extras)
