"""A campaign's name and settings."""

from dataclasses import replace

from tensided.campaign.edits import assign
from tensided.campaign.log.records import EventRecord, shown_event
from tensided.campaign.records import CampaignRecord, EventKind, Settings
from tensided.campaign.state import CampaignState
from tensided.core import names
from tensided.core.refusals import Invalid
from tensided.wire.campaigns import Campaign, CampaignEdit, Confirmation, NewCampaign, SettingsEdit
from tensided.wire.events import Event


def _edited(settings: Settings, edit: SettingsEdit | None) -> Settings:
    return replace(settings, **edit.given()) if edit else settings


def new_campaign(body: NewCampaign, campaign_id: str, now: str) -> CampaignRecord:
    settings = _edited(Settings(), body.settings)
    return CampaignRecord(
        id=campaign_id, name=body.name, game=body.game, settings=settings, created_at=now
    )


def show_campaign(campaign: CampaignRecord) -> Campaign:
    settings = campaign.settings
    return {
        "id": campaign.id,
        "name": campaign.name,
        "game": campaign.game,
        "settings": {
            "ties": settings.ties,
            "tokens_needed": settings.tokens_needed,
            "players_edit_sheets": settings.players_edit_sheets,
            "players_enter_faces": settings.players_enter_faces,
        },
        "created_at": campaign.created_at,
        "imported": campaign.imported,
    }


def get(state: CampaignState) -> Campaign:
    return show_campaign(state.campaign)


def edit(state: CampaignState, body: CampaignEdit) -> Campaign:
    state.require_gm("change the campaign")
    campaign = state.campaign
    values = {
        "name": body.name or campaign.name,
        "settings": _edited(campaign.settings, body.settings),
    }
    if changed := assign(campaign, values):
        state.log("campaign.changed", {"changed": changed})
    return get(state)


def check_deletion(state: CampaignState, query: Confirmation) -> None:
    state.require_gm("delete the campaign")
    if names.key(query.confirm) != names.key(state.campaign.name):
        raise Invalid("To erase the campaign, `confirm` must be its name.", "/confirm")


def _show_change(state: CampaignState, event: EventRecord) -> Event:
    changed = event.detail["changed"]
    return shown_event(event, f"The campaign changed: {', '.join(changed)}", changed=changed)


EVENTS = {"campaign.changed": EventKind(_show_change, ("changed",))}
