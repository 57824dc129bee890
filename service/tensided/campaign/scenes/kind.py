"""Scenes as a kind of record."""

from tensided.campaign.game import Game
from tensided.campaign.records import CampaignRecord, RecordKind, Reference, require
from tensided.campaign.scenes.events import EVENTS
from tensided.campaign.scenes.records import SceneRecord
from tensided.wire.scenes import MOST_FIGHTERS


def _check(game: Game, scene: SceneRecord) -> list[Reference]:
    ids, before = scene.character_ids, scene.before_last_turn
    require(scene.order in game.orders_by_name, f"`order` is not an order of `{game.name}`.")
    fit = 1 <= len(ids) == len(set(ids)) <= MOST_FIGHTERS
    require(fit, f"`turns` must name 1 to {MOST_FIGHTERS} different characters.")
    require(scene.current_id in (None, *ids), "`current_id` is not in `turns`.")
    if before:
        same = [turn.character_id for turn in before.turns] == ids
        require(same and before.current_id in (None, *ids), "`before_last_turn` does not fit.")
    if scene.status == "ended":
        require(not (scene.current_id or before), "It has ended, so it is nobody's turn.")
    return scene.characters()


def _check_running(campaign: CampaignRecord, scene: SceneRecord) -> None:
    agrees = (scene.status == "running") == (scene.id == campaign.scene_id)
    require(agrees, "The campaign's `scene_id` must name the one scene that is running.")


# Its characters are not its `references`, since its events are shown without loading them all.
SCENE = RecordKind(
    record=SceneRecord, events=EVENTS, check=_check, check_in_campaign=_check_running
)
