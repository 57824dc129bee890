"""Reads a request's body, unpacking gzip, and refuses it as soon as it passes a limit."""

import zlib
from collections.abc import Iterable, Iterator

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from tensided.core.refusals import BadJson, TooLarge

_UNPACKED = (b"gzip", b"x-gzip", b"deflate")
# Any other value is ignored, since some clients put a character set in this header.
_UNSUPPORTED = (b"br", b"zstd", b"compress", b"x-compress")
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS
_PIECE_BYTES = 64 * 1024


def _too_large(limit: int) -> TooLarge:
    return TooLarge(f"The body may have {limit:,} bytes at most.")


class _Unpacker:
    """Unpacks a piece at a time, since a small body may stand for an enormous one."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._size = 0
        self._member = zlib.decompressobj(_GZIP_OR_ZLIB)

    def pieces(self, packed: bytes, *, is_last: bool) -> Iterator[bytes]:
        while packed:
            if self._member.eof:
                self._member = zlib.decompressobj(_GZIP_OR_ZLIB)
            try:
                piece = self._member.decompress(packed, _PIECE_BYTES)
            except zlib.error:
                raise BadJson("The body is not packed as its `Content-Encoding` says.") from None
            packed = self._member.unused_data if self._member.eof else self._member.unconsumed_tail
            self._size += len(piece)
            if self._size > self._limit:
                raise _too_large(self._limit)
            yield piece
        if is_last and not self._member.eof:
            raise BadJson("The packed body is cut short.")


class BodyReader:
    def __init__(self, request: Request, limit: int) -> None:
        headers = dict(request.scope["headers"])
        declared = headers.get(b"content-length", b"")
        if declared.isdigit() and int(declared) > limit:
            raise _too_large(limit)
        encoding = headers.get(b"content-encoding", b"").lower()
        if encoding in _UNSUPPORTED:
            raise HTTPException(415, "Send the body plain or as gzip.", {"accept-encoding": "gzip"})
        self._unpacker = _Unpacker(limit) if encoding in _UNPACKED else None
        self._receive, self._limit, self._size = request.receive, limit, 0
        self.has_more = True

    async def next_pieces(self) -> Iterable[bytes]:
        """Use them all before asking for more."""
        message = await self._receive()
        if message["type"] == "http.disconnect":
            raise ClientDisconnect
        chunk, self.has_more = message.get("body", b""), message.get("more_body", False)
        self._size += len(chunk)
        if self._size > self._limit:
            raise _too_large(self._limit)
        if self._unpacker and self._size:
            return self._unpacker.pieces(chunk, is_last=not self.has_more)
        return (chunk,)

    async def whole(self) -> bytes:
        pieces: list[bytes] = []
        while self.has_more:
            pieces += await self.next_pieces()
        return b"".join(pieces)
