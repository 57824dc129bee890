"""The shape of an error (RFC 9457)."""

from typing import NotRequired

from tensided.wire.base import Shape


class FieldError(Shape):
    pointer: str
    """A JSON Pointer into the body, or `/name` for a query parameter."""
    detail: str


class Problem(Shape):
    """Why a request was refused. It changed nothing."""

    type: str
    """Always `about:blank`: `code` tells errors apart."""
    title: str
    status: int
    code: str
    """Stable: branch on this."""
    detail: str
    """How to put it right. Its wording may change."""
    errors: NotRequired[list[FieldError]]
    faces_needed: NotRequired[int]
    """How many `faces` to send."""
    position: NotRequired[int]
    """Where reading a command stopped, in code points from 0."""
    id: NotRequired[str]
    """Names an `internal` error in the server's log."""
