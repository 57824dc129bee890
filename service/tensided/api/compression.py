"""gzip for large answers.

Starlette's middleware does its work for every request. This is reached only once an answer's
`Content-Length` shows that it is large, so a small answer pays nothing and a stream, which has no
length, is never compressed.
"""

import asyncio
import re
import zlib

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import Message, Scope, Send

SMALLEST_BYTES = 4096

_LEVEL = 4
_GZIP_FORMAT = 16 + zlib.MAX_WBITS
# From this size up, compressing would hold up the event loop.
_THREAD_BYTES = 32 * 1024
_REFUSED = re.compile(r"q=0(\.0*)?")


def is_large(start: Message) -> bool:
    for name, value in start["headers"]:
        if name == b"content-length":
            return int(value) >= SMALLEST_BYTES and start["status"] != 206
    return False


def _accepts_gzip(scope: Scope) -> bool:
    offers = ",".join(Headers(scope=scope).getlist("accept-encoding")).lower().replace(" ", "")
    weights = dict(offer.partition(";")[::2] for offer in offers.split(","))
    weight = weights.get("gzip", weights.get("*"))
    return weight is not None and not _REFUSED.fullmatch(weight)


def compressing(scope: Scope, start: Message, send: Send) -> Send:
    """What to send a large answer through, beginning with `start` itself."""
    headers = MutableHeaders(raw=start["headers"])
    headers.add_vary_header("Accept-Encoding")
    if "content-encoding" in headers or not _accepts_gzip(scope):
        return send
    headers["content-encoding"] = "gzip"
    del headers["content-length"], headers["accept-ranges"]
    if headers.get("etag", "").startswith('"'):
        headers["etag"] = f"W/{headers['etag']}"
    compressor, started = zlib.compressobj(_LEVEL, wbits=_GZIP_FORMAT), False

    def compress(body: bytes, more: bool) -> bytes:
        return compressor.compress(body) + (b"" if more else compressor.flush())

    async def send_compressed(message: Message) -> None:
        nonlocal started
        if message is start:
            return
        body, more = message.get("body", b""), message.get("more_body", False)
        large = len(body) >= _THREAD_BYTES
        body = await asyncio.to_thread(compress, body, more) if large else compress(body, more)
        if not started:
            started = True
            if not more:
                headers["content-length"] = str(len(body))
            await send(start)
        await send({**message, "body": body})

    return send_compressed
