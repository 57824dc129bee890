"""The parts of a `can` entry."""

from collections.abc import Callable, Iterable
from typing import Any

from tensided.core import limits, names
from tensided.core.refusals import Refusal
from tensided.wire.rolls import Can, FormField, Option


def allowed(check: Callable[..., object], *arguments: object) -> bool:
    """Whether the check that guards an action would let it pass."""
    try:
        check(*arguments)
    except Refusal:
        return False
    return True


def entry(
    action: str,
    label: str,
    path: str,
    body: dict[str, Any],
    fields: Iterable[FormField] = (),
    *,
    method: str = "POST",
) -> Can:
    can: Can = {
        "action": action,
        "label": names.one_line(label),
        "method": method,
        "path": path,
        "body": body,
        "fields": [field for field in fields if field.get("options") != []],
    }
    if "side" in body:
        can["side"] = body["side"]
    return can


def text(pointer: str, label: str, *, required: bool = False) -> FormField:
    return {
        "pointer": pointer,
        "label": label,
        "type": "text",
        "required": required,
        "max": limits.TEXT,
    }


def boolean(pointer: str, label: str) -> FormField:
    return {"pointer": pointer, "label": label, "type": "boolean", "required": False}


def integer(
    pointer: str, label: str, least: int, most: int, *, required: bool = False
) -> FormField:
    return {
        "pointer": pointer,
        "label": label,
        "type": "integer",
        "required": required,
        "min": least,
        "max": most,
    }


def one(pointer: str, label: str, options: list[Option], *, required: bool = False) -> FormField:
    return {
        "pointer": pointer,
        "label": label,
        "type": "one",
        "required": required,
        "options": options,
    }


def many(pointer: str, label: str, options: list[Option], most: int = limits.ENTRIES) -> FormField:
    return {**one(pointer, label, options), "type": "many", "max": min(most, len(options))}


def words(values: Iterable[str]) -> list[Option]:
    return [{"value": value, "label": names.title(value)} for value in values]


def rated(values: Iterable[str], ratings: dict[str, int]) -> list[Option]:
    return [{"value": value, "label": f"{names.title(value)} {ratings[value]}"} for value in values]
