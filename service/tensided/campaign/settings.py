"""A campaign's name and settings."""

from dataclasses import replace
from typing import TYPE_CHECKING, cast

from tensided.campaign.edits import assign
from tensided.campaign.house_rules import read_rules
from tensided.campaign.log.records import EventRecord, shown_event
from tensided.campaign.log.summaries import describe_changes, summarise
from tensided.campaign.records import CampaignRecord, EventKind, Settings
from tensided.campaign.state import CampaignState
from tensided.core import names
from tensided.core.refusals import Invalid, within
from tensided.wire import campaigns as wire
from tensided.wire.campaigns import Campaign, CampaignEdit, Confirmation, NewCampaign, SettingsEdit
from tensided.wire.events import Event
from tensided.wire.house_rules import HouseRules

if TYPE_CHECKING:
    from tensided.campaign.game import Game


def _edited(game: "Game", settings: Settings, edit: SettingsEdit | None) -> Settings:
    values = edit.given() if edit else {}
    given = values.get("rules", {})
    with within("/settings"):
        rules = read_rules(game, given, settings.rules)
    values["rules"] = settings.rules | {name: rules[name] for name in given}
    edited = replace(settings, **values)
    # Sending the settings back as they were read is no change.
    return settings if _show_settings(game, edited) == _show_settings(game, settings) else edited


def new_campaign(game: "Game", body: NewCampaign, campaign_id: str, now: str) -> CampaignRecord:
    return CampaignRecord(
        id=campaign_id,
        name=body.name,
        game=body.game,
        settings=_edited(game, Settings(), body.settings),
        created_at=now,
        seed=body.seed,
    )


def _show_settings(game: "Game", settings: Settings) -> wire.Settings:
    return {
        "ties": settings.ties,
        "tokens_needed": settings.tokens_needed,
        "players_edit_sheets": settings.players_edit_sheets,
        "players_enter_faces": settings.players_enter_faces,
        "auto_settle": settings.auto_settle,
        "rules": cast(HouseRules, game.default_rules | settings.rules),
    }


def show_campaign(game: "Game", campaign: CampaignRecord) -> Campaign:
    shown: Campaign = {
        "id": campaign.id,
        "name": campaign.name,
        "game": campaign.game,
        "settings": _show_settings(game, campaign.settings),
        "created_at": campaign.created_at,
        "imported": campaign.imported,
    }
    if campaign.seed is not None:
        shown["seeded"] = True
    return shown


def get(state: CampaignState) -> Campaign:
    return show_campaign(state.game, state.campaign)


def _in_words(state: CampaignState) -> dict[str, object]:
    """The name, the settings and the house rules, side by side."""
    settings = state.campaign.settings
    plain = {name: value for name, value in vars(settings).items() if name != "rules"}
    return {"name": state.campaign.name, **plain, **state.game.default_rules, **settings.rules}


def edit(state: CampaignState, body: CampaignEdit) -> Campaign:
    state.require_gm("change the campaign")
    campaign, before = state.campaign, _in_words(state)
    values = {
        "name": body.name or campaign.name,
        "settings": _edited(state.game, campaign.settings, body.settings),
    }
    if changed := assign(campaign, values):
        summary = summarise(describe_changes(before, _in_words(state)))
        state.log("campaign.changed", {"changed": changed, "summary": summary})
    return get(state)


def check_deletion(state: CampaignState, query: Confirmation) -> None:
    state.require_gm("delete the campaign")
    if names.key(query.confirm) != names.key(state.campaign.name):
        raise Invalid("To erase the campaign, `confirm` must be its name.", "/confirm")


def _show_change(state: CampaignState, event: EventRecord) -> Event:
    changed = event.detail["changed"]
    summary = event.detail.get("summary") or ", ".join(changed)
    return shown_event(event, f"The campaign changed: {summary}", changed=changed)


EVENTS = {"campaign.changed": EventKind(_show_change, ("changed",))}
