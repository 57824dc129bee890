"""What holds for any command."""

import random
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from tensided.core import commands
from tensided.core.commands import Command, Side
from tensided.core.refusals import UnreadableCommand
from tests.support.vocabularies import TOTALS, read, vocabulary

POWERS = ["Touch of Fire", "Touch", "Man vs. Wild", "C++", "X-2", "#1 Fan", "Roll Out"]
CAST = ["Thug", "Thug 2", "Smith, John", "7"]
PIECES = [*'0179dh+-#. ²İß,"`!>x\n', "10", "2d10", " + ", " vs ", " to ", "stun", "[[", "]]"]
PIECES += ["aim", "self_control", "hero points", "borrow ", "Cover", *POWERS, *CAST]
KNOWN = vocabulary(POWERS, ["Cover"], ["Touch"], CAST)


@st.composite
def spelt_commands(draw):
    game = draw(st.sampled_from(["hits", "totals"]))
    suffix, rng = draw(st.sampled_from(["h", "hits"])), draw(st.randoms(use_true_random=True))

    def side():
        dice = draw(st.integers(1, 200))
        if game == "hits":
            return Side(dice), [str(dice), suffix]
        flat = draw(st.integers(-1000, 1000))
        sign = draw(st.sampled_from("-−–" if flat < 0 else "+"))
        return Side(dice, flat), [str(dice), "d", "10", sign, str(abs(flat))]

    (actor, parts), difficulty, opponent = side(), None, None
    versus = draw(st.sampled_from(["vs", "vs.", ">=", "≥"]))
    if draw(st.booleans()):
        difficulty = draw(st.integers(1, 10_000))
        parts += [versus, str(difficulty)]
    elif draw(st.booleans()):
        opponent, more = side()
        parts += [versus, *more]
    typed = ""
    for character in "".join(rng.choice(["", " ", "\u00a0", "\t "]) + p for p in parts):
        wide = chr(ord(character) + 0xFEE0) if "!" <= character <= "~" else character
        typed += rng.choice([character, character.upper(), wide])
    action = draw(st.text(max_size=20))
    return f"{typed} #{action}", Command(game, actor, difficulty, opponent, action.strip() or None)


@given(spelt_commands())
def test_case_width_and_spacing_make_no_difference(spelt):
    typed, meant = spelt
    assert read(typed)._replace(may_mean_a_count=False) == meant


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2)))
def test_anything_is_read_within_the_limits_or_refused_at_a_place(parts):
    typed = "".join(parts)
    try:
        command, position = commands.read(typed, [TOTALS], KNOWN), 0
    except UnreadableCommand as refusal:
        command, position = None, refusal.position
    assert 0 <= position <= len(typed)
    if command:
        assert command.actor.words or 1 <= command.actor.dice <= 200
        assert set(command.actor.words) <= set(KNOWN.words)


def test_every_completion_can_be_read():
    rng, offered = random.Random(1), 0
    for _ in range(400):
        typed = "aim" + "".join(rng.choices([" + ", " vs ", " to ", ", ", *PIECES[-16:]], k=3))
        for each in commands.complete(typed[: rng.randint(1, len(typed))], TOTALS, KNOWN):
            offered += bool(commands.read(each.value, [TOTALS], KNOWN))
    assert offered > 100


NAMES = st.text("ab1d0 +-#.,!v'ıİ❤\ufe0f", min_size=1, max_size=8).filter(re.compile(r"\w").search)


@given(NAMES.map(str.strip))
def test_any_name_can_be_typed_in_quotes(name):
    command = read(f'aim + "{name}" vs "{name}" to stun "{name}"', powers=[name], characters=[name])
    assert command.actor.words[1].name == command.opponents[0].name == command.target.name == name
