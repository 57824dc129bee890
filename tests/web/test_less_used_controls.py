"""The controls that play needs only now and then."""

import re

from playwright.sync_api import expect

from tests.support.browsing import card, field, form, pick, press, turn_to, waiting


def test_a_power_is_borrowed_before_and_after_the_throw_until_it_is_learned(visitors, totals):
    ana = visitors.seated(totals.ana)
    rolling = form(ana, "Roll for Firebike Mike")
    pick(rolling, "Stealth 2")
    pick(rolling, "Fire Wall")
    press(rolling, re.compile("extras"))
    press(rolling, "Add Modifier")
    field(rolling, "Flat").fill("-3")
    press(rolling, "Roll")
    expect(card(ana, "Stealth").locator(".die")).to_have_count(5)
    assert totals.ana.get("/rolls")["items"][0]["actor"]["pool"]["flat"] == -3

    pick(rolling, "Strength 2")
    press(rolling, "Roll")
    press(card(ana, "Strength"), re.compile("Borrow Fire Wall"))
    expect(card(ana, "Strength").locator(".die")).to_have_count(5)
    hero = totals.ana.get(f"/characters/{totals.hero['id']}")
    assert (hero["sheet"]["learning"], hero["counters"]["progression_tokens"]) == ([], 0)


def test_a_gm_fixes_the_answer_to_a_shot_and_throws_it_for_an_absent_player(visitors, totals):
    totals.npc()
    gm, ana = visitors.seated(totals.gm), visitors.seated(totals.ana)
    pick(gm, "Roll a character")
    shot = form(gm, "Roll for Robot")
    pick(shot, "Aim 2")
    field(shot, "Against").select_option(label="Firebike Mike")
    press(shot, re.compile("extras"))
    field(shot, "Their Ability").select_option(label="Self-Control 2")
    press(shot, "Roll")
    expect(waiting(ana)).to_contain_text("Throw Self-Control")
    press(card(gm, "Robot"), "Act for Firebike Mike")
    press(card(gm, "Robot"), "Throw Self-Control")
    expect(card(ana, "Robot")).to_contain_text("Self-Control 2")


def test_a_member_is_renamed_from_their_present_name(visitors, hits):
    gm = visitors.seated(hits.gm)
    turn_to(gm, "Campaign")
    press(gm.get_by_role("listitem", name="Ben"), "Manage")
    hits.gm.patch(f"/members/{hits.ben.id}", {"name": "Benny"})
    expect(field(form(gm, "Rename Benny"), "Name")).to_have_value("Benny")
    field(form(gm, "Rename Ben"), "Name").fill("Benedict")
    press(gm, "Rename")
    expect(gm.get_by_role("listitem", name="Benedict")).to_be_visible()
    assert hits.ben.get("/me")["member"]["name"] == "Benedict"
