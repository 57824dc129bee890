"""Checks an imported event."""

from tensided.campaign.game import Game
from tensided.campaign.kinds import event_kinds, record_kinds
from tensided.campaign.log.records import EventRecord
from tensided.campaign.records import require, require_short
from tensided.core import limits
from tensided.wire.scenes import LATEST_TIME, MOST_FIGHTERS


def check_event(game: Game, event: EventRecord) -> None:
    detail, kinds = event.detail, record_kinds(game)
    require(event.kind in event_kinds(game), f"`kind` is not a kind of event in `{game.name}`.")
    for part in event_kinds(game)[event.kind].details:
        require(part in detail, f"`detail.{part}` is required.")
    if "subject" in detail:
        known = detail["subject"] in kinds and detail["subject"] != "member"
        require(known and event.kind == "hidden", "`detail.subject` is unknown.")
    require_short(
        [detail.get("name"), detail.get("verb"), detail.get("side")], limits.NAME, "detail"
    )
    require_short(
        [detail.get("reason"), detail.get("summary"), "".join(detail.get("changed", ()))],
        limits.TEXT,
        "detail",
    )
    require_short([detail.get("text")], limits.TEXT, "detail")
    edited = detail.get("turns", [])
    require_short((each.get("verb") for each in edited), limits.NAME, "detail.turns")
    # An edit may replace everyone in a scene.
    require(len(edited) <= 2 * MOST_FIGHTERS, "`detail.turns` is too long.")
    require(abs(detail.get("time", 0)) <= LATEST_TIME, "`detail.time` is out of range.")
    if "moment" in detail:
        in_range = 1 <= detail["moment"].get("difficulty", 1) <= limits.DIFFICULTY
        require(in_range, "`detail.moment.difficulty` is out of range.")
    about = event.kind.partition(".")[0]
    require((about == "roll") == bool(event.roll_id), "Just `roll.*` events have a `roll_id`.")
    if about in ("character", "counter"):
        require(event.character_id, "It names no character.")
    elif about not in ("roll", "member") and event.subject_kind in kinds:
        require(event.subject_id, "It has no subject.")
