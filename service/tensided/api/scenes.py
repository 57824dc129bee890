"""The routes for scenes and notes."""

from typing import Annotated

from fastapi import Query

from tensided.api.callers import MemberCall
from tensided.api.routing import group, refuses
from tensided.api.showing import shown
from tensided.campaign.log import notes
from tensided.campaign.scenes import changes, views
from tensided.campaign.scenes.views import show_scene
from tensided.core.refusals import LimitReached, StaleVersion, WrongState
from tensided.wire.base import Versioned
from tensided.wire.events import Event
from tensided.wire.paging import PageQuery
from tensided.wire.scenes import NewNote, NewScene, Scene, SceneEdit, SceneEnd, SceneList, TurnEnd

router = group("scenes")


@router.post("/scenes", status_code=201)
@refuses(WrongState)
async def start_scene(call: MemberCall, body: NewScene) -> Scene:
    """Start a scene (GM). One runs at a time."""
    return await call.write(shown(changes.start, show_scene), body)


@router.get("/scenes")
async def list_scenes(call: MemberCall, query: Annotated[PageQuery, Query()]) -> SceneList:
    """List scenes, newest first."""
    return await call.read(views.search, query)


@router.get("/scenes/{id}")
async def get_scene(call: MemberCall, id: str) -> Scene:
    """Get a scene."""
    return await call.read(shown(changes.find_scene, show_scene), id)


@router.patch("/scenes/{id}")
@refuses(StaleVersion, WrongState)
async def edit_scene(call: MemberCall, id: str, body: SceneEdit) -> Scene:
    """Rename or rearrange a running scene (GM)."""
    return await call.write(shown(changes.edit, show_scene), id, body)


@router.post("/scenes/{id}/turns")
@refuses(StaleVersion, WrongState, LimitReached)
async def end_turn(call: MemberCall, id: str, body: TurnEnd) -> Scene:
    """End the current turn (its character's controller).

    Send `version`, so that a double click does not end the next turn too.
    """
    return await call.write(shown(changes.end_turn, show_scene), id, body)


@router.post("/scenes/{id}/undo")
@refuses(StaleVersion, WrongState)
async def undo_turn(call: MemberCall, id: str, body: Versioned) -> Scene:
    """Take back the last turn, if that was the scene's last change (GM)."""
    return await call.write(shown(changes.undo, show_scene), id, body)


@router.post("/scenes/{id}/end")
@refuses(StaleVersion, WrongState)
async def end_scene(call: MemberCall, id: str, body: SceneEnd) -> Scene:
    """End a scene (GM)."""
    return await call.write(shown(changes.end, show_scene), id, body)


@router.post("/notes", status_code=201)
async def add_note(call: MemberCall, body: NewNote) -> Event:
    """Put a line in the log."""
    return await call.write(notes.add, body)
