"""What every list is asked with."""

from typing import Annotated

from pydantic import AfterValidator, Field

from tensided.wire.base import WHOLE, Body, Id

# Larger than any place in a log, and small enough for JavaScript and both databases.
LAST_SEQ = 2**53 - 1


def _cursor(cursor: str) -> str:
    if cursor and not (cursor.isascii() and cursor.isdecimal() and int(cursor) <= LAST_SEQ):
        raise ValueError("must be the `next` of an earlier page")
    return cursor


Limit = Annotated[int, Field(ge=1, le=200), WHOLE]


class PageQuery(Body):
    limit: Limit = 50
    cursor: Annotated[Id, AfterValidator(_cursor)] | None = None
    """The `next` of the page before."""
    can: bool = True
    """`false` leaves `can` out of each item, which makes the page smaller and faster."""
