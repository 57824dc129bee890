"""Which spellings of a name match, and which one wins."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tensided.core import limits, names

LOOSE_PAIRS = [
    ("Işık", "ışık"),
    ("Ateş Kılıcı", "ATEŞ KILICI"),
    ("İnce", "ince"),
    ('The "Fist"', "the “fist”"),
    ('The "Fist"', "the „fist“"),
    ("Heart ❤\ufe0f", "heart ❤"),
    ("⚔ Blade", "⚔\ufe0f blade"),
]


@pytest.mark.parametrize(("one", "other"), LOOSE_PAIRS)
def test_either_spelling_finds_the_other(one, other):
    assert names.find(one, ["Else", other]) == other
    assert names.find(other, ["Else", one]) == one


@pytest.mark.parametrize(("one", "other"), LOOSE_PAIRS)
def test_a_list_may_hold_both_spellings_and_then_the_exact_one_wins(one, other):
    assert names.repeated([one, other]) is None
    assert names.matches(one, [other, one]) == [one]
    assert names.matches(other, [one, other]) == [other]


def test_accents_still_tell_names_apart():
    assert names.find("Rose", [{"name": "Rosé"}], lambda power: power["name"]) is None


@given(st.text(max_size=8))
def test_names_that_match_exactly_match_loosely(name):
    assert names.loose_key(f" {name}_") == names.loose_key(name)


def test_an_index_key_is_no_longer_than_a_name():
    assert len(names.index_key("ﷺ" * limits.NAME)) == limits.NAME
