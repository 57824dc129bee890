"""Reads what people type in chat, such as `7h vs 3` or `aim + touch of fire vs 25 # blast`."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple, NoReturn

from tensided.core import limits, names
from tensided.core.refusals import UnreadableCommand

_EXAMPLES = "Examples: '7h vs 3', '9d10+2 vs 25 # fire blast'."

# One character always becomes one, so that a place in the folded text is a place in the typed one.
_SIGNS = (
    dict.fromkeys(names.DASHES + "➖ー", "-")
    | dict.fromkeys(names.INVISIBLE + "\ufe0f", " ")
    | {"➕": "+", "≧": "≥", "⩾": "≥", "№": "#", "♯": "#", "。": "."}
)

_WORD_END = r"(?![^\W\d_])"
_SPACE = re.compile(r"\s*")
_PREFIX = re.compile(rf"(?:[/!.]r(?:oll)?|roll){_WORD_END}")
# Beside d: the German and Polish letters for a die, Cyrillic ones, and the d key on Russian and
# Greek keyboards. Likewise for h and vs.
_DICE = re.compile(r"([0-9]*)\s*[dwkдквδ]\s*([0-9]+)")
_HITS = re.compile(r"([0-9]+)\s*(?:hits?|[hрнη])(?=vs|мы|[\W_]|$)")
_NUMBER = re.compile(r"[0-9]+")
# A macro that appends a negative bonus writes "+ -2".
_SIGN = re.compile(r"(?:\+\s*)?-|\+")
_VERSUS = re.compile(rf"(?:versus|against|vs|v|мы){_WORD_END}\.?|>\s*=|=>|≥")
# A phone ends a line with a full stop after two spaces.
_END = re.compile(r"(?:\.\s*)?(?:#|\Z)")
_NAME_END = re.compile(r"(?<=\S)(?=\s*(?:[+\-#>=≥.]|\Z)|\s+(?:v|against|мы))")


class Side(NamedTuple):
    """One side's terms, added up."""

    dice: int
    flat: int
    names: tuple[str, ...]


class Command(NamedTuple):
    game: str
    actor: Side
    difficulty: int | None
    opponent: Side | None
    action: str | None


def _fold(character: str) -> str:
    if character in _SIGNS:
        return _SIGNS[character]
    if character.isdecimal():
        return str(int(character))
    # NFKC would read ² as 2, and "2d10²" has no clear meaning.
    if character.isnumeric():
        return character
    folded = unicodedata.normalize("NFKC", character).lower()
    return folded if len(folded) == 1 else character


class _Reader:
    def __init__(self, typed: str, game: str | None, known: Iterable[str]) -> None:
        self.typed = typed
        self.text = typed.lower() if typed.isascii() else "".join(map(_fold, typed))
        self.game = game
        self.known = {names.key(name): name for name in known}
        self.at = 0
        self.take(_SPACE)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.at):
            self.move_to(found.end())
        return found

    def move_to(self, place: int) -> None:
        self.at = len(self.text) - len(self.text[place:].lstrip())

    def stop(self, reason: str, at: int | None = None) -> NoReturn:
        at = self.at if at is None else at
        rest = self.typed[at:]
        place = f"character {at + 1}, {names.quoted(rest)}" if rest else "the end"
        raise UnreadableCommand(f"Reading stopped at {place}: {reason} {_EXAMPLES}", at)

    def number(self, digits: str, least: int, most: int, what: str, at: int) -> int:
        if len(digits) > len(str(limits.COUNTER)) or not least <= int(digits) <= most:
            self.stop(f"{what} is from {least} to {most:,}.", at)
        return int(digits)

    def name(self) -> str | None:
        """The longest known name that starts here, since names may hold signs and numbers."""
        if not self.known:
            return None
        ends = [end.start() for end in _NAME_END.finditer(self.text, self.at + 1)]
        for end in reversed([end for end in ends if end - self.at <= 2 * limits.NAME]):
            # Matching folds a dash away, but at the end of a name it is the next term's sign.
            if self.text[end - 1] != "-" and (
                found := self.known.get(names.key(self.typed[self.at : end]))
            ):
                self.move_to(end)
                return found
        return None

    def dice(self) -> int | None:
        start = self.at
        if found := self.take(_DICE):
            game = "totals"
            if found[2] != "10":
                self.stop("both games use only ten-sided dice.", start)
        elif found := self.take(_HITS):
            game = "hits"
        else:
            return None
        if self.game not in (None, game):
            self.stop(f"these are `{game}` dice, but the roll is `{self.game}`.", start)
        self.game = game
        return self.number(found[1] or "1", 1, limits.DICE, "the number of dice", start)

    def side(self, named: bool) -> Side:
        start, dice, flat, sign = self.at, 0, 0, "+"
        found_names: list[str] = []
        flat_at = None
        for _ in range(limits.ENTRIES):
            term_at = self.at
            if named and (name := self.name()):
                found_names.append(name)
            elif count := self.dice():
                dice += count
            elif digits := self.take(_NUMBER):
                bonus = self.number(digits[0], 0, limits.FLAT, "a flat bonus", term_at)
                flat += -bonus if sign == "-" else bonus
                flat_at, sign = term_at, "+"
            else:
                self.stop(self.expected(named))
            if sign == "-":
                self.stop("only a number can be subtracted.", term_at)
            if not (next_sign := self.take(_SIGN)):
                break
            sign = next_sign[0][-1]
        else:
            self.stop(f"a side has {limits.ENTRIES} parts at most.")
        if not dice and not found_names:
            self.stop("say which dice, with h or d10 after the number.")
        if flat_at is not None and self.game == "hits":
            self.stop("`hits` has no flat bonus; for more dice write 7h+2h.", flat_at)
        if dice > limits.DICE or abs(flat) > limits.FLAT:
            self.stop(f"the most is {limits.DICE} dice and a bonus of ±{limits.FLAT:,}.", start)
        return Side(dice, flat, tuple(found_names))

    def expected(self, named: bool) -> str:
        if not (named and self.known):
            return "expected dice or a number."
        end = _NAME_END.search(self.text, self.at + 1)
        typed = self.typed[self.at : end.start() if end else None]
        hint = names.suggestion(typed, self.known.values())
        return f"expected dice, a number or a name on the sheet.{hint}"

    def target(self) -> tuple[int | None, Side | None]:
        start = self.at
        if (digits := self.take(_NUMBER)) and _END.match(self.text, self.at):
            return self.number(digits[0], 1, limits.DIFFICULTY, "a Difficulty", start), None
        self.at = start
        return None, self.side(named=False)

    def action(self) -> str | None:
        if not (end := _END.match(self.text, self.at)):
            self.stop("expected +, -, vs or # here.")
        action = self.typed[end.end() :].strip()
        if len(action) > limits.TEXT:
            self.stop(f"an action has {limits.TEXT:,} characters at most.")
        return action or None


def read(typed: str, game: str | None = None, known: Iterable[str] = ()) -> Command:
    """Reads a command. The actor may use the `known` names, which need `game`."""
    reader = _Reader(typed, game, known)
    start = reader.at
    named = reader.name()
    reader.at = start
    if named is None:
        reader.take(_PREFIX)
    actor = reader.side(named=True)
    difficulty, opponent = reader.target() if reader.take(_VERSUS) else (None, None)
    action = reader.action()
    assert reader.game is not None
    return Command(reader.game, actor, difficulty, opponent, action)
