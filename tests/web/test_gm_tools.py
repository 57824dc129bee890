"""What a GM does between the rolls."""

import re

from playwright.sync_api import expect

from tests.support.browsing import button, card, field, form, pick, press, turn_to


def test_an_npc_is_made_duplicated_adjusted_and_archived(visitors, totals):
    gm = visitors.seated(totals.gm)
    turn_to(gm, "Characters")
    press(gm, "New character")
    pick(gm, "NPC")
    press(gm, "Add Power")
    typed = {"Name": "Drone", "Aim": "5", "Structure": "4", "Power": "Laser", "Tags": "light, hot"}
    for label, value in typed.items():
        field(form(gm, "New character"), label).fill(value)
    press(gm, "Save")
    press(gm.get_by_role("article", name="Drone"), "Duplicate")
    copy = gm.get_by_role("article", name="Drone 2")
    press(copy, "4 Structure")
    field(copy, "Change").fill("-3")
    press(copy, "Adjust Structure")
    expect(button(copy, "1 Structure")).to_be_visible()
    first, second = totals.gm.all("/characters", kind="npc")
    assert first["sheet"] == second["sheet"]
    assert first["sheet"]["powers"] == [{"name": "Laser", "dice": 1, "tags": ["light", "hot"]}]

    press(copy, "Archive")
    expect(copy).to_have_count(0)
    press(gm, "Archived characters")
    press(gm, "Restore")
    expect(copy).to_be_visible()


def test_a_roll_is_corrected_reopened_and_voided(visitors, totals):
    actor = {"character_id": totals.hero["id"], "ability": "stealth", "hero_points": 1}
    totals.ana.post("/rolls", {"actor": {**actor, "faces": [5, 5, 5]}, "difficulty": 25})
    gm = visitors.seated(totals.gm)
    press(card(gm), "Correct or void")
    field(card(gm), "Difficulty").fill("15")
    press(gm, "Save the correction")
    expect(card(gm).locator(".stamp")).to_have_text("Success")
    for name in ("Settle", "Correct or void", "Reopen"):
        press(card(gm), name)
    expect(button(gm, "Settle")).to_be_visible()
    for name in ("Void", "Yes, void"):
        press(card(gm), name)
    expect(card(gm).locator(".tag")).to_have_text("Void")
    assert totals.gm.counters(totals.hero)["hero_points"] == 2


def test_an_advantage_is_granted_and_removed(visitors, totals):
    gm, ana = visitors.seated(totals.gm), visitors.seated(totals.ana)
    press(gm, "Grant an Advantage")
    field(gm, "Name").fill("Smoke")
    press(gm, "Grant")
    pick(ana, "Smoke")
    pick(ana, "Aim 6")
    expect(ana.locator(".in-hand")).to_contain_text("8 dice")
    press(gm, "Remove Smoke")
    expect(ana.locator(".in-hand")).to_contain_text("6 dice")


def test_settings_and_roles_take_effect_on_a_players_page(visitors, hits):
    gm, ana = visitors.seated(hits.gm), visitors.seated(hits.ana)
    press(ana, "Action, extras and real dice")
    turn_to(gm, "Campaign")
    pick(gm, "Players may enter real dice")
    press(gm, "Save settings")
    expect(button(ana, "Action and extras")).to_be_visible()
    expect(field(ana, "Faces of real dice")).to_have_count(0)
    line = gm.get_by_role("listitem", name="Ana")
    press(line, "Manage")
    press(line, "Make a GM")
    expect(form(ana, "Call for a roll")).to_be_visible()
    press(line, "Remove")
    press(line, "Yes, remove")
    expect(ana.get_by_role("alert")).to_contain_text("no longer opens a table")


def test_a_campaign_is_exported_deleted_and_imported(visitors, hits, tmp_path):
    hits.gm.post("/rolls/command", {"command": "3h # before the move"})
    gm = visitors.seated(hits.gm)
    turn_to(gm, "Campaign")
    with gm.expect_download() as download:
        press(gm, "Export")
    download.value.save_as(tmp_path / "export")
    press(gm, "Delete this campaign")
    field(gm, "Type its name to erase it for ever").fill("Harbour")
    press(gm, "Delete everything")
    expect(form(gm, "Dice tray")).to_be_visible()
    hits.gm.refused("unauthenticated", "GET", "/me")

    field(gm, "Exported file").set_input_files(tmp_path / "export")
    press(gm, "Import")
    expect(gm.get_by_role("banner")).to_contain_text("Imported")
    expect(card(gm, "before the move")).to_be_visible()


def test_a_long_log_is_read_back_a_page_at_a_time(visitors, hits):
    for number in range(110):
        hits.gm.post("/rolls/command", {"command": f"1h vs 1 # roll {number}."})
    ana = visitors.seated(hits.ana)
    expect(ana.locator(".log .roll")).to_have_count(50)
    press(ana, "Show earlier")
    expect(ana.locator(".log .roll")).to_have_count(100)
    press(ana, "Show earlier")
    expect(ana.locator(".caption")).to_have_text([f"roll {n}." for n in reversed(range(110))])
    expect(button(ana, re.compile("earlier"))).to_have_count(0)
