"""A character's `can`: what the viewer may do with it now."""

from collections.abc import Iterator

from tensided.campaign import forms
from tensided.campaign.characters import copies, counters
from tensided.campaign.characters.access import controls
from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.rolls.offers import new_rolls
from tensided.campaign.state import CampaignState
from tensided.core import limits
from tensided.wire.rolls import Can


def _adjustments(state: CampaignState, character: CharacterRecord) -> Iterator[Can]:
    for counter, value in character.all_counters.items():
        room = limits.COUNTER - value if counters.may_raise(state, counter) else 0
        if value or room:
            fields = [
                forms.integer("/delta", "Change", -value or 1, room or -1, required=True),
                forms.text("/reason", "Reason"),
            ]
            path = f"/characters/{character.id}/adjustments"
            label = f"Adjust {counters.label(character, counter)}"
            yield forms.entry("adjust", label, path, {"counter": counter}, fields)


def _copying(state: CampaignState, character: CharacterRecord) -> Iterator[Can]:
    if (most := copies.most_copies(state)) > 0:
        count = forms.integer("/count", "Copies", 1, most, required=True)
        yield forms.entry("copy", "Copy", f"/characters/{character.id}/copies", {}, [count])


def on_character(state: CampaignState, character: CharacterRecord) -> list[Can]:
    if not controls(state, character):
        return []
    rolls = [] if character.archived else new_rolls(state, character)
    return [*rolls, *_adjustments(state, character), *_copying(state, character)]
