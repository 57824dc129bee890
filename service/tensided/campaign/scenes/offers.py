"""A scene's `can`, and the offer to start one."""

from collections.abc import Iterator

from tensided.campaign import forms
from tensided.campaign.characters import counters
from tensided.campaign.scenes import changes, turns
from tensided.campaign.scenes.records import SceneRecord
from tensided.campaign.state import CampaignState
from tensided.core import limits
from tensided.wire.rolls import Can, FormField, Option
from tensided.wire.scenes import MOST_FIGHTERS, TurnEnd


def _fighters(*, required: bool) -> FormField:
    return forms.characters("/turns", "Who is in it", MOST_FIGHTERS, required=required)


def for_member(state: CampaignState) -> Iterator[Can]:
    if forms.allowed(changes.check_start, state):
        orders = state.game.orders_by_name.values()
        options: list[Option] = [{"value": each.name, "label": each.label} for each in orders]
        order = forms.one("/order", "Turns go by", options)
        fields = [forms.name("/name", "Name", required=True), order, _fighters(required=True)]
        yield forms.entry("scene", "Start a scene", "/scenes", {}, fields)


def _for_gm(state: CampaignState, scene: SceneRecord) -> Iterator[Can]:
    path, body = f"/scenes/{scene.id}", {"version": scene.version}
    everyone = [state.characters[each] for each in scene.character_ids]
    if scene.before_last_turn:
        yield forms.entry("undo", "Undo the last turn", f"{path}/undo", body)
    who: list[Option] = [{"value": each.id, "label": each.name} for each in everyone]
    current = forms.one("/current_id", "Whose turn", who)
    # A request may have both, but a new list could leave out any of these options.
    fields = [forms.name("/name", "Name"), *forms.alternatives(current, _fighters(required=False))]
    yield forms.entry("scene", "Change the scene", path, body, fields, method="PATCH")
    labels = {name: counters.label(each, name) for each in everyone for name in each.all_counters}
    options: list[Option] = [{"value": name, "label": label} for name, label in labels.items()]
    clear = forms.many("/clear", "Counters to clear", options[: limits.ENTRIES])
    yield forms.entry("end", "End the scene", f"{path}/end", body, [clear])


def on_scene(state: CampaignState, scene: SceneRecord) -> Iterator[Can]:
    if scene.status != "running":
        return
    if forms.allowed(turns.check_ending, state, scene, TurnEnd()):
        label, fields = "Choose who is next", []
        if character := state.characters.get(scene.current_id or ""):
            label = f"End the turn of {character.name}"
            fields = [*turns.order_of(state, scene).fields(), forms.text("/action", "Action")]
        path = f"/scenes/{scene.id}/turns"
        yield forms.entry("turn", label, path, {"version": scene.version}, fields)
    if state.is_gm:
        yield from _for_gm(state, scene)
