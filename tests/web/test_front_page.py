"""The front page: the dice tray, and the ways into a campaign."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browsing import (
    button,
    card,
    expect_live,
    field,
    form,
    link_of,
    pick,
    press,
    turn_to,
)


def totals_tray(visitors, url, dice, difficulty):
    page = visitors.at(url)
    pick(form(page, "Dice tray"), "Totals")
    field(page, "Ability dice").fill(str(dice))
    field(page, "Difficulty").fill(str(difficulty))
    return page


def test_the_odds_and_their_chart_move_with_the_pool(visitors, url):
    page = visitors.at(url)
    field(page, "Approach dice").fill("0")
    expect(page.locator(".chance")).to_have_text("19%")
    expect(page.locator(".bar.short")).to_have_count(3)
    press(page, "2 tricky")
    expect(page.locator(".chance")).to_have_text("46%")
    expect(page.locator(".bar.short")).to_have_count(2)
    press(page, "Raise Power Rating")
    press(page, "Add Edge")
    press(page, "Add Edge")
    press(page, "3 hard")
    expect(page.locator(".chance")).to_have_text("77.6%")
    expect(button(page, "Add Edge")).to_have_count(0)
    press(page, "Roll")
    expect(card(page).locator(".die")).to_have_count(8)


def test_a_roll_is_improved_by_tapping_a_die_and_each_spend_shows_its_worth(visitors, url, anyone):
    page = totals_tray(visitors, url, 2, 15)
    expect(page.locator(".with-spend dd")).to_have_text(["64.8%", "42.6%", "79.1%"])
    asked = {"game": "totals", "pool": {"dice": 2}, "difficulty": 15, "faces": [2, 8]}
    roll = anyone.post("/resolve", asked)
    page.route("**/resolve", lambda route: route.fulfill(json=roll))
    press(page, "Roll")
    expect(button(page, re.compile("Spend a Hero Point"))).to_contain_text("40%")
    press(page, "Die 2: 8")
    expect(card(page).locator(".worth b")).to_have_text(["0%", "36%", "60%"])
    press(page, re.compile("Play a Drama Trait"))
    expect(button(page, re.compile(r"Die 2: \d+, re-rolled from 8"))).to_contain_text("was")
    expect(button(page, re.compile(r"Die 3: \d+, added by Drama Trait"))).to_be_visible()


def test_only_certainty_is_shown_as_0_or_100_percent(visitors, url):
    page = totals_tray(visitors, url, 30, 1)
    # At 31 the chance is 1 as a float, and only that of failure shows that it is not certain.
    for difficulty, shown in {30: "100%", 31: ">99.9%", 300: "<0.1%", 301: "0%"}.items():
        field(page, "Difficulty").fill(str(difficulty))
        expect(page.locator(".chance")).to_have_text(shown)


def test_a_bad_number_is_explained_beside_its_field_and_kept(visitors, url):
    page = totals_tray(visitors, url, "lots", 15)
    expect(field(page, "Ability dice")).to_have_accessible_description(
        re.compile("^Ability dice .*number")
    )
    expect(field(page, "Ability dice")).to_have_value("lots")
    expect(page.get_by_role("alert")).to_have_count(1)


def test_the_tray_works_by_keyboard_and_is_read_out(visitors, url):
    page = visitors.at(url)
    field(page, "Attribute dice").focus()
    for key in ("ArrowUp", "Tab", "Tab", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(card(page)).to_be_focused()
    expect(card(page).get_by_role("img")).to_have_count(5)
    expect(page.get_by_role("log")).to_contain_text("Body")


@pytest.mark.parametrize(("motion", "name"), [("reduce", "none"), ("no-preference", "tumble")])
def test_dice_tumble_unless_less_motion_is_asked_for(visitors, url, motion, name):
    page = visitors.at(url, reduced_motion=motion)
    press(page, "Roll")
    expect(card(page).locator(".d10").first).to_have_css("animation-name", name)


def test_a_campaign_starts_in_one_step_and_players_join_by_link(visitors, url):
    gm = visitors.at(url)
    field(gm, "Campaign name").fill("Night Market")
    gm.keyboard.press("Enter")
    expect(gm.get_by_role("heading", name="Keep your own link")).to_be_visible()
    field(gm, "Player’s name").fill("Ana")
    press(gm, "Invite")
    link = field(gm, "Invite link for Ana").input_value()
    # As on plain HTTP.
    gm.evaluate("delete Navigator.prototype.clipboard")
    press(gm, "Copy: Invite link for Ana")
    expect(gm.get_by_role("log")).to_contain_text("Copied")

    ana, asked = visitors.blank(url), []
    ana.on("request", lambda request: asked.append(request.url))
    ana.goto(link)
    expect(ana.get_by_role("heading", name="Night Market")).to_be_visible()
    assert ana.url == f"{url}/"
    assert f"{url}/client.js" in asked
    assert not any(link.split("#token=")[1] in each for each in asked)
    ana.reload()
    expect(ana.get_by_role("heading", name="You have no hero yet")).to_be_visible()

    # Trying a player's link does not cost the GM their own seat.
    gm.goto(link)
    expect(gm.get_by_role("banner")).to_contain_text("Ana")
    press(gm, "Front page")
    press(gm, "Night Market as GM")
    expect(gm.get_by_role("heading", name="An empty stage")).to_be_visible()


def test_a_replaced_link_turns_its_holder_away(visitors, hits):
    ana, gm = visitors.seated(hits.ana), visitors.seated(hits.gm)
    turn_to(gm, "Campaign")
    line = gm.get_by_role("listitem", name="Ana")
    for name in ("Manage", "Replace the link", "Yes, replace the link"):
        press(line, name)
    expect(ana.get_by_role("alert")).to_contain_text("no longer opens a table")
    field(ana, "Invite link").fill(link_of(hits.ana))
    press(ana, "Join")
    expect(field(ana, "Invite link")).to_have_accessible_description(re.compile("opens no table"))
    field(ana, "Invite link").fill(field(gm, "Invite link for Ana").input_value())
    press(ana, "Join")
    expect_live(ana)


def test_a_sign_up_key_is_asked_for_when_the_server_wants_one(visitors, start_server, tmp_path):
    page = visitors.at(start_server(f"sqlite:///{tmp_path / 'db'}", signup_key="sesame").url)
    field(page, "Campaign name").fill("Locked")
    press(page, "Start as GM")
    field(page, "Sign-up key").fill("sesame")
    press(page, "Start as GM")
    expect(page.get_by_role("heading", name="Locked")).to_be_visible()
