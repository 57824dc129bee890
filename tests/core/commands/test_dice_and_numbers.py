"""Commands that need no sheet: their spellings, and where reading stops."""

import pytest

from tensided.core import commands
from tensided.core.commands import Command, Example, Notation, Side
from tests.support.vocabularies import BOTH, read, refusal


@pytest.mark.parametrize(
    ("typed", "plainly"),
    [
        ("７Ｈ　ＶＳ　３", "7h vs 3"),
        ("7 hits versus 3", "7h vs 3"),
        ("7hvs3", "7h vs 3"),
        ("7h v. 3. ", "7h vs 3"),
        ("7h against 5h", "7h vs 5h"),
        ("7h + 2h", "9h"),
        ("7р мы 3", "7h vs 3"),
        ("٧h vs ٣", "7h vs 3"),
        ("/roll 9d10 ≥ 25", "9d10 vs 25"),
        ("!r9d10=>25", "9d10 vs 25"),
        ("9 D 10 > = 25", "9d10 vs 25"),
        ("9W10", "9d10"),
        ("9к10", "9d10"),
        ("9В10", "9d10"),
        ("d10", "1d10"),
        ("2 + 4d10 + 5d10 – 1", "9d10+1"),
        ("9d10—2", "9d10-2"),
        ("9d10 ➕ 2", "9d10+2"),
        ("9d10 + -2", "9d10-2"),
        ("\u200e9d10\u00a0vs\u202f25\n", "9d10 vs 25"),
        ("9d10 ＃ Ｇｏ", "9d10 # Ｇｏ"),
        ("9d10 № go", "9d10 # go"),
        ("9d10 #", "9d10"),
        ("9d10\nvs 25", "9d10 vs 25"),
        ("2d10--3-4", "2d10-1"),
        ("2d10 + +3", "2d10+3"),
        ("2d10 - +3", "2d10-3"),
        ("2d10+--3", "2d10+3"),
        ("/roll@Some_Bot2 1h", "1h"),
        ("<@123456> 1h", "1h"),
        ("<@!123456> /r 1h", "1h"),
        ("<@U12AB|dice>: roll 1h", "1h"),
        ("@dice:example.org 1h", "1h"),
        ("@Bot, 1h # ask @Ana", "1h # ask @Ana"),
        ("!2d10", "2d10"),
        ("! d10", "1d10"),
        ("[[2d10+3]]", "2d10+3"),
        ("[[/r 2d10 # go]]", "2d10 # go"),
        ("[[2d10+3]] vs 15 # go", "2d10+3 vs 15 # go"),
        ("`1h vs 1`", "1h vs 1"),
        ("/roll `1h # go`", "1h # go"),
        ("```\n1h # say `hi` twice\n```", "1h # say `hi` twice"),
        ("`1h` # say `hi`", "1h # say `hi`"),
        ("7h vs 3 hits", "7h vs 3"),
        ("7h vs 1 hit # go", "7h vs 1 # go"),
        ("7 hits vs 3 hits", "7h vs 3h"),
        ("1 hit + 2h vs 3 hits", "3h vs 3h"),
        ("7h vs 3 hits + 1h", "7h vs 4h"),
        ("7h vs HARD.", "7h vs 3"),
        ("7h vs routine under-pressure # go", "7h vs 1 # go"),
        ("2d10 vs 9 TO Move-Other", "2d10 vs 9 to move_other"),
    ],
)
def test_other_spellings_with_one_clear_meaning(typed, plainly):
    assert read(typed) == read(plainly)


def test_the_action_is_kept_as_typed():
    action = "Ｆｉｒｅ  #2 – x² vs 3"
    assert read(f"9d10-2 vs 4d10+1 # {action} ") == Command(
        "totals", Side(9, -2), None, Side(4, 1), action
    )


def test_hits_dice_may_be_subtracted_on_either_side():
    command = read("7h + 2h - 1h vs 5h - 2h")
    assert (command.actor, command.opponent) == (Side(9, fewer_dice=1), Side(5, fewer_dice=2))


@pytest.mark.parametrize(
    ("typed", "position"),
    [
        ("", 0),
        ("7", 1),
        ("2d6", 0),
        ("2d100", 0),
        ("2d10²", 4),
        ("²d10", 0),
        ("0h", 0),
        ("201d10", 0),
        ("150d10+60d10", 0),
        ("9" * 3000 + "d10", 0),
        ("7h+2", 3),
        ("9d10-1d10", 5),
        ("9d10 > 25", 5),
        ("9d10 vs", 7),
        ("9d10 vs 0", 8),
        ("9d10 vs 10001", 8),
        ("9d10 vs 2 5", 10),
        ("9d10 vs 2.5", 9),
        ("9d10 vs 1,000", 9),
        ("9d10 vs 25 vs 3", 11),
        ("9d10+1001", 5),
        ("9d10 fire blast", 5),
        ("3h vs 2d10", 6),
        ("aim vs 3", 0),
        ("7h vs 0 hits", 6),
        ("9d10 vs hard", 8),
        ("7h vs 3 to stun", 8),
        ("2d10 vs 9 to stun Thug", 18),
        ("2d10 to stnu", 8),
        ("2d10----3", 7),
        ("[[2d10", 0),
        ("/gmroll 2d10", 0),
        ("1h - 150h - 60h", 0),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refusal_shows_the_place_and_an_example(anyone, typed, position):
    problem = anyone.refused("invalid", "POST", "/resolve/command", {"command": typed})
    assert problem["position"] == position
    assert typed[position : position + 20] in problem["detail"]
    assert "7h vs 3" in problem["detail"]
    assert len(problem["detail"]) < 300


@pytest.mark.parametrize(
    "second",
    ["2h # punch", "/r 2h", "  2d10+3 vs 9", "2d6 + 1", "[[2h]]", "<@1> !2h", "2h vs Thug"],
)
def test_a_second_roll_on_a_later_line_is_refused(second):
    typed = f"1h # kick\r\nthe door\n{second}"
    refused = refusal(typed)
    assert "one roll at a time" in refused.detail
    assert typed[refused.position :] == second.strip()


@pytest.mark.parametrize("line", ["the door", "2 doors", "3", "2 hits later, it falls", "`code"])
def test_other_lines_belong_to_the_action(line):
    assert read(f"1h # kick\n{line}").action == f"kick\n{line}"


@pytest.mark.parametrize(
    ("typed", "noted"),
    [
        ("5d10>=7", True),
        ("2d10 ≥ 10 # go", True),
        ("1d10>=7", False),
        ("5d10>=11", False),
        ("5d10 vs 7", False),
        ("5d10>=2d10", False),
        ("5h>=7", False),
    ],
)
def test_a_sum_that_other_rollers_would_count_is_noted(typed, noted):
    note = commands.count_note(read(typed), BOTH)
    assert note == (f"The dice were added; {typed[0]}h counts hits." if noted else None)


def test_another_game_needs_only_its_notation():
    pairs = Notation("pairs", "p", r"(?P<count>[0-9]+)p", [Example("4p", "")], 1, intents=["win"])
    command = commands.read("4p vs 2 to win", [*BOTH, pairs])
    assert command == Command("pairs", Side(4), 2, intent="win")
