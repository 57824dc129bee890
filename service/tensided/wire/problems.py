"""The shape of an error (RFC 9457)."""

from http import HTTPStatus
from typing import NotRequired

from tensided.core.refusals import Internal, Refusal, UnreadableCommand, WrongFaceCount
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


def problem(refusal: Refusal) -> Problem:
    shown: Problem = {
        "type": "about:blank",
        "title": HTTPStatus(refusal.status).phrase,
        "status": refusal.status,
        "code": refusal.code,
        "detail": refusal.detail,
    }
    if refusal.faults:
        shown["errors"] = [{"pointer": at, "detail": detail} for at, detail in refusal.faults]
    if isinstance(refusal, WrongFaceCount):
        shown["faces_needed"] = refusal.needed
    elif isinstance(refusal, UnreadableCommand):
        shown["position"] = refusal.position
    elif isinstance(refusal, Internal):
        shown["id"] = refusal.error_id
    return shown
