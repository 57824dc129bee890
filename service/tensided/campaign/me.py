"""What a member needs first: who they are, and how the campaign stands."""

from tensided.campaign.members.views import show_member
from tensided.campaign.settings import show_campaign
from tensided.campaign.state import CampaignState
from tensided.wire.campaigns import Me


def get(state: CampaignState) -> Me:
    shown: Me = {
        "campaign": show_campaign(state.game, state.campaign),
        "last_seq": state.campaign.last_seq,
    }
    if member := state.members.get(state.viewer_id):
        shown["member"] = show_member(member)
    return shown
