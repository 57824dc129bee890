"""Applies an edit to a record."""

from typing import Any

from tensided.core.refusals import StaleVersion
from tensided.wire.base import Versioned


def cleared(values: dict[str, Any], *clearable: str) -> dict[str, Any]:
    """An edit in which `""` has become "none" for the `clearable` fields."""
    return {name: value or None if name in clearable else value for name, value in values.items()}


def differences(record: object, values: dict[str, Any]) -> list[str]:
    # Python holds 1, 1.0 and true equal, but in a client's metadata they differ.
    return [
        name
        for name, value in values.items()
        if (old := getattr(record, name)) != value
        or (name == "metadata" and repr(old) != repr(value))
    ]


def assign(record: object, values: dict[str, Any]) -> list[str]:
    """Sets the values, and names those that changed."""
    changed = differences(record, values)
    for name in changed:
        setattr(record, name, values[name])
    return changed


def check_version(current: int, body: Versioned) -> None:
    if body.version not in (None, current):
        raise StaleVersion(
            f"It is now at version {current}, not {body.version}: read it again.", "/version"
        )
