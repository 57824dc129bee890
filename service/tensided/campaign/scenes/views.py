"""A scene as the viewer may see it. A field is shown only if it is named here."""

from collections.abc import Iterator, Sequence

from tensided.campaign import paging
from tensided.campaign.characters.access import knows_of
from tensided.campaign.characters.records import CharacterRecord
from tensided.campaign.scenes import offers, turns
from tensided.campaign.scenes.records import SceneRecord, Turn
from tensided.campaign.state import CampaignState
from tensided.wire import scenes as wire
from tensided.wire.paging import PageQuery


def _show_turn(state: CampaignState, turn: Turn) -> wire.Turn:
    shown: wire.Turn = {
        "character_id": turn.character_id,
        "name": state.characters[turn.character_id].name,
        "time": turn.time,
        "out": turns.is_out(state, turn),
    }
    if turn.group:
        shown["group"] = turn.group
    if turn.action:
        shown["action"] = turn.action
    return shown


def show_scene(state: CampaignState, scene: SceneRecord) -> wire.Scene:
    state.load(CharacterRecord, scene.character_ids)
    seen = [turn for turn in scene.turns if knows_of(state, state.characters[turn.character_id])]
    shown: wire.Scene = {
        "id": scene.id,
        "version": scene.version,
        "name": scene.name,
        "order": scene.order,
        "status": scene.status,
        "turns": [_show_turn(state, turn) for turn in seen],
    }
    if (current := scene.current) and current in seen:
        shown["current_id"] = current.character_id
        if (number := turns.order_of(state, scene).round_at(current.time)) is not None:
            shown["round"] = number
    if state.wants_can:
        shown["can"] = list(offers.on_scene(state, scene))
    return shown


def _show_all(state: CampaignState, found: Sequence[SceneRecord]) -> Iterator[wire.Scene]:
    for run in paging.in_runs(found, SceneRecord.characters):
        state.load_all(each for scene in run for each in scene.characters())
        yield from (show_scene(state, scene) for scene in run)


def search(state: CampaignState, query: PageQuery) -> wire.SceneList:
    answer: wire.SceneList = paging.find_page(
        state, SceneRecord, query, {}, _show_all, newest_first=True
    )
    return answer
