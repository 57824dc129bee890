"""The routes that export and import a campaign, each through a temporary file."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryFile
from typing import IO

from starlette.responses import Response, StreamingResponse

from tensided.api.bodies import BodyReader
from tensided.api.callers import MemberCall, SignupCall
from tensided.api.routing import group, refuses
from tensided.core.refusals import BadJson, Invalid, TooLarge, Unavailable
from tensided.store import transfer
from tensided.wire.campaigns import CampaignToken

router = group("campaigns")

# Declared as plain bytes, because generators drop a route with a JSON Lines media type.
_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
_CHUNK_BYTES = 64 * 1024

log = logging.getLogger("tensided")


@contextmanager
def _needing_room() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        log.warning("A temporary file could not be written: %s. Check TMPDIR.", error.strerror)
        raise Unavailable("The server has no room for this file: tell its operator.", 60) from None


async def _contents(file: IO[bytes], closing: ExitStack) -> AsyncIterator[bytes]:
    with closing:
        file.seek(0)
        while chunk := await asyncio.to_thread(file.read, _CHUNK_BYTES):
            yield chunk


@router.get("/campaign/export", response_class=Response, responses={200: {"content": _FILE}})
async def export_campaign(call: MemberCall) -> Response:
    """Download the whole campaign (GM).

    One snapshot, as JSON Lines, without tokens. A whole export ends with a line of type `end`.
    """
    with _needing_room(), ExitStack() as closing:
        file = closing.enter_context(TemporaryFile())
        async with call.services.transfers:
            await transfer.export(
                call.services.store.database, call.caller, file, call.is_disconnected
            )
        file.flush()
        headers = {
            "content-length": str(file.tell()),
            "content-disposition": 'attachment; filename="campaign.jsonl"',
        }
        contents = _contents(file, closing.pop_all())
    return StreamingResponse(contents, headers=headers, media_type="application/octet-stream")


@router.post(
    "/campaigns/import",
    status_code=201,
    openapi_extra={"requestBody": {"required": True, "content": _FILE}},
)
@refuses(BadJson, TooLarge, Invalid)
async def import_campaign(call: SignupCall) -> CampaignToken:
    """Make a new campaign from an export, and get its first GM's token.

    It appears whole or not at all, with new ids. Give the other members new tokens.
    """
    with _needing_room(), TemporaryFile() as upload:
        body = BodyReader(call, call.services.settings.import_limit)
        while body.has_more:
            for piece in await body.next_pieces():
                await asyncio.to_thread(upload.write, piece)
        # Once the body is in, the only message left is that the client has gone.
        leaving = asyncio.ensure_future(call.receive())
        try:
            async with call.services.transfers:
                return await transfer.import_(call.services.store, upload, leaving.done)
        finally:
            leaving.cancel()
