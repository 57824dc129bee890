import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tensided.core import commands
from tensided.core.commands import Command, Side
from tensided.core.refusals import UnreadableCommand

SHEET = [
    "aim",
    "self_control",
    "Touch of Fire",
    "Touch",
    "Man vs. Wild",
    "C++",
    "X-2",
    "#1 Fan",
    "Roll Out",
]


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
    ],
)
def test_other_spellings_with_one_clear_meaning(typed, plainly):
    assert commands.read(typed) == commands.read(plainly)


def test_the_action_is_kept_as_typed():
    action = "Ｆｉｒｅ  #2 – x² vs 3"
    assert commands.read(f"9d10-2 vs 4d10+1 # {action} ") == Command(
        "totals", Side(9, -2, ()), None, Side(4, 1, ()), action
    )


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
    ("typed", "names", "flat"),
    [
        ("AIM+touch-of-fire vs 9", ("aim", "Touch of Fire"), 0),
        ("Self-Control - 2 vs 9", ("self_control",), -2),
        ("self control-2vs9", ("self_control",), -2),
        ("aim + touch >= 9", ("aim", "Touch"), 0),
        ("aim + man vs. wild vs 9", ("aim", "Man vs. Wild"), 0),
        ("aim + c++ + 1 vs 9", ("aim", "C++"), 1),
        ("aim + x-2 - 2 vs 9", ("aim", "X-2"), -2),
        ("aim + #1 fan vs 9 # go", ("aim", "#1 Fan"), 0),
        ("roll out + aim vs 9", ("Roll Out", "aim"), 0),
        ("roll aim vs 9", ("aim",), 0),
    ],
)
def test_names_from_a_sheet_may_hold_signs(typed, names, flat):
    command = commands.read(typed, "totals", SHEET)
    assert (command.actor, command.difficulty) == (Side(0, flat, names), 9)


def test_a_misspelt_name_is_refused_with_the_nearest():
    with pytest.raises(UnreadableCommand, match="Did you mean 'Touch of Fire'") as refusal:
        commands.read("aim + touch of fier vs 9", "totals", SHEET)
    assert refusal.value.position == 6


def test_a_wrong_count_of_faces_asks_for_both_sides_at_once(anyone):
    body = {"command": "15h vs 2h", "faces": [1]}
    assert anyone.refused("against_rules", "POST", "/resolve/command", body)["faces_needed"] == 14


def test_a_command_rolls_as_its_request_would(anyone):
    sides = {
        "actor": {"pool": {"dice": 9, "modifiers": [{"flat": 2}]}},
        "opponent": {"pool": {"dice": 4}},
    }
    assert anyone.post(
        "/resolve/command", {"command": "9d10+2 vs 4d10", "seed": "s"}
    ) == anyone.post("/resolve/opposed", {"game": "totals", "seed": "s", **sides})


@st.composite
def spelt_commands(draw):
    game = draw(st.sampled_from(["hits", "totals"]))

    def side():
        dice = draw(st.integers(1, 200))
        if game == "hits":
            return Side(dice, 0, ()), [str(dice), draw(st.sampled_from(["h", "hits"]))]
        flat = draw(st.integers(-1000, 1000))
        sign = draw(st.sampled_from("-−–" if flat < 0 else "+"))
        return Side(dice, flat, ()), [str(dice), "d", "10", sign, str(abs(flat))]

    (actor, parts), difficulty, opponent = side(), None, None
    versus = draw(st.sampled_from(["vs", "vs.", ">=", "≥"]))
    if draw(st.booleans()):
        difficulty = draw(st.integers(1, 10_000))
        parts += [versus, str(difficulty)]
    elif draw(st.booleans()):
        opponent, more = side()
        parts += [versus, *more]
    typed = ""
    for character in "".join(draw(st.sampled_from(["", " ", "\u00a0", "\t "])) + p for p in parts):
        wide = chr(ord(character) + 0xFEE0) if "!" <= character <= "~" else character
        typed += draw(st.sampled_from([character, character.upper(), wide]))
    action = draw(st.text(max_size=20))
    return f"{typed} #{action}", Command(game, actor, difficulty, opponent, action.strip() or None)


@given(spelt_commands())
def test_case_width_and_spacing_make_no_difference(spelt):
    typed, meant = spelt
    assert commands.read(typed) == meant


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*"0179dh+-#. ²İß", "10", "vs", *SHEET]) | st.text(max_size=2)))
def test_anything_is_read_within_the_limits_or_refused_at_a_place(parts):
    typed = "".join(parts)
    try:
        command, position = commands.read(typed, "totals", SHEET), 0
    except UnreadableCommand as refusal:
        command, position = None, refusal.position
    assert 0 <= position <= len(typed)
    if command:
        assert command.actor.names or 1 <= command.actor.dice <= 200
        assert set(command.actor.names) <= set(SHEET)
