"""Reads what people type in chat, such as `7h vs 3` or `aim + touch of fire vs 25 # blast`."""

from tensided.core.commands.notation import Example, Notation
from tensided.core.commands.reader import Command, Side, read

__all__ = ["Command", "Example", "Notation", "Side", "read"]
