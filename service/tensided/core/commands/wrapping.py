"""What chat programs and other dice rollers put around a command."""

import re
from collections.abc import Callable

from tensided.core.commands.scanner import WORD_END, Scanner

# A mention as Discord and Slack send it, or as it is typed.
_MENTION = r"<@[^<>]{1,100}>|@[^\s@]{1,100}(?=\s)"
# Telegram adds the bot's name to the verb.
_VERB = rf"(?:[/!.]r(?:oll)?|roll){WORD_END}(?:@\w+)?"
_PREFIX = re.compile(rf"(?:{_MENTION})[:,]?|{_VERB}|!")
_OPENER = re.compile(r"\[\[|`{1,3}")
# Enough for a mention, a verb and a pair of marks, twice over.
_MOST_LAYERS = 6


def _closer_at(scanner: Scanner, closer: str) -> int:
    first = scanner.text.find(closer, scanner.at)
    text = scanner.text.rstrip()
    # An action may hold marks of its own.
    if "#" in text[scanner.at : first] and text.endswith(closer):
        return len(text) - len(closer)
    return first


def unwrap(scanner: Scanner, sees_name: Callable[[], bool] = lambda: False) -> None:
    """Moves past mentions, verbs and opening marks, and blanks the closing marks.

    A name may look like any of them, as "Roll Out" does, and then the name wins.
    """
    for _ in range(_MOST_LAYERS):
        opener = scanner.sees(_OPENER)
        if not (opener or scanner.sees(_PREFIX)) or sees_name():
            return
        scanner.take(_OPENER if opener else _PREFIX)
        if opener:
            closer = opener[0].replace("[", "]")
            if closer not in scanner.text[scanner.at :]:
                scanner.stop(f"{opener[0]} is never closed with {closer}.", opener.start())
            end = _closer_at(scanner, closer)
            scanner.blank(end, end + len(closer))
            scanner.move_to(scanner.at)
