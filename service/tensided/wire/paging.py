"""What every list is asked with."""

from typing import Annotated, Any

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

    def cut(self, records: list[Any]) -> tuple[list[Any], str | None]:
        """A page, and the cursor of the next, from records fetched one past the limit."""
        page = records[: self.limit]
        return page, str(page[-1].position) if len(records) > self.limit else None


def listed(items: list[Any], cursor: str | None) -> Any:
    return {"items": items} if cursor is None else {"items": items, "next": cursor}
