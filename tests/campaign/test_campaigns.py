"""A campaign's beginning, settings and end."""

import pytest

from tests.support.shortcuts import last_seq

pytestmark = pytest.mark.databases

DEFAULTS = {
    "ties": "opponent",
    "tokens_needed": 3,
    "players_edit_sheets": True,
    "players_enter_faces": False,
    "auto_settle": False,
    "rules": {"success_step": 10, "reroll_keeps": "new", "max_spends": 100},
}


def test_an_edit_keeps_the_settings_that_it_leaves_out(totals):
    totals.gm.patch("/campaign", {"name": "Docks", "settings": {"ties": "actor"}})
    campaign = totals.ana.get("/campaign")
    assert campaign["name"] == "Docks"
    assert campaign["settings"] == DEFAULTS | {"ties": "actor", "players_enter_faces": True}


def test_an_edit_that_changes_nothing_is_not_logged(totals):
    before = last_seq(totals.gm)
    totals.gm.patch("/campaign", {"name": "Harbour", "settings": {"tokens_needed": 3}})
    assert last_seq(totals.gm) == before


def test_the_game_cannot_change(totals):
    totals.gm.refused("invalid", "PATCH", "/campaign", {"game": "hits"})


def test_deleting_needs_the_name(totals):
    totals.gm.refused("invalid", "DELETE", "/campaign")
    totals.gm.refused("invalid", "DELETE", "/campaign", confirm="Docks")
    assert totals.gm.get("/campaign")["name"] == "Harbour"
