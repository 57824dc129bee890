"""Reads a command, or refuses it with the place, the cause and what to type instead."""

from collections.abc import Sequence

from tensided.core import names
from tensided.core.commands.advice import explain
from tensided.core.commands.examples import examples
from tensided.core.commands.notation import Notation
from tensided.core.commands.parser import Command, Parser
from tensided.core.commands.scanner import Stop
from tensided.core.commands.vocabulary import Vocabulary
from tensided.core.refusals import UnreadableCommand

_NO_NAMES = Vocabulary()


def example_sentence(notations: Sequence[Notation], vocabulary: Vocabulary) -> str:
    shown = [examples(notation, vocabulary)[0] for notation in notations]
    listed = ", ".join(f"'{names.one_line(each)}'" for each in shown)
    return f"Example{'s' if len(shown) > 1 else ''}: {listed}."


def read(typed: str, notations: Sequence[Notation], vocabulary: Vocabulary = _NO_NAMES) -> Command:
    """The dice say which of `notations` the command is in. A vocabulary goes with just one."""
    parser = Parser(typed, notations, vocabulary)
    try:
        return parser.parse()
    except Stop as stop:
        rest = typed[stop.at :]
        place = f"character {stop.at + 1}, {names.quoted(rest)}" if rest else "the end"
        reason = explain(parser, stop, notations, vocabulary)
        detail = f"Reading stopped at {place}: {reason} {example_sentence(notations, vocabulary)}"
        raise UnreadableCommand(detail, stop.at) from None


def count_note(command: Command, notations: Sequence[Notation]) -> str | None:
    """A warning for a player who may have wanted the dice counted, when they were added."""
    counting = next((each for each in notations if each.counts), None)
    if not (command.may_mean_a_count and counting):
        return None
    return (
        f"The dice were added; {command.actor.dice}{counting.suffix} counts {counting.counts[-1]}."
    )
