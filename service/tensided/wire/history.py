"""Looking back: a counter's history, and the faces that have been thrown."""

import re
from typing import Annotated, NotRequired

from pydantic import AfterValidator, Field

from tensided.wire.base import Body, Id, Name, Shape, Time
from tensided.wire.paging import LAST_SEQ, PageQuery

_CURSOR = re.compile(r"([0-9]{1,16})(-[0-9a-f]{12}_[0-9]{1,18})*")


def _cursor(cursor: str) -> str:
    if cursor and not ((found := _CURSOR.fullmatch(cursor)) and int(found[1]) <= LAST_SEQ):
        raise ValueError("must be the `next` of an earlier page")
    return cursor


class HistoryQuery(PageQuery):
    cursor: Annotated[str, Field(max_length=2_000), AfterValidator(_cursor)] | None = None
    """The `next` of the page before."""
    counter: Name | None = None
    """Only this counter's changes. A page may then be short, and still have `next`."""


class CounterChange(Shape):
    seq: int
    """That of its event in the log."""
    at: Time
    counter: str
    delta: int
    value: int
    """The counter afterwards."""
    member_id: NotRequired[str]
    roll_id: NotRequired[str]
    reason: NotRequired[str]


class History(Shape):
    items: list[CounterChange]
    next: NotRequired[str]


class FaceQuery(Body):
    character_id: Id | None = None
    """Only this character's throws."""


class FaceCounts(Shape):
    rolls: int
    """How many rolls the counted dice came from."""
    dice: int
    faces: list[int]
    """Ten counts: of ones, of twos, and so on."""
    mean: NotRequired[float]
    p_value: NotRequired[float]
    """From 50 dice up, the chi-square test's chance that fair dice look at least this uneven."""
